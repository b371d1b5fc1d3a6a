// What tfdig uses of the dataset_info.json of TensorFlow Datasets.
#pragma once

#include <string>
#include <vector>

#include "tfdig/rows/files/file_dataset.h"

namespace tfdig::dataset {

struct NamedSplit {
  std::string name;
  std::vector<DataFile> files;
  uint64_t records = 0;
};

// None if the folder has no such file, or another program's.
std::vector<NamedSplit> ReadNamedSplits(const FileSystem& files, const std::string& folder);

}  // namespace tfdig::dataset
