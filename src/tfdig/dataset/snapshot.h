// What tf.data saves: Dataset.save, Dataset.snapshot, the legacy op, and distributed saves.
#pragma once

#include <string>
#include <vector>

#include "tfdig/dataset/file_dataset.h"

namespace tfdig::dataset {

constexpr std::string_view kMetadataName = "snapshot.metadata";
constexpr std::string_view kSpecName = "dataset_spec.pb";
constexpr std::string_view kNamedSnapshotPrefix = "custom-";
// The run of a version 2 snapshot that tfdig writes.
constexpr std::string_view kWrittenRun = "tfdig";

struct SnapshotInfo {
  std::string folder;  // that holds the metadata; empty if there is none
  std::string layout;  // "save", "snapshot", "legacy" or "distributed"; empty if unknown
  int64_t version = 0;
  std::optional<bool> finalized;  // nothing if no metadata speaks of this run
  std::string run;
  std::vector<std::string> other_runs;
  std::optional<int64_t> created_us;
  std::optional<Compression> compression;  // if it is recorded
  std::vector<const DType*> dtypes;        // as stored; empty if unknown
  Schema spec;                             // with no fields if there is none
};

// How a component is stored: variant if it is sparse or ragged.
const DType& StoredDType(const Field& field);

class Snapshot final : public FileDataset {
 public:
  Snapshot(std::string path, FileSet set, SnapshotInfo info, uint64_t schema_rows);

  const SnapshotInfo& info() const { return info_; }
  Compression compression() const;
  // Whether a flipped bit in a value would show.
  bool HasChecksums() const;

  std::vector<std::string> Names() const override;
  std::unique_ptr<Decoder> NewDecoder() const override;
  std::function<void(const Row&)> NewChecker() const override;
  std::vector<Observed> Observe(const OnDamage& on_damage) const override;
  // The schema, given what Observe found.
  Schema SchemaFrom(const std::vector<Observed>& columns) const;

 private:
  Schema FindSchema() const override;
  size_t CountComponents() const;

  SnapshotInfo info_;
  uint64_t schema_rows_;
  size_t components_;
};

}  // namespace tfdig::dataset
