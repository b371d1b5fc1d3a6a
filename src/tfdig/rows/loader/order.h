// Which row each rank reads at each step. It is arithmetic alone, so it takes no memory, starts
// anywhere at once, and is the same on any machine.
#pragma once

#include <array>
#include <cstdint>

#include "tfdig/loader.h"

namespace tfdig::dataset {

// A seeded order of the numbers below `size`. Runs that were saved depend on it, so it never
// changes.
class Permutation {
 public:
  Permutation(uint64_t size, uint64_t seed, uint64_t epoch);
  // `position` is below the size.
  uint64_t operator()(uint64_t position) const;

 private:
  uint64_t size_;
  int half_bits_;
  std::array<uint64_t, 8> keys_{};
};

// A rank takes every `world`th position of the epoch, so a step of all ranks is one stretch of it.
class StepPlan {
 public:
  // Throws a usage error for options that make no sense.
  StepPlan(uint64_t dataset_rows, const LoaderOptions& options);

  uint64_t steps() const { return steps_; }
  // How many rows this rank has before `step`, which is at most steps().
  uint64_t RowsBefore(uint64_t step) const;
  // In the epoch, of one of this rank's rows.
  uint64_t PositionOf(uint64_t row) const { return row * world_ + rank_; }

 private:
  uint64_t batch_;
  uint64_t rank_;
  uint64_t world_;
  uint64_t rows_ = 0;  // of this rank
  uint64_t steps_ = 0;
};

}  // namespace tfdig::dataset
