#include "tfdig/report/chart.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/report/details.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

// The colours go round four times: plain, darker, and then both with dashes.
std::string CurveLook(size_t colour) {
  const size_t lap = colour % kCurveLooks / kColours;
  return fmt::format("curve {}{}{}", ColourClass(colour % kColours), lap % 2 == 1 ? " shaded" : "",
                     lap >= 2 ? " dashed" : "");
}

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

struct StillPlot {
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
    Html html("<path class='{}{}' d='{}'/>", CurveLook(curve.colour),
              curve.points.size() == 1 ? " dot" : "", path);
    return marks.empty() ? html : html.Add("<path class='broken' d='{}'/>", marks);
  }
};

Html ChartCaption(const Chart& chart, const Axes& axes) {
  Html html("<p class='caption'>{}", chart.title);
  if (chart.curves.size() == 1) {
    html.Add(" <small>last {}</small>", FormatValue(chart.curves[0].points.back().y, axes.y_unit));
  }
  if (chart.not_finite > 0) {
    html.Add(" <span class='flag'>{} not finite</span>", WithCommas(chart.not_finite));
  }
  return html.Add("</p>");
}

Html StillChart(const Chart& chart, const Axes& axes) {
  StillPlot plot{axes};
  if (axes.y_unit == Unit::kBytes) plot.y.Cover(0);
  std::vector<LegendEntry> legend;
  for (const Curve& curve : chart.curves) {
    for (const CurvePoint& point : curve.points) {
      plot.x.Cover(point.x);
      plot.y.Cover(point.y);
    }
    if (!curve.name.empty()) legend.push_back({CurveLook(curve.colour), curve.name});
  }
  Html html(
      "{}<div class='chart'>{}<svg viewBox='0 0 100 100' preserveAspectRatio='none' role='img' "
      "aria-label='values by {}'>",
      ChartCaption(chart, axes), plot.Grid(), axes.x_name);
  for (const Curve& curve : chart.curves) html += plot.Line(curve);
  return html.Add("</svg><span class='axis'>{}</span></div>{}", axes.x_name, LegendHtml(legend));
}

// Steps are stored as gaps, and values with the digits that the command prints, to compress well.
std::string CurveJson(const Curve& curve, Unit unit) {
  std::string gaps;
  std::string values;
  double last = 0;
  for (const auto& [x, y] : curve.points) {
    const std::string_view comma = gaps.empty() ? "" : ",";
    fmt::format_to(std::back_inserter(gaps), "{}{:.0f}", comma, x - std::exchange(last, x));
    values += comma;
    if (!std::isfinite(y)) {
      values += std::isnan(y) ? "\"NaN\"" : y > 0 ? "\"Infinity\"" : "\"-Infinity\"";
    } else {
      fmt::format_to(std::back_inserter(values), "{:.{}g}", y, unit == Unit::kBytes ? 17 : 6);
    }
  }
  return fmt::format(R"({{"name":{},"run":{},"look":"{}","gaps":[{}],"values":[{}]}})",
                     ToJson(Value(Legible(curve.name))), curve.colour, CurveLook(curve.colour),
                     gaps, values);
}

Html ScriptedChart(const Chart& chart, const Axes& axes) {
  std::vector<std::string> curves;
  curves.reserve(chart.curves.size());
  for (const Curve& curve : chart.curves) curves.push_back(CurveJson(curve, axes.y_unit));
  return Html(
      "<div class='tools'>{}<label><input class='log' type='checkbox'> Log scale</label>{}</div>"
      "<div class='chart' data-along='{}'{} data-packed='{}'{}>"
      "<svg viewBox='0 0 100 100' preserveAspectRatio='none' aria-hidden='true'></svg></div>",
      ChartCaption(chart, axes), ZoomButtons(), axes.x_name,
      axes.y_unit == Unit::kBytes ? Html(" data-bytes") : Html(),
      Html::Base64(Gzipped("[" + Join(curves, ",") + "]")), Focusable(chart.title));
}

Html RunSwitches(const std::vector<Chart>& charts) {
  std::map<size_t, std::string_view> runs;
  for (const Chart& chart : charts) {
    for (const Curve& curve : chart.curves) {
      if (!curve.name.empty()) runs.emplace(curve.colour, curve.name);
    }
  }
  if (runs.empty()) return {};
  Html html(
      "<div class='tools key runs' role='group' aria-label='Runs'><button value='all'>All</button>"
      "<button value='none'>None</button>");
  for (const auto& [colour, name] : runs) {
    html.Add("<label><input type='checkbox' value='{}' checked><i class='{}'></i>{}</label>",
             colour, CurveLook(colour), name);
  }
  return html.Add("</div>");
}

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

Html ChartsHtml(const std::vector<Chart>& charts, const Axes& axes, Form form) {
  const bool is_full = form == Form::kFull;
  Html html("<div class='charts'>{}<div class='gallery'>", is_full ? RunSwitches(charts) : Html());
  for (const Chart& chart : charts) {
    html.Add("<figure>{}</figure>\n",
             is_full ? ScriptedChart(chart, axes) : StillChart(chart, axes));
  }
  html.Add("</div>");
  if (is_full) {
    html.Add(
        "<p class='hint'>{} <kbd>H</kbd> and <kbd>L</kbd> go to the highest and the lowest point "
        "in "
        "view.</p><noscript>The charts need JavaScript.</noscript>",
        ZoomHint());
  }
  return html.Add("</div>");
}

}  // namespace tfdig::report
