#include "tfdig/verbs/registry.h"

#include <algorithm>

#include "tfdig/checkpoint/family.h"
#include "tfdig/checkpoint/open.h"
#include "tfdig/dataset/family.h"
#include "tfdig/graph/family.h"
#include "tfdig/memory/family.h"
#include "tfdig/message/family.h"
#include "tfdig/profile/family.h"
#include "tfdig/report/family.h"
#include "tfdig/verbs/common_verbs.h"
#include "tfdig/verbs/dataset_npz.h"
#include "tfdig/verbs/parquet.h"

namespace tfdig {
namespace {

// An explicit list, since a static link drops objects that register themselves. The particular
// comes before the general: joins first, and those that take any tensors or any message last.
std::vector<Family> AllFamilies() {
  return {
      CommonVerbs(),

      DatasetToNpz(),
      ParquetFamily(),

      dataset::MakeFamily(),

      profile::MakeFamily(),

      memory::MakeFamily(),

      graph::MakeFamily<checkpoint::OpenStore>(),

      checkpoint::MakeFamily(),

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

std::vector<std::string> KindNames() {
  std::vector<std::string> names;
  for (const Kind& kind : Registry().kinds) names.emplace_back(kind.name);
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace tfdig
