#include "tfdig/tensor/number_stats.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/vectorized.h"

namespace tfdig {
namespace {

// It fits the first-level cache, so the second pass over it is nearly free.
constexpr size_t kStatsBlock = 2048;

struct Moments {
  double min, max, mean, squared_deviations;
  uint64_t zeros;
};

// Right only if the mean and the deviations come out finite.
TFDIG_VECTORIZED Moments QuickMoments(const double* values, size_t count) {
  using Lanes = double __attribute__((vector_size(32)));
  using Counts = int64_t __attribute__((vector_size(32)));
  const size_t whole = count - count % 8;
  Lanes low = Lanes{} + values[0];
  Lanes high = low;
  Lanes sum_a{}, sum_b{}, a, b;
  Counts zeros{};
  for (size_t i = 0; i < whole; i += 8) {
    std::memcpy(&a, values + i, sizeof a);
    std::memcpy(&b, values + i + 4, sizeof b);
    sum_a += a;
    sum_b += b;
    const Lanes lesser = a < b ? a : b;
    const Lanes greater = a > b ? a : b;
    low = lesser < low ? lesser : low;
    high = greater > high ? greater : high;
    zeros -= (a == 0) + (b == 0);
  }
  Moments moments{values[0], values[0], 0, 0, 0};
  for (int lane = 0; lane < 4; ++lane) {
    moments.min = std::min(moments.min, low[lane]);
    moments.max = std::max(moments.max, high[lane]);
    moments.mean += sum_a[lane] + sum_b[lane];
    moments.zeros += zeros[lane];
  }
  for (size_t i = whole; i < count; ++i) {
    moments.min = std::min(moments.min, values[i]);
    moments.max = std::max(moments.max, values[i]);
    moments.mean += values[i];
    moments.zeros += values[i] == 0 ? 1 : 0;
  }
  moments.mean /= static_cast<double>(count);
  // Rounding must not give equal values a spread.
  if (std::isfinite(moments.mean))
    moments.mean = std::clamp(moments.mean, moments.min, moments.max);

  sum_a = sum_b = Lanes{};
  for (size_t i = 0; i < whole; i += 8) {
    std::memcpy(&a, values + i, sizeof a);
    std::memcpy(&b, values + i + 4, sizeof b);
    sum_a += (a - moments.mean) * (a - moments.mean);
    sum_b += (b - moments.mean) * (b - moments.mean);
  }
  for (int lane = 0; lane < 4; ++lane) moments.squared_deviations += sum_a[lane] + sum_b[lane];
  for (size_t i = whole; i < count; ++i) {
    moments.squared_deviations += (values[i] - moments.mean) * (values[i] - moments.mean);
  }
  return moments;
}

}  // namespace

void NumberStats::Add(const DType& dtype, std::string_view canonical) {
  std::array<double, kStatsBlock> block;
  const size_t parts = dtype.type_class == TypeClass::kComplex ? 2 : 1;
  while (canonical.size() >= dtype.width && dtype.is_fixed_width()) {
    const size_t count = std::min(canonical.size() / dtype.width, kStatsBlock / parts);
    ToDoubles(dtype, canonical.data(), count * parts, block.data());
    for (size_t i = 0; parts == 2 && i < count; ++i) {
      const bool is_nan = std::isnan(block[2 * i]) || std::isnan(block[2 * i + 1]);
      block[i] = is_nan ? NAN : std::hypot(block[2 * i], block[2 * i + 1]);
    }
    AddBlock(block.data(), count);
    canonical.remove_prefix(count * dtype.width);
  }
}

void NumberStats::AddBlock(const double* values, size_t count) {
  NumberStats block;
  block.count_ = count;
  const Moments quick = QuickMoments(values, count);
  // Squares of tiny doubles vanish, as those of huge ones overflow.
  const bool vanished = quick.squared_deviations < 1e-280 && quick.min != quick.max;
  if (std::isfinite(quick.squared_deviations) && !vanished) {
    block.min_ = quick.min;
    block.max_ = quick.max;
    block.mean_ = quick.mean;
    block.squared_deviations_ = quick.squared_deviations;
    block.zeros_ = quick.zeros;
    return Merge(block);
  }
  uint64_t finite = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!std::isfinite(values[i])) {
      ++(std::isnan(values[i]) ? block.nan_ : block.inf_);
      if (!block.first_not_finite_) block.first_not_finite_ = i;
      continue;
    }
    block.min_ = std::min(block.min_, values[i]);
    block.max_ = std::max(block.max_, values[i]);
    block.zeros_ += values[i] == 0 ? 1 : 0;
    const long double step = values[i] - block.mean_;
    block.mean_ += step / ++finite;
    block.squared_deviations_ += step * (values[i] - block.mean_);
  }
  Merge(block);
}

void NumberStats::Merge(const NumberStats& later) {
  const long double mine = count_ - nan_ - inf_;
  const long double theirs = later.count_ - later.nan_ - later.inf_;
  if (theirs > 0) {
    const long double step = later.mean_ - mean_;
    const long double share = theirs / (mine + theirs);
    mean_ += step * share;
    squared_deviations_ += later.squared_deviations_ + step * step * mine * share;
  }
  if (!first_not_finite_ && later.first_not_finite_)
    first_not_finite_ = count_ + *later.first_not_finite_;
  min_ = std::min(min_, later.min_);
  max_ = std::max(max_, later.max_);
  count_ += later.count_;
  zeros_ += later.zeros_;
  nan_ += later.nan_;
  inf_ += later.inf_;
}

void NumberStats::AddTo(Value& row) const {
  const uint64_t finite = count_ - nan_ - inf_;
  const auto figure = [finite](long double x) {
    return finite > 0 ? Value(static_cast<double>(x)) : Value();
  };
  row.Set("count", count_)
      .Set("min", figure(min_))
      .Set("max", figure(max_))
      .Set("mean", figure(mean_));
  row.Set("std", figure(std::sqrt(squared_deviations_ / std::max<uint64_t>(finite, 1))));
  row.Set("zeros", zeros_).Set("nan", nan_).Set("inf", inf_);
}

}  // namespace tfdig
