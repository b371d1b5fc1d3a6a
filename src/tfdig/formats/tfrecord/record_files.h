// Which files a folder, a glob or name@N stands for, when it names TFRecords.
#pragma once

#include <string>
#include <vector>

#include "tfdig/formats/tfrecord/dataset_info.h"

namespace tfdig::dataset {

struct LeftOut {
  std::string path;
  std::string_view reason;     // a literal
  bool holds_records = false;  // and is no side file, so the user may have meant it
};

// Every file that the path covers is a shard or is left out.
struct RecordFiles {
  std::vector<DataFile> shards;  // those that should be there and are not, too
  std::vector<LeftOut> left_out;
  std::vector<NamedSplit> splits;
  bool is_counted = true;       // whether a lost file would show
  bool is_partitioned = false;  // into folders such as day=1
};

// `split` picks one of a TensorFlow Datasets folder; empty for all. Throws a usage error for two
// sets of one name, which would give rows twice.
RecordFiles FindRecordFiles(const FileSystem& files, const std::string& path,
                            const std::string& split);

// Whether that would find records. It opens only a few files, and throws nothing about them.
bool SeemsToNameRecords(const FileSystem& files, const std::string& path);

bool HoldsRecords(const FileSystem& files, const std::string& path);

}  // namespace tfdig::dataset
