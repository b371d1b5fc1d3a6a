// From the many ways in which people name a checkpoint to its files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/io/input.h"
#include "tfdig/io/shard_name.h"

namespace tfdig::checkpoint {

struct Location {
  std::string prefix;
  std::string index;                  // of a V2 checkpoint
  std::vector<std::string> v1_files;  // of a V1 checkpoint: all that there should be
};

Match Sniff(Input& input);
// Throws kNotFound, naming what was sought and what the folder has.
Location Locate(const FileSystemPtr& files, const std::string& path);

// The prefixes of all that a training folder holds or its state file names, with or without an
// index. Those that the state file names and that have no file left are not among them.
std::vector<std::string> AllCheckpointsOf(const FileSystem& files, const std::string& folder);

// The last parts of the prefixes in a folder.
std::vector<std::string> CheckpointsIn(const FileSystem& files, const std::string& folder);
// The names in the checkpoint's folder that an interrupted save left behind.
std::vector<std::string> LeftoversBeside(const FileSystem& files, const std::string& prefix,
                                         int shards);

// Only the form that TensorFlow's savers write, which ends "-00001-of-00004".
std::optional<ShardName> ParseSaverShard(std::string_view name);
std::string DataFileName(const std::string& prefix, int shard, int shards);

}  // namespace tfdig::checkpoint
