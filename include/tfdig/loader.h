// Batches for training: shuffled over the whole dataset, dealt to ranks, padded and resumable.
//
// Failures throw tfdig::Error. docs/training.md gives the promises.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfdig/dataset.h"

namespace tfdig::dataset {

using PadValue = std::variant<int64_t, double, std::string>;

struct LoaderOptions {
  size_t rows = 1;  // in a batch of this rank
  // With `epoch` and the number of rows, it settles the order on any machine.
  std::optional<uint64_t> shuffle_seed;
  uint64_t epoch = 0;
  // Each of `world` processes gives its own rank. All take the same number of steps.
  uint64_t rank = 0;
  uint64_t world = 1;
  uint64_t start = 0;           // the step to begin with; the rows of earlier ones are not read
  bool drop_remainder = false;  // leaves out a last step at which not every rank has `rows` rows
  // Columns whose values are filled up, at the end of each axis, to the largest of their batch.
  std::map<std::string, PadValue> pad;
  Selection columns;
};

// The values of one field. A field of a fixed shape, or one that is padded, is `stacked`, with the
// rows first. Any other has `cells`, as has one that some row of the batch lacks.
struct LoadedColumn {
  std::optional<Tensor> stacked;
  std::vector<Cell> cells;
};

struct LoadedBatch {
  uint64_t step = 0;
  size_t rows = 0;
  std::vector<LoadedColumn> columns;
};

// One epoch of one rank. It reads and decodes ahead on every core, but only within Next, so a
// process may fork between calls. Use it from one thread at a time.
class Loader {
 public:
  Loader(const Dataset& dataset, const LoaderOptions& options);
  Loader(Loader&&) noexcept;
  Loader& operator=(Loader&&) noexcept;
  ~Loader();

  // Of the columns of a batch.
  const Schema& schema() const;
  // Null at the end. The batch lasts until the next call.
  const LoadedBatch* Next();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tfdig::dataset
