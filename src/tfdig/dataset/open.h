// Recognising and opening datasets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/artifact/family.h"
#include "tfdig/dataset/dataset.h"

namespace tfdig::dataset {

enum class RecordType { kExample, kSequenceExample, kTensor, kBytes };

struct OpenOptions {
  std::optional<RecordType> record_type;  // judged on the first records, if not given
  std::string split;                      // of a TensorFlow Datasets folder
  std::vector<const DType*> dtypes;       // of a snapshot's stored components
  std::optional<size_t> cycle_length;     // how many of a snapshot's shards take turns
  std::string run;                        // another run of a snapshot than its metadata names
  // Above 0, a schema that is not stored is taken from so many rows of each of the first files, and
  // not from all. A later row that does not fit it is an error.
  uint64_t schema_rows = 0;
  bool reads_once = false;  // so that a pipe need not be copied to a scratch file
};

// From the flags of the same names.
OpenOptions OpenOptionsOf(const Context& context);

Match SniffRecords(Input& input, const Options& options);
Match SniffSnapshot(Input& input, const Options& options);
Match SniffJsonLines(Input& input, const Options& options);

// A RecordDataset (records.h): a file, a pipe, a glob, name@N or a folder.
DatasetPtr OpenRecords(Input& input, const OpenOptions& options);
// A Snapshot (snapshot.h): a folder with metadata, the folder above it, or one data file.
DatasetPtr OpenSnapshot(Input& input, const OpenOptions& options);
DatasetPtr OpenJsonLines(Input& input);

// The dataset of an artifact of these kinds, or the rows of an npz file; null for any other. It
// must not outlive the artifact.
DatasetPtr DatasetOf(Artifact& artifact);
// Whether that would give one.
bool HoldsDataset(Artifact& artifact);

}  // namespace tfdig::dataset
