// Geometry for moving elements between tensors that are cut in different ways.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tfdig/tensor/shape.h"

namespace tfdig {

// Where `position` comes in the C order of `region`, which holds it.
uint64_t FlatIndex(const Region& region, const Shape& position);
// How many elements of `region` lie from the first of `box` to its last, both included.
uint64_t SpanOf(const Region& box, const Region& region);

// Covers `count` elements of `region`, from its element `first`, with a few boxes in C order. Each
// is contiguous in `region`; `before` is how many elements the earlier ones hold.
void ForEachBox(const Region& region, uint64_t first, uint64_t count,
                const std::function<void(const Region& box, uint64_t before)>& visit);

// Rows of `length` elements that are contiguous on both sides, evenly spaced on each.
struct Runs {
  uint64_t from, from_stride;
  uint64_t to, to_stride;
  uint64_t length;
  uint64_t count;
};

// Says in C order how `box`, which is not empty and lies in both, maps from `source` to `target`.
void ForEachRuns(const Region& box, const Region& source, const Region& target,
                 const std::function<void(const Runs&)>& visit);
// Copies them, with `from` and `to` pointing at the first.
void CopyRuns(const Runs& runs, size_t width, const char* from, char* to);

// Throws a usage error unless `part` lies within `shape`.
void CheckPart(const Region& part, const Shape& shape);
// Throws damage unless `pieces` cover every element of `region` exactly once.
void CheckTiling(const std::vector<Region>& pieces, const Region& region);

}  // namespace tfdig
