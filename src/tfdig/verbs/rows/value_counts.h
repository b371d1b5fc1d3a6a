// How often each value of a column occurs, for `stats --counts` and the report.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tfdig/element.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::dataset {

// Its counts are exact. Past a limit it gives up, and keeps none.
class ValueCounts {
 public:
  struct Limits {
    size_t values;        // that differ
    uint64_t text_bytes;  // of those
  };
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Texts = std::unordered_map<std::string, uint64_t, TextHash, std::equal_to<>>;
  using Integers = std::unordered_map<int64_t, uint64_t>;  // a uint64 keeps its bits

  explicit ValueCounts(Limits limits) : limits_(limits) {}

  // Every value of a tensor of a countable column.
  void Add(const Tensor& tensor);
  void Merge(const ValueCounts& other);
  void GiveUp();

  bool has_given_up() const { return has_given_up_; }
  size_t size() const { return texts_.size() + integers_.size(); }
  uint64_t total() const { return total_; }
  const Texts& texts() const { return texts_; }
  const Integers& integers() const { return integers_; }

 private:
  void Count(std::string_view text, uint64_t times);
  void Count(int64_t integer, uint64_t times);

  Limits limits_;
  Texts texts_;
  Integers integers_;
  uint64_t text_bytes_ = 0;
  uint64_t total_ = 0;
  bool has_given_up_ = false;
};

// Whether it holds strings, integers or bools.
bool IsCountable(const Field& field);

// `value`, `class`, `count` and `share`, the commonest first. A class that never occurs has a row.
Table CountTable(const ValueCounts& counts, const Field& field, size_t most_rows = SIZE_MAX);

}  // namespace tfdig::dataset
