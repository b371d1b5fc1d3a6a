// What tf.data saves: Dataset.save, Dataset.snapshot, the legacy op, and distributed saves.
#pragma once

#include <string>
#include <vector>

#include "tfdig/rows/files/file_dataset.h"
#include "tfdig/rows/write.h"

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
  Snapshot(std::string path, FileSet set, SnapshotInfo info);

  const SnapshotInfo& info() const { return info_; }
  Compression compression() const;
  // Whether a flipped bit in a value would show.
  bool HasChecksums() const;

  std::vector<std::string> Names() const override;
  std::unique_ptr<Decoder> NewDecoder() const override;
  std::function<void(const Row&)> NewChecker() const override;
  std::vector<Observed> Observe(const OnDamage& on_damage) const override;
  Schema SchemaOf(const FileSplit& split) const override;
  std::vector<std::string> Files() const override;
  bool describes_itself() const override { return true; }
  std::string TensorMetadataOf(const Row& row) const override;
  // TensorFlow wrote none before 2.5, and nothing else in such a save tells its age. So a missing
  // one is damage only where the writer is known. Returns whether one is missing from another save.
  bool CheckSpec(const OnDamage& on_damage) const;
  // The schema, given what Observe found.
  Schema SchemaFrom(const std::vector<Observed>& columns) const;

 private:
  Schema FindSchema() const override;
  size_t CountComponents() const;

  SnapshotInfo info_;
  size_t components_;
};

Match SniffSnapshot(Input& input, const Hints& hints);
// A Snapshot: a folder with metadata, the folder above it, or one data file.
RowSourcePtr OpenSnapshot(Input& input, const RowOptions& options);

uint64_t WriteSnapshot(RowSources sources, Output& output, const WritePlan& options);
// The Python that loads what WriteSnapshot wrote.
std::string LoadingCall(const std::string& path, const WritePlan& options);

// Appends a cell to the block of an element of version 1, and its entry to the metadata.
void AppendToBlock(const Cell& cell, std::string& block, std::string& metadata);

}  // namespace tfdig::dataset
