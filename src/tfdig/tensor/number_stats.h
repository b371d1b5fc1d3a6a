// The figures of `stats`.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/base/value.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig {

// Min, max, mean and standard deviation are over the finite values, in double. A complex number
// counts as its magnitude.
class NumberStats {
 public:
  // Whole elements of a fixed-width dtype.
  void Add(const DType& dtype, std::string_view canonical);
  // `later` has the values that come after these.
  void Merge(const NumberStats& later);

  uint64_t count() const { return count_; }
  uint64_t nan() const { return nan_; }
  uint64_t inf() const { return inf_; }
  // The position of the first NaN or infinity.
  std::optional<uint64_t> first_not_finite() const { return first_not_finite_; }

  // Sets count, min, max, mean, std (null without a finite value), zeros, nan and inf.
  void AddTo(Value& row) const;

 private:
  void AddBlock(const double* values, size_t count);

  uint64_t count_ = 0;
  uint64_t zeros_ = 0;
  uint64_t nan_ = 0;
  uint64_t inf_ = 0;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = -std::numeric_limits<double>::infinity();
  // Long, so that squares of the largest doubles do not overflow.
  long double mean_ = 0;
  long double squared_deviations_ = 0;
  std::optional<uint64_t> first_not_finite_;
};

}  // namespace tfdig
