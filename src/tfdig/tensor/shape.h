// Shapes, and boxes within them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig {

// -1 is an unknown dimension.
using Shape = std::vector<int64_t>;

// Throws damage for a negative dimension or a product beyond int64.
uint64_t ElementCount(const Shape& shape);
// "[2, 3]"
std::string ShapeText(const Shape& shape);

struct Region {
  Shape offset;
  Shape shape;

  static Region Whole(const Shape& shape) { return {Shape(shape.size(), 0), shape}; }

  bool FitsIn(const Shape& full) const;
  // Nothing if they share no element. The ranks must be equal.
  std::optional<Region> Intersect(const Region& other) const;
  // "2:5,0:4"
  std::string ToString() const;
  bool operator==(const Region&) const = default;
};

// Reads "2:5,:" as --slice does, and throws a usage error for what lies outside `shape`.
Region ParseRegion(std::string_view text, const Shape& shape);

// The position of element `flat`, counted in C order.
Shape Unflatten(uint64_t flat, const Shape& shape);

}  // namespace tfdig
