// Line charts.
#pragma once

#include <string>
#include <vector>

#include "tfdig/report/section.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::report {

struct CurvePoint {
  double x;
  double y;
};

struct Curve {
  std::string name;
  size_t colour = 0;
  std::vector<CurvePoint> points;
};

// Leaves at most `most` points, which is 8 or more. Of each stretch it keeps the lowest, the
// highest and one that is not finite, so that no spike is lost, and it keeps both ends. False if
// all stay.
bool Thin(std::vector<CurvePoint>& points, size_t most);

struct Axes {
  std::string x_name;
  Unit y_unit = Unit::kPlain;  // bytes count from 0
};

struct Chart {
  std::string title;
  std::vector<Curve> curves;  // those of one colour are one run, in every chart
  uint64_t not_finite = 0;    // counted before any thinning
};

// So many curves differ in colour or dashes.
constexpr size_t kCurveLooks = 4 * kColours;

// The full form is data for page/chart.js, and the compact form a still picture. A value that is
// not finite breaks its line, and is marked.
Html ChartsHtml(const std::vector<Chart>& charts, const Axes& axes, Form form);

}  // namespace tfdig::report
