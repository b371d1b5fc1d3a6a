#include "tfdig/report/distribution.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/report/details.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

constexpr size_t kValuesInBlock = 2048;
constexpr size_t kMostBarsApart = 32;  // more would be too thin for gaps

// Heights are true to the counts. A strip below the bars shows which bins have anything at all.
Html BarsSvg(const Bins& bins) {
  const uint64_t most = std::ranges::max(bins.counts);
  Html counts;
  Html bars;
  Html strip;
  for (size_t i = 0; i < bins.counts.size(); ++i) {
    const uint64_t count = bins.counts[i];
    counts.Add("{}{}", i == 0 ? "" : " ", count);
    bars.Add("V{}", 1000 - std::lround(1000 * Share(count, most)));
    bars += bins.counts.size() <= kMostBarsApart ? Html("h.9V1000h.1") : Html("h1");
    if (count > 0 && (i == 0 || bins.counts[i - 1] == 0)) strip.Add("M{} 1050", i);
    if (count > 0 && (i + 1 == bins.counts.size() || bins.counts[i + 1] == 0))
      strip.Add("H{}", i + 1);
  }
  return Html(
      "<svg class='bars' viewBox='0 0 {} 1100' preserveAspectRatio='none' aria-hidden='true' "
      "data-from='{}' data-width='{}' data-counts='{}'{}><path d='M0 1000{}V1000'/>"
      "<path class='strip' d='{}'/></svg>",
      bins.counts.size(), fmt::format("{}", bins.from), fmt::format("{}", bins.width), counts,
      bins.of_integers ? Html(" data-integers") : Html(), bars, strip);
}

std::string FigureOf(const NumberStats& stats, std::string_view key) {
  Value figures;
  stats.AddTo(figures);
  return FormatValue(figures[key], Unit::kPlain);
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

Bins Bins::Of(const Distribution& distribution) {
  const Histogram& histogram = distribution.histogram;
  const std::span<const uint64_t> counts = histogram.counts();
  if (counts.empty()) return {};
  return {{counts.begin(), counts.end()},
          histogram.Edge(0),
          histogram.width(),
          distribution.of_integers};
}

Html SmallHistogram(std::string_view name, const Distribution& distribution) {
  const Bins bins = Bins::Of(distribution);
  if (bins.counts.empty()) return {};
  const NumberStats& stats = distribution.stats;
  return Html("<span class='spark' style='--bins:{}'{}>{}</span>", bins.counts.size(),
              Details(name, {{"min", FigureOf(stats, "min")},
                             {"mean", FigureOf(stats, "mean")},
                             {"max", FigureOf(stats, "max")}}),
              BarsSvg(bins));
}

Html LargeHistogram(std::string_view name, const Bins& bins, const NumberStats& stats) {
  if (bins.counts.empty()) return Html("<p class='hint'>no finite value</p>");
  if (bins.counts.size() == 1) return Html("<p class='hint'>always {}</p>", FigureOf(stats, "min"));
  return Html(
      "<div class='histogram' style='--bins:{}'{}>{}<div class='ends'><span>{}</span>"
      "<span>mean {}</span><span>{}</span></div></div>",
      bins.counts.size(), Focusable(name), BarsSvg(bins), FigureOf(stats, "min"),
      FigureOf(stats, "mean"), FigureOf(stats, "max"));
}

Html NotFiniteFlags(const NumberStats& stats) {
  Html html;
  if (stats.nan() > 0) html.Add(" <span class='flag'>{} NaN</span>", WithCommas(stats.nan()));
  if (stats.inf() > 0) html.Add(" <span class='flag'>{} Inf</span>", WithCommas(stats.inf()));
  return html;
}

}  // namespace tfdig::report
