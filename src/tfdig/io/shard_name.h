// The name of one file of a set, such as "train-00001-of-00004.tfrecord".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tfdig {

// As many as five digits can number.
constexpr int kMostShardsWritten = 99'999;

struct ShardName {
  std::string stem;
  int index = 0;  // not held to `count`, since some writers count from 1
  int count = 0;
  std::string suffix;
  size_t width = 5;  // of the numbers

  static std::optional<ShardName> Parse(std::string_view name);
  // A whole set, written "train@4" or "train@4.tfrecord".
  static std::optional<ShardName> ParseSet(std::string_view name);

  // Another of the same set.
  ShardName At(int other) const { return {stem, other, count, suffix, width}; }
  std::string ToString() const;
  auto operator<=>(const ShardName&) const = default;
};

}  // namespace tfdig
