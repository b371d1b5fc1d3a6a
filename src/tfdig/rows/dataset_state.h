// What a Dataset is inside.
#pragma once

#include <atomic>
#include <mutex>

#include "tfdig/rows/access.h"

namespace tfdig::dataset {

// Thread-safe.
class DatasetState {
 public:
  DatasetState(RowSourcePtr whole, ReadOptions options);

  const RowSourcePtr& whole() const { return whole_; }
  const ReadOptions& options() const { return options_; }
  // Just the rows that a reading gives.
  const RowSourcePtr& Rows() const { return rows_; }

 private:
  RowSourcePtr whole_;
  ReadOptions options_;
  RowSourcePtr rows_;
};

Dataset DatasetFrom(RowSourcePtr source, ReadOptions options = {});

}  // namespace tfdig::dataset
