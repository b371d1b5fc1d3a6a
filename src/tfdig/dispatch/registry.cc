#include "tfdig/dispatch/registry.h"

#include <algorithm>

#include "tfdig/dispatch/common_verbs.h"
#include "tfdig/report/family.h"
#include "tfdig/verbs/graph/family.h"
#include "tfdig/verbs/memory/family.h"
#include "tfdig/verbs/message/family.h"
#include "tfdig/verbs/profile/family.h"
#include "tfdig/verbs/rows/family.h"
#include "tfdig/verbs/tensors/family.h"

namespace tfdig {
namespace {

// An explicit list, since a static link drops objects that register themselves. The particular
// comes before the general: those that take any tensors or any message last.
std::vector<Family> AllFamilies() {
  return {
      CommonVerbs(),

      dataset::MakeFamily(),

      profile::MakeFamily(),

      memory::MakeFamily(),

      graph::MakeFamily(),

      TensorFamily(),

      message::MakeFamily(),

      report::MakeFamily(),
  };
}

template <typename T>
void Extend(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

template <typename T>
const T* FindByName(const std::vector<T>& all, std::string_view name) {
  const auto found =
      std::find_if(all.begin(), all.end(), [name](const T& x) { return x.name == name; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

const Family& Registry() {
  static const Family merged = [] {
    Family all;
    for (const Family& family : AllFamilies()) {
      Extend(all.kinds, family.kinds);
      Extend(all.targets, family.targets);
      Extend(all.comparers, family.comparers);
      Extend(all.verbs, family.verbs);
    }
    return all;
  }();
  return merged;
}

const Kind* FindKind(std::string_view name) { return FindByName(Registry().kinds, name); }
const Verb* FindVerb(std::string_view name) { return FindByName(Registry().verbs, name); }

}  // namespace tfdig
