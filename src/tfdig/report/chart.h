// Line charts.
#pragma once

#include <string>
#include <vector>

#include "tfdig/report/html.h"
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

// A value that is not finite breaks its line, and is marked.
Html ChartHtml(const std::vector<Curve>& curves, const Axes& axes);

}  // namespace tfdig::report
