#pragma once

#include "tfdig/artifact/family.h"
#include "tfdig/graph/sniff.h"
#include "tfdig/graph/store_opener.h"

namespace tfdig::graph {

// `assumed` holds if the content does not tell.
ArtifactPtr OpenModel(Input& input, Context& context, Format assumed, StoreOpener open_store);
Family MakeFamily(decltype(Kind::open) open_graph, decltype(Kind::open) open_saved_model);

// The opener is a template argument because a kind's functions carry no state.
template <StoreOpener kOpenStore>
Family MakeFamily() {
  return MakeFamily(
      [](Input& input, Context& context) {
        return OpenModel(input, context, Format::kGraphDef, kOpenStore);
      },
      [](Input& input, Context& context) {
        return OpenModel(input, context, Format::kSavedModel, kOpenStore);
      });
}

}  // namespace tfdig::graph
