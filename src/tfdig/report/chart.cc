#include "tfdig/report/chart.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "tfdig/base/strings.h"
#include "tfdig/report/section.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

constexpr int kHoverStrips = 40;
constexpr size_t kMostCurvesInTip = 10;

class Scale {
 public:
  void Cover(double value) {
    if (!std::isfinite(value)) return;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  // From 0 to 100. Halves, since the whole range may overflow.
  double Place(double value) const {
    return half_range() > 0 ? 100 * ((value / 2 - low_ / 2) / half_range()) : 50;
  }

  // A few round values.
  std::vector<double> Ticks(Unit unit) const {
    if (low_ > high_) return {};
    const double step = StepOf(half_range() / 2.5, unit);
    if (!std::isnormal(step)) return {low_};
    std::vector<double> ticks;
    for (int i = 0; i < 6; ++i) {
      const double tick = (std::ceil(low_ / step) + i) * step;
      if (tick <= high_) ticks.push_back(tick);
    }
    return ticks;
  }

 private:
  double half_range() const { return high_ / 2 - low_ / 2; }

  static double StepOf(double least, Unit unit) {
    if (least <= 0) return 0;
    if (unit != Unit::kPlain) least = std::max(least, 1.0);
    if (unit == Unit::kBytes) return std::exp2(std::ceil(std::log2(least)));
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
  }

  double low_ = INFINITY;
  double high_ = -INFINITY;
};

struct Plot {
  const std::vector<Curve>& curves;
  const Axes& axes;
  Scale x;
  Scale y;

  Html Grid() const {
    Html html;
    for (const double tick : y.Ticks(axes.y_unit)) {
      html.Add("<div class='level' style='bottom:{}%'><span>{}</span></div>", y.Place(tick),
               FormatValue(tick, axes.y_unit));
    }
    for (const double tick : x.Ticks(Unit::kCount)) {
      html.Add("<span class='tick' style='left:{}%'>{}</span>", x.Place(tick),
               FormatValue(tick, Unit::kCount));
    }
    return html;
  }

  Html Line(const Curve& curve) const {
    Html path;
    Html marks;
    bool joined = false;
    for (const CurvePoint& point : curve.points) {
      const double left = x.Place(point.x);
      if (!std::isfinite(point.y)) {
        marks.Add("M{} 0V100", left);
      } else if (joined) {
        path.Add(" {} {}", left, 100 - y.Place(point.y));
      } else {
        path.Add("M{} {}h0L{} {}", left, 100 - y.Place(point.y), left, 100 - y.Place(point.y));
      }
      joined = std::isfinite(point.y);
    }
    Html html("<path class='{}{}{}' d='{}'/>", ColourClass(curve.colour % kColours),
              curve.colour / kColours % 2 == 1 ? " dashed" : "",
              curve.points.size() == 1 ? " dot" : "", path);
    return marks.empty() ? html : html.Add("<path class='broken' d='{}'/>", marks);
  }

  // The last point of each curve within each strip.
  Html Strips() const {
    std::vector<std::vector<std::string>> tips(kHoverStrips);
    for (const Curve& curve : std::span(curves).first(std::min(curves.size(), kMostCurvesInTip))) {
      std::vector<const CurvePoint*> last(kHoverStrips);
      for (const CurvePoint& point : curve.points) {
        last[std::min<int>(x.Place(point.x) * kHoverStrips / 100, kHoverStrips - 1)] = &point;
      }
      for (int i = 0; i < kHoverStrips; ++i) {
        if (last[i] == nullptr) continue;
        tips[i].push_back(fmt::format("{}{} at {} {}", curve.name.empty() ? "" : curve.name + ": ",
                                      FormatValue(last[i]->y, axes.y_unit), axes.x_name,
                                      FormatValue(last[i]->x, Unit::kCount)));
      }
    }
    Html html("<div class='strips'>");
    for (const auto& tip : tips) {
      html += tip.empty() ? Html("<i></i>") : Html("<i title='{}'></i>", Html::Lines(tip));
    }
    return html.Add("</div>");
  }
};

}  // namespace

bool Thin(std::vector<CurvePoint>& points, size_t most) {
  if (points.size() <= most) return false;
  const size_t stretches = (most - 2) / 3;
  std::set<size_t> kept = {0, points.size() - 1};
  for (size_t stretch = 0; stretch < stretches; ++stretch) {
    const size_t begin = points.size() * stretch / stretches;
    size_t lowest = begin;
    size_t highest = begin;
    size_t broken = SIZE_MAX;
    for (size_t i = begin; i < points.size() * (stretch + 1) / stretches; ++i) {
      if (!std::isfinite(points[i].y)) {
        broken = std::min(broken, i);
        continue;
      }
      if (!std::isfinite(points[lowest].y)) lowest = highest = i;
      if (points[i].y < points[lowest].y) lowest = i;
      if (points[i].y > points[highest].y) highest = i;
    }
    kept.insert({lowest, highest, broken == SIZE_MAX ? lowest : broken});
  }
  std::vector<CurvePoint> thinned;
  thinned.reserve(kept.size());
  for (const size_t i : kept) thinned.push_back(points[i]);
  points = std::move(thinned);
  return true;
}

Html ChartHtml(const std::vector<Curve>& curves, const Axes& axes) {
  Plot plot{curves, axes};
  if (axes.y_unit == Unit::kBytes) plot.y.Cover(0);
  for (const Curve& curve : curves) {
    for (const CurvePoint& point : curve.points) {
      plot.x.Cover(point.x);
      plot.y.Cover(point.y);
    }
  }
  Html html(
      "<div class='chart'>{}<svg viewBox='0 0 100 100' preserveAspectRatio='none' role='img' "
      "aria-label='values by {}'>",
      plot.Grid(), axes.x_name);
  for (const Curve& curve : curves) html += plot.Line(curve);
  return html.Add("</svg>{}<span class='axis'>{}</span></div>", plot.Strips(), axes.x_name);
}

}  // namespace tfdig::report
