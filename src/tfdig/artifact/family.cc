#include "tfdig/artifact/family.h"

#include "tfdig/base/strings.h"

namespace tfdig {

bool Verb::Takes(std::string_view kind) const { return kinds.empty() || HasWord(kinds, kind); }

std::vector<Flag> OutputFlags() {
  return {{"force", "", "", "replace an existing output"},
          {"sync", "", "", "wait until a new output is on the disk"}};
}

std::vector<Flag> TensorFlags() {
  return {
      {"select", "REGEX", "ls cat stats report", "only the tensors whose name matches", true},
      {"exclude", "REGEX", "ls cat stats report", "not the tensors whose name matches", true},
      {"slice", "RANGES", "cat", "only this part, such as '2:5,:'"},
      {"check-finite", "", "stats", "exit 1 if there is a NaN or an infinity, and say where"},
  };
}

std::vector<Flag> operator+(std::vector<Flag> first, const std::vector<Flag>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace tfdig
