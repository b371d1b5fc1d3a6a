// The small files that describe a snapshot.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/formats/snapshot/snapshot.h"

namespace tfdig::dataset {

struct SnapshotMetadata {
  SnapshotInfo info;
  std::optional<uint64_t> count;  // of the elements, if it is recorded
  bool has_records = false;       // whether the files must be TFRecords
  std::string failure;            // what a distributed save left in its file ERROR
};

// Reads snapshot.metadata and the spec in `folder`. If only the spec is there, it is taken for a
// save that names no run.
SnapshotMetadata ReadSnapshotMetadata(const FileSystem& files, const std::string& folder);

// Of a finalized snapshot. Version 2 is in the layout of Dataset.save.
std::string SerializeSnapshotMetadata(const Schema& schema, int version, const std::string& run,
                                      uint64_t count);

}  // namespace tfdig::dataset
