// Places the boxes of a directed graph in layers, from the top down.
#pragma once

#include <cstddef>
#include <vector>

namespace tfdig::report {

// Between different boxes. Links may form cycles.
struct Link {
  size_t from;
  size_t to;

  auto operator<=>(const Link&) const = default;
};

// A centre, in pixels.
struct Spot {
  double x = 0;
  double y = 0;
};

struct GraphLayout {
  static constexpr double kBoxHeight = 40;

  std::vector<Spot> boxes;
  // For each link, a spot in every layer from its start to its end. Those between avoid the boxes.
  std::vector<std::vector<Spot>> routes;
  double width = 0;
  double height = 0;
};

// It takes time quadratic in the number of boxes.
GraphLayout LayOutGraph(const std::vector<double>& widths, const std::vector<Link>& links);

}  // namespace tfdig::report
