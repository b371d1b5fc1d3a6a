// Which files a folder, a glob or name@N stands for, when it names shards of records or of Parquet.
#pragma once

#include <string>
#include <vector>

#include "tfdig/formats/tfds/dataset_info.h"

namespace tfdig::dataset {

// A format whose files come in sets.
struct ShardType {
  std::string_view kind;      // which is also its name in dataset_info.json
  std::string_view title;     // such as "TFRecord"
  std::string_view stranger;  // why a file of another format is left out
  std::string_view magic;     // empty for TFRecord, which has none
  bool (*is_named)(std::string_view name);
  Container container;
};

extern const ShardType kTfRecordShards;
extern const ShardType kArrayRecordShards;
extern const ShardType kRiegeliShards;
extern const ShardType kParquetShards;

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
                            const std::string& split, const ShardType& type);

// Warns of the files that hold rows and are left out.
void TellWhatIsNotRead(const RecordFiles& found, const std::string& path, const OnNote& note);

// These two open only a few files, and throw nothing about them.

// Whether that would find TFRecord files.
bool SeemsToNameRecords(const FileSystem& files, const std::string& path);
// The path of a file that it would find of another type; empty if there seems to be none.
std::string SampleShard(const FileSystem& files, const std::string& path, const ShardType& type);

// The format of a TensorFlow Datasets folder; empty for any other path.
std::string TfdsFormat(const FileSystem& files, const std::string& path);

bool HoldsRecords(const FileSystem& files, const std::string& path,
                  const ShardType& type = kTfRecordShards);

}  // namespace tfdig::dataset
