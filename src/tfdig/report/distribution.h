// How values are spread.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tfdig/report/html.h"
#include "tfdig/tensor/number_stats.h"

namespace tfdig::report {

// Counts every finite value in one pass, without knowing the range. Bins are a power of two wide
// and start at its multiples, so they merge exactly, in any order, when the range grows.
class Histogram {
 public:
  static constexpr int kMostBins = 64;

  void Add(std::span<const double> values, bool are_integers);
  void Merge(const Histogram& other);

  // From the bin of the lowest value to that of the highest.
  std::span<const uint64_t> counts() const;
  // Where a bin starts.
  double Edge(size_t bin) const;
  double width() const { return std::ldexp(1, exponent_); }

 private:
  int64_t IndexOf(double value) const { return std::floor(value * std::ldexp(1, -exponent_)); }
  void Cover(double low, double high, int least_exponent);
  void AddCounts(const Histogram& finer);

  double low_ = INFINITY;
  double high_ = -INFINITY;
  int exponent_ = -1000;  // of the width
  std::array<uint64_t, kMostBins> counts_{};
};

struct Distribution {
  NumberStats stats;
  Histogram histogram;
  bool of_integers = false;

  // As NumberStats::Add.
  void Add(const DType& dtype, std::string_view canonical);
  void Merge(const Distribution& later);
};

// Counts in bins of one width.
struct Bins {
  std::vector<uint64_t> counts;
  double from = 0;
  double width = 1;
  bool of_integers = true;

  static Bins Of(const Distribution& distribution);
};

// To fit a table's row. page/histogram.js enlarges it on demand.
Html SmallHistogram(std::string_view name, const Distribution& distribution);
// With the range and the mean of `stats`.
Html LargeHistogram(std::string_view name, const Bins& bins, const NumberStats& stats);
// Says how many values are NaN or infinite, if any is.
Html NotFiniteFlags(const NumberStats& stats);

}  // namespace tfdig::report
