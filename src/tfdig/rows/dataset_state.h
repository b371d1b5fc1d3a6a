// What a Dataset is inside.
#pragma once

#include <atomic>
#include <mutex>

#include "tfdig/rows/access.h"

namespace tfdig::dataset {

// Thread-safe.
class DatasetState {
 public:
  DatasetState(RowSourcePtr whole, ReadOptions options)
      : whole_(std::move(whole)), options_(std::move(options)) {}

  const RowSourcePtr& whole() const { return whole_; }
  const ReadOptions& options() const { return options_; }
  // Just the rows that a reading gives.
  RowSourcePtr Rows() const;
  // The first call makes it.
  const RandomAccess& access();
  bool has_access() const { return has_access_; }

 private:
  RowSourcePtr whole_;
  ReadOptions options_;
  std::mutex mutex_;
  std::atomic<bool> has_access_ = false;
  std::optional<RandomAccess> access_;
};

Dataset DatasetFrom(RowSourcePtr source, ReadOptions options = {});

}  // namespace tfdig::dataset
