// The tensors and the checks of graphs, for the table of formats.
#pragma once

#include "tfdig/graph/open.h"
#include "tfdig/open.h"
#include "tfdig/open/checks.h"

namespace tfdig {

template <graph::Format kAssumed>
TensorsPtr OpenModelTensors(Input& input, const OpenOptions& options,
                            const OnDamage& /*on_damage*/) {
  const auto model =
      std::make_shared<graph::LazyModel>(input, kAssumed, options.tags, options.on_note, nullptr);
  return {model, model->is_saved_model() ? &model->variables() : &model->constants()};
}

template <graph::Format kAssumed>
void CheckModel(Input& input, const OpenOptions& options, const OnDamage& on_damage) {
  graph::LazyModel(input, kAssumed, options.tags, options.on_note, nullptr)
      .Verify(on_damage, [&](const TensorStore& store) { CheckTensors(store, on_damage); });
}

TensorsPtr OpenTransferTensors(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckTransfer(Input& input, const OpenOptions& options, const OnDamage& on_damage);

}  // namespace tfdig
