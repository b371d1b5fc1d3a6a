// Reading the rows of files in place, by their number.
#pragma once

#include <memory>
#include <optional>

#include "tfdig/rows/files/file_dataset.h"

namespace tfdig::dataset {

// Where the rows of one file lie. Thread-safe.
class FileTable {
 public:
  virtual ~FileTable() = default;
  virtual uint64_t size() const = 0;
  // As RowIndex::Read, with the numbers of this file.
  virtual void Read(const SourcePtr& file, uint64_t first, uint64_t count, Chunk& chunk) const = 0;
};

// Whether an offset leads to each row, which it does not in a compressed stream or a pipe.
bool IsReadInPlace(const FileDataset& dataset);

// The number of rows, if it is recorded for every file.
std::optional<uint64_t> RecordedCount(const FileDataset& dataset);

// It takes 8 bytes a row, or 16 where shards take turns. A file is read once for it, unless it has
// a footer, or an index beside it (NAME.idx or NAME.index). If the counts are recorded, that waits
// until one of its rows is wanted. `dataset` must outlive the result.
std::unique_ptr<RowIndex> NewFileIndex(const FileDataset& dataset);

}  // namespace tfdig::dataset
