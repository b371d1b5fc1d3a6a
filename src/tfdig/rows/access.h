// Reading elements one at a time: in order, or by their number.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tfdig/io/source.h"
#include "tfdig/rows/batch.h"

namespace tfdig::dataset {

// Gives the intact rows in order. They are checked ahead on every core, so a Decoder (or, for
// records, RecordData and RecordDataset::Parse) then takes them on any thread. Not thread-safe.
class RowCursor {
 public:
  explicit RowCursor(RowSourcePtr dataset, ReadOptions options = {});
  RowCursor(const RowCursor&) = delete;
  RowCursor& operator=(const RowCursor&) = delete;

  // Null at the end. The row lasts until the next call.
  const Row* Next();

 private:
  RowSourcePtr dataset_;
  ReadOptions options_;
  Chunk ready_;
  size_t next_ = 0;
  std::optional<Error> error_;  // that follows the rows in ready_
  std::optional<Pass> pass_;
};

// Thread-safe once it is made.
class RandomAccess {
 public:
  // Reads the dataset once, and throws at damage. The rows of plain files are then read in place,
  // and all others from a scratch file. For plain TFRecord files that each have an index beside
  // them (NAME.idx or NAME.index), only the indexes are read.
  explicit RandomAccess(RowSourcePtr dataset);

  uint64_t size() const { return places_.size(); }
  // A chunk of that one row, which is not yet checked.
  Chunk At(uint64_t number) const;

 private:
  struct Place {
    uint64_t offset;
    uint64_t size;
    uint64_t index;  // within its file
    const Origin* origin;
  };

  bool ReadIndexes();
  void ReadRows(bool in_place);
  SourcePtr SourceOf(const Origin& origin) const;

  RowSourcePtr dataset_;
  std::vector<Place> places_;
  SourcePtr scratch_;
  bool is_indexed_ = false;
  Origin copied_origin_;
  mutable std::mutex mutex_;
  mutable std::map<const Origin*, SourcePtr> open_;
};

}  // namespace tfdig::dataset
