#include "tfdig/report/distribution.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

constexpr size_t kValuesInBlock = 2048;

// From 0 to 100. A bin with anything in it can be seen.
long BarHeight(uint64_t count, uint64_t most) {
  return count == 0 ? 0 : std::max(4L, std::lround(Percent(count, most)));
}

std::string BinText(const Distribution& distribution, size_t bin) {
  const double from = distribution.histogram.Edge(bin);
  const double to = distribution.histogram.Edge(bin + 1);
  if (!distribution.of_integers) return fmt::format("{:.6g} to {:.6g}", from, to);
  return to - from == 1 ? fmt::format("{:.0f}", from)
                        : fmt::format("{:.0f} to {:.0f}", from, to - 1);
}

}  // namespace

void Histogram::Cover(double low, double high, int least_exponent) {
  const Histogram before = *this;
  low_ = std::min(low_, low);
  high_ = std::max(high_, high);
  // No finer than a double, so that every index fits an integer.
  const double largest = std::max(std::abs(low_), std::abs(high_));
  exponent_ = std::max({exponent_, least_exponent, largest > 0 ? std::ilogb(largest) - 52 : -1000});
  while (IndexOf(high_) - IndexOf(low_) >= kMostBins) ++exponent_;
  counts_.fill(0);
  AddCounts(before);
}

void Histogram::AddCounts(const Histogram& finer) {
  const std::span<const uint64_t> counts = finer.counts();
  if (counts.empty()) return;
  const int shift = std::min(exponent_ - finer.exponent_, 63);
  const int64_t theirs = finer.IndexOf(finer.low_);
  const int64_t mine = IndexOf(low_);
  const int64_t last = IndexOf(high_) - mine;
  for (int64_t i = 0; i < std::ssize(counts); ++i) {
    counts_[std::clamp<int64_t>(((theirs + i) >> shift) - mine, 0, last)] += counts[i];
  }
}

void Histogram::Add(std::span<const double> values, bool are_integers) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) return;
  if (low < low_ || high > high_) Cover(low, high, are_integers ? 0 : exponent_);
  const double scale = std::ldexp(1, -exponent_);
  const auto first = static_cast<double>(IndexOf(low_));
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    // The subtraction may round up to the next whole number.
    const double place = value * scale;
    const auto bin = static_cast<int>(place - first);
    ++counts_[bin - (first + bin > place ? 1 : 0)];
  }
}

void Histogram::Merge(const Histogram& other) {
  if (other.counts().empty()) return;
  Cover(other.low_, other.high_, other.exponent_);
  AddCounts(other);
}

std::span<const uint64_t> Histogram::counts() const {
  return std::span(counts_).first(low_ > high_ ? 0 : IndexOf(high_) - IndexOf(low_) + 1);
}

double Histogram::Edge(size_t bin) const {
  return std::ldexp(static_cast<double>(IndexOf(low_) + static_cast<int64_t>(bin)), exponent_);
}

void Distribution::Add(const DType& dtype, std::string_view canonical) {
  const bool is_complex = dtype.type_class == TypeClass::kComplex;
  of_integers = !is_complex && dtype.type_class != TypeClass::kFloat;
  stats.Add(dtype, canonical);
  std::array<double, 2 * kValuesInBlock> block;
  while (canonical.size() >= dtype.width) {
    const size_t count = std::min(canonical.size() / dtype.width, kValuesInBlock);
    ToDoubles(dtype, canonical.data(), is_complex ? 2 * count : count, block.data());
    for (size_t i = 0; is_complex && i < count; ++i) {
      block[i] = std::hypot(block[2 * i], block[2 * i + 1]);
    }
    histogram.Add(std::span(block).first(count), of_integers);
    canonical.remove_prefix(count * dtype.width);
  }
}

void Distribution::Merge(const Distribution& later) {
  stats.Merge(later.stats);
  histogram.Merge(later.histogram);
  of_integers |= later.of_integers;
}

Html SmallHistogram(const Distribution& distribution) {
  const std::span<const uint64_t> counts = distribution.histogram.counts();
  if (counts.empty()) return {};
  const uint64_t most = std::ranges::max(counts);
  // A few bins keep their width, and stand in the middle.
  const size_t width = std::max<size_t>(counts.size(), 16);
  Html path("M{} 100", (width - counts.size()) / 2);
  for (const uint64_t count : counts) path.Add("V{}h1", 100 - BarHeight(count, most));
  return Html(
      "<svg class='spark' viewBox='0 0 {} 100' preserveAspectRatio='none'><path d='{}V100'/></svg>",
      width, path);
}

Html LargeHistogram(const Distribution& distribution) {
  const std::span<const uint64_t> counts = distribution.histogram.counts();
  if (counts.empty()) return Html("<p class='hint'>no finite value</p>");
  Value figures;
  distribution.stats.AddTo(figures);
  const auto figure = [&](std::string_view key) { return FormatValue(figures[key], Unit::kPlain); };
  if (counts.size() == 1) return Html("<p class='hint'>always {}</p>", figure("min"));
  const uint64_t most = std::ranges::max(counts);
  Html html("<div class='histogram'>");
  for (size_t i = 0; i < counts.size(); ++i) {
    html.Add("<i style='--height:{}%' title='{}: {}'></i>", BarHeight(counts[i], most),
             BinText(distribution, i), WithCommas(counts[i]));
  }
  return html.Add(
      "</div><div class='ends'><span>{}</span><span>mean {}</span><span>{}</span></div>",
      figure("min"), figure("mean"), figure("max"));
}

Html NotFiniteFlags(const NumberStats& stats) {
  Html html;
  if (stats.nan() > 0) html.Add(" <span class='flag'>{} NaN</span>", WithCommas(stats.nan()));
  if (stats.inf() > 0) html.Add(" <span class='flag'>{} Inf</span>", WithCommas(stats.inf()));
  return html;
}

}  // namespace tfdig::report
