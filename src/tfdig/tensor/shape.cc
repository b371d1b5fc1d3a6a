#include "tfdig/tensor/shape.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"

namespace tfdig {

uint64_t ElementCount(const Shape& shape) {
  if (std::any_of(shape.begin(), shape.end(), [](int64_t size) { return size < 0; })) {
    throw Damaged(
        {.cause = fmt::format("the shape {} has a negative dimension", ShapeText(shape))});
  }
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return 0;
  uint64_t count = 1;
  for (const int64_t size : shape) count = CheckedMultiply(count, size);
  return count;
}

std::string ShapeText(const Shape& shape) {
  std::string text = "[";
  for (const int64_t size : shape) text += (text.size() > 1 ? ", " : "") + std::to_string(size);
  return text + "]";
}

bool Region::FitsIn(const Shape& full) const {
  if (offset.size() != full.size() || shape.size() != full.size()) return false;
  for (size_t axis = 0; axis < full.size(); ++axis) {
    if (offset[axis] < 0 || shape[axis] < 0 || full[axis] < 0) return false;
    if (!Within(offset[axis], shape[axis], full[axis])) return false;
  }
  return true;
}

std::optional<Region> Region::Intersect(const Region& other) const {
  const auto start = [&](size_t axis) { return std::max(offset[axis], other.offset[axis]); };
  const auto stop = [&](size_t axis) {
    return std::min(offset[axis] + shape[axis], other.offset[axis] + other.shape[axis]);
  };
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (start(axis) >= stop(axis)) return std::nullopt;
  }
  Region common = *this;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    common.offset[axis] = start(axis);
    common.shape[axis] = stop(axis) - start(axis);
  }
  return common;
}

std::string Region::ToString() const {
  std::vector<std::string> ranges;
  ranges.reserve(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    ranges.push_back(fmt::format("{}:{}", offset[axis], offset[axis] + shape[axis]));
  }
  return Join(ranges, ",");
}

Region ParseRegion(std::string_view text, const Shape& shape) {
  Region region = Region::Whole(shape);
  std::string_view inner = Trim(text);
  if (inner.starts_with('[') && inner.ends_with(']')) inner = inner.substr(1, inner.size() - 2);
  const std::vector<std::string_view> ranges = Split(inner, ',');
  if (ranges.size() > shape.size()) {
    throw Usage(
        fmt::format("--slice '{}' has more axes than the shape {}", text, ShapeText(shape)));
  }
  for (size_t axis = 0; axis < ranges.size(); ++axis) {
    const std::vector<std::string_view> ends = Split(ranges[axis], ':');
    const auto end_or = [](std::string_view end, int64_t fallback) {
      return Trim(end).empty() ? fallback : ParseInt(Trim(end));
    };
    const std::optional<int64_t> start = end_or(ends.front(), 0);
    const std::optional<int64_t> stop = end_or(ends.back(), shape[axis]);
    if (ends.size() != 2 || !start || !stop) {
      throw Usage(fmt::format("--slice '{}' is malformed", text),
                  "give start:stop for each axis, as in '2:5,:'");
    }
    if (*start < 0 || *start > *stop || *stop > shape[axis]) {
      throw Usage(fmt::format("--slice '{}' is out of range on axis {} of the shape {}", text, axis,
                              ShapeText(shape)));
    }
    region.offset[axis] = *start;
    region.shape[axis] = *stop - *start;
  }
  return region;
}

Shape Unflatten(uint64_t flat, const Shape& shape) {
  Shape position(shape.size());
  for (size_t axis = shape.size(); axis-- > 0 && shape[axis] > 0;) {
    position[axis] = flat % shape[axis];
    flat /= shape[axis];
  }
  return position;
}

}  // namespace tfdig
