#include "tfdig/verbs/family.h"

#include "tfdig/base/strings.h"

namespace tfdig {

bool Verb::Takes(std::string_view kind) const {
  return kinds.empty() || HasWord(kinds, kind) || HasWord(kinds, FindFormat(kind)->family);
}

std::vector<Flag> OutputFlags() { return {kForceFlag, kSyncFlag}; }

std::vector<Flag> TensorFlags() {
  return {
      kSelectFlag,
      kExcludeFlag,
      kSliceFlag,
      kCheckFiniteFlag,
  };
}

std::vector<Flag> operator+(std::vector<Flag> first, const std::vector<Flag>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace tfdig
