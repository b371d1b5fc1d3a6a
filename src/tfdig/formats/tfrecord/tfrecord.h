// TFRecord files and sets of them.
#pragma once

#include "tfdig/formats/tfrecord/record_files.h"
#include "tfdig/io/input.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/write.h"

namespace tfdig::dataset {

class RecordSet final : public RecordDataset {
 public:
  RecordSet(std::string path, FileSet set, RowOptions options, RecordFiles found)
      : RecordDataset(std::move(path), std::move(set), std::move(options)),
        found_(std::move(found)) {}

  // How the path was understood. The shards themselves are in set().
  const RecordFiles& found() const { return found_; }

  RowReaderPtr Rows() const override;
  std::vector<FileSplit> Splits(uint64_t bytes) const override;

 private:
  void RequireOneSplit() const;

  RecordFiles found_;
};

Match SniffRecords(Input& input);
// A RecordSet: a file, a pipe, a glob, name@N or a folder.
RowSourcePtr OpenRecords(Input& input, const RowOptions& options, const OnNote& note = IgnoreNote);

// Records are copied, and so is a lone column of strings named kRecordColumn. Other elements become
// Examples.
uint64_t WriteTfRecord(RowSources sources, Output& output, const WritePlan& options);

}  // namespace tfdig::dataset
