// Reading elements one at a time.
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
  // `dataset` must outlive it.
  explicit RowCursor(const RowSource& dataset, ReadOptions options = {});
  RowCursor(const RowCursor&) = delete;
  RowCursor& operator=(const RowCursor&) = delete;

  // Null at the end. The row lasts until the next call.
  const Row* Next();

 private:
  const RowSource& dataset_;
  ReadOptions options_;
  Chunk ready_;
  size_t next_ = 0;
  std::optional<Error> error_;  // that follows the rows in ready_
  std::optional<Pass> pass_;
};

}  // namespace tfdig::dataset
