// Elements in columns, laid out as Arrow lays them out.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/base/bytes.h"
#include "tfdig/rows/source.h"

namespace tfdig::dataset {

// The dtype in which Arrow holds the values, or the halves of complex ones.
const DType& ArrowStorage(const DType& dtype);
// For each level of lists, outermost first, its fixed size or -1. The field is not sparse.
Shape ArrowLevels(const Field& field);

struct ReadOptions {
  std::optional<FileSplit> split;  // the whole dataset, if not given
  RowRange range;
  // If set, it is told of damage and reading goes on. Otherwise damage is thrown, after the rows
  // that precede it. It is called only within Next, on the caller's thread.
  OnDamage on_damage;
};

// The rows that `options` asks for, at most `rows` to a chunk and until it has `bytes`. It counts
// the range down, so `options` must outlive it.
RowReaderPtr RowsFor(const RowSource& dataset, ReadOptions& options, size_t rows = kChunkRows,
                     size_t bytes = 1);

// Each call of Next that finds no batch waiting decodes several, on every core. Not thread-safe.
class Batcher final : public BatchReader {
 public:
  // With `batch_rows` 0, batches are of a few MiB. Otherwise they have so many rows, less any that
  // are damaged. Throws, naming them, if Arrow cannot hold some of the selected columns.
  explicit Batcher(RowSourcePtr dataset, ReadOptions options = {}, const Selection& columns = {},
                   size_t batch_rows = 0);
  Batcher(const Batcher&) = delete;
  Batcher& operator=(const Batcher&) = delete;

  const Schema& schema() const override { return schema_; }
  std::optional<Batch> Next() override;

 private:
  Batch Decode(RowSpan& rows) const;

  RowSourcePtr dataset_;
  ReadOptions options_;
  Schema schema_;
  std::optional<Batch> ready_;
  std::optional<Error> error_;  // that follows the batch last returned
  std::optional<Pass> pass_;
};

}  // namespace tfdig::dataset
