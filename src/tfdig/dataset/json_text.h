// The JSON that datasets are read from. The parser is slow to compile, so only json_text.cc has it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfdig/base/bytes.h"
#include "tfdig/base/value.h"

namespace tfdig::dataset {

// Also takes the bare NaN and Infinity that Python writes. Throws damage, which names no file. An
// integer is an int64_t, or a uint64_t if it is too large for that.
Value ParseJson(std::string_view text);

// What tfdig uses of the dataset_info.json of TensorFlow Datasets.
struct DatasetInfo {
  std::string name;
  // The number of records in each shard of each split. Empty for another file of that name.
  std::vector<std::pair<std::string, std::vector<uint64_t>>> splits;
};
DatasetInfo ParseDatasetInfo(Bytes bytes, const std::string& file);

}  // namespace tfdig::dataset
