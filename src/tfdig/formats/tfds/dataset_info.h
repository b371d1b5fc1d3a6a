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

struct DatasetInfo {
  std::string format;  // of the files: "tfrecord", "array_record", "riegeli" or "parquet"
  std::vector<NamedSplit> splits;
};

// It has no splits if the folder has no such file, or another program's. The files are those of
// `preferred`, if the folder has that format beside its first.
DatasetInfo ReadDatasetInfo(const FileSystem& files, const std::string& folder,
                            std::string_view preferred = {});

// The files and rows that `wanted` stands for, such as "train", "train[:90%]", "train[2shard]",
// "train[-100:]+test" or "all". Throws a usage error, or kNotFound with the splits that there are.
std::vector<DataFile> FilesOfSplit(const std::vector<NamedSplit>& splits, std::string_view wanted,
                                   const std::string& folder);

}  // namespace tfdig::dataset
