// Bytes by scope, as areas.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tfdig/report/details.h"
#include "tfdig/report/section.h"

namespace tfdig::report {

struct Rect {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
};

// Tiles `whole` with rectangles that are nearly square. The weights are positive, largest first.
std::vector<Rect> Squarify(std::span<const double> weights, Rect whole);

struct Weight {
  std::string name;
  std::string type;
  uint64_t bytes = 0;
  Detail alias;  // another name, if it has one
};

void DrawTreemap(std::string_view title, const std::vector<Weight>& weights, Section& section);

}  // namespace tfdig::report
