// Files of records, in TFRecord's, ArrayRecord's or Riegeli's framing, and sets of them.
#pragma once

#include "tfdig/formats/tfrecord/record_files.h"
#include "tfdig/io/input.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/write.h"

namespace tfdig::dataset {

class RecordSet final : public RecordDataset {
 public:
  RecordSet(std::string path, FileSet set, RowOptions options, std::optional<FeatureSpec> spec,
            RecordFiles found, const ShardType& type)
      : RecordDataset(std::move(path), std::move(set), std::move(options), std::move(spec)),
        found_(std::move(found)),
        type_(type) {}

  const ShardType& type() const { return type_; }

  // How the path was understood. The shards themselves are in set().
  const RecordFiles& found() const { return found_; }

  RowReaderPtr Rows() const override;
  std::vector<FileSplit> Splits(uint64_t bytes) const override;

 private:
  std::unique_ptr<RowIndex> NewIndex() const override;
  void RequireOneSplit() const;

  RecordFiles found_;
  const ShardType& type_;
};

Match SniffRecords(Input& input);
Match SniffArrayRecord(Input& input);
Match SniffRiegeli(Input& input);

using ForeignReader = decltype(FileSet::read_foreign);
// A RecordSet: a file, a pipe, a glob, name@N or a folder.
RowSourcePtr OpenRecords(Input& input, const RowOptions& options, const OnNote& note = IgnoreNote,
                         const ShardType& type = kTfRecordShards,
                         ForeignReader read_foreign = nullptr);

// Records are copied, and so is a lone column of strings named kRecordColumn. Other elements become
// Examples.
uint64_t WriteTfRecord(RowSources sources, Output& output, const WritePlan& options);
uint64_t WriteArrayRecord(RowSources sources, Output& output, const WritePlan& options);
uint64_t WriteRiegeli(RowSources sources, Output& output, const WritePlan& options);

// One file and a set of shards are two forms of one output, so each replaces the other. `set` names
// the shards that are written, and has a count of 0 if the output is one file.
void SupersedeShards(Output& output, const ShardName& set, const ShardType& type);

}  // namespace tfdig::dataset
