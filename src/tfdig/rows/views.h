// Some rows of another dataset, as a dataset of their own.
#pragma once

#include <functional>
#include <string>

#include "tfdig/rows/batch.h"

namespace tfdig::dataset {

// Its rows, columns and decoder are those of the whole.
class RowView : public RowSource {
 public:
  explicit RowView(RowSourcePtr whole) : RowSource(whole->path()), whole_(std::move(whole)) {}

  const RowSource& underlying() const override { return whole_->underlying(); }
  std::vector<std::string> Files() const override { return whole_->Files(); }
  std::vector<std::string> Names() const override { return whole_->Names(); }
  bool describes_itself() const override { return whole_->describes_itself(); }
  std::unique_ptr<Decoder> NewDecoder() const override { return whole_->NewDecoder(); }
  std::function<void(const Row&)> NewChecker() const override { return whole_->NewChecker(); }
  std::string TensorMetadataOf(const Row& row) const override {
    return whole_->TensorMetadataOf(row);
  }

 protected:
  const RowSource& whole() const { return *whole_; }

 private:
  Schema FindSchema() const override { return whole_->schema(); }

  RowSourcePtr whole_;
};

// Row i is row `number_at(i)` of the whole, and is read through its index. That function is called
// from several threads.
RowSourcePtr PickRows(RowSourcePtr whole, uint64_t count,
                      std::function<uint64_t(uint64_t)> number_at);

// The rows whose number `keeps` accepts, read in order with all the others.
RowSourcePtr FilterRows(RowSourcePtr whole, std::function<bool(uint64_t)> keeps);

// The intact rows that a reading with `options` gives.
RowSourcePtr ExcerptOf(RowSourcePtr whole, ReadOptions options);

// A row for each item along the first axis of the column `name`, or of those under "name/". The
// other columns are repeated.
RowSourcePtr Explode(RowSourcePtr whole, const std::string& name);

}  // namespace tfdig::dataset
