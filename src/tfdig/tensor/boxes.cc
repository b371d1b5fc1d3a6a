#include "tfdig/tensor/boxes.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

template <size_t kBytes>
void CopyShortRuns(const Runs& runs, size_t width, const char* from, char* to) {
  for (uint64_t i = 0; i < runs.count; ++i) {
    std::memcpy(to + i * runs.to_stride * width, from + i * runs.from_stride * width, kBytes);
  }
}

uint64_t StrideOf(const Shape& shape, size_t axis) {
  uint64_t stride = 1;
  for (size_t later = axis + 1; later < shape.size(); ++later) stride *= shape[later];
  return stride;
}

// Sweeping along the axis with the most cuts compares the fewest pairs.
size_t MostCutAxis(const std::vector<Region>& pieces) {
  size_t best = 0;
  size_t most = 0;
  for (size_t axis = 0; axis < pieces.front().shape.size(); ++axis) {
    std::set<int64_t> starts;
    for (const Region& piece : pieces) starts.insert(piece.offset[axis]);
    if (starts.size() > most) best = axis;
    most = std::max(most, starts.size());
  }
  return best;
}

void CheckNoOverlap(std::vector<Region>& pieces) {
  if (pieces.size() < 2) return;
  if (pieces.front().shape.empty()) throw Damaged({.cause = "a scalar is stored twice"});
  const size_t axis = MostCutAxis(pieces);
  std::sort(pieces.begin(), pieces.end(),
            [axis](const Region& a, const Region& b) { return a.offset[axis] < b.offset[axis]; });
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    const int64_t stop = piece->offset[axis] + piece->shape[axis];
    for (auto later = piece + 1; later != pieces.end() && later->offset[axis] < stop; ++later) {
      if (const std::optional<Region> common = piece->Intersect(*later)) {
        throw Damaged({.cause = fmt::format("its slices overlap at [{}]", common->ToString())});
      }
    }
  }
}

}  // namespace

uint64_t FlatIndex(const Region& region, const Shape& position) {
  uint64_t flat = 0;
  for (size_t axis = 0; axis < position.size(); ++axis)
    flat = flat * region.shape[axis] + (position[axis] - region.offset[axis]);
  return flat;
}

uint64_t SpanOf(const Region& box, const Region& region) {
  uint64_t last = 0;
  for (size_t axis = 0; axis < box.shape.size(); ++axis)
    last = last * region.shape[axis] + box.shape[axis] - 1;
  return last + 1;
}

void ForEachBox(const Region& region, uint64_t first, uint64_t count,
                const std::function<void(const Region& box, uint64_t before)>& visit) {
  if (region.shape.empty() && count > 0) return visit(region, 0);
  for (uint64_t done = 0; done < count;) {
    Region box{Unflatten(first + done, region.shape), Shape(region.shape.size(), 1)};
    // Take whole axes from the last one back, for as long as they start at 0 and fit.
    size_t axis = region.shape.size() - 1;
    uint64_t row = 1;
    for (; axis > 0 && box.offset[axis] == 0 && row * region.shape[axis] <= count - done; --axis) {
      box.shape[axis] = region.shape[axis];
      row *= region.shape[axis];
    }
    box.shape[axis] =
        std::min<uint64_t>(region.shape[axis] - box.offset[axis], (count - done) / row);
    for (size_t i = 0; i < box.offset.size(); ++i) box.offset[i] += region.offset[i];
    visit(box, done);
    done += row * box.shape[axis];
  }
}

void ForEachRuns(const Region& box, const Region& source, const Region& target,
                 const std::function<void(const Runs&)>& visit) {
  // Axes from `inner` on merge into one run.
  size_t inner = box.shape.size();
  Runs runs{.length = 1, .count = 1};
  for (bool whole = true; whole && inner > 0;) {
    runs.length *= box.shape[--inner];
    whole = box.shape[inner] == source.shape[inner] && box.shape[inner] == target.shape[inner];
  }
  if (inner > 0) {
    runs.count = box.shape[--inner];
    runs.from_stride = StrideOf(source.shape, inner);
    runs.to_stride = StrideOf(target.shape, inner);
  }
  for (Shape position = box.offset;;) {
    runs.from = FlatIndex(source, position);
    runs.to = FlatIndex(target, position);
    visit(runs);
    size_t axis = inner;
    for (; axis > 0 && ++position[axis - 1] == box.offset[axis - 1] + box.shape[axis - 1]; --axis) {
      position[axis - 1] = box.offset[axis - 1];
    }
    if (axis == 0) return;
  }
}

void CopyRuns(const Runs& runs, size_t width, const char* from, char* to) {
  const size_t bytes = runs.length * width;
  if (bytes == 2) return CopyShortRuns<2>(runs, width, from, to);
  if (bytes == 4) return CopyShortRuns<4>(runs, width, from, to);
  if (bytes == 8) return CopyShortRuns<8>(runs, width, from, to);
  for (uint64_t i = 0; i < runs.count; ++i) {
    std::memcpy(to + i * runs.to_stride * width, from + i * runs.from_stride * width, bytes);
  }
}

void CheckPart(const Region& part, const Shape& shape) {
  if (part.FitsIn(shape)) return;
  throw Usage(fmt::format("a part of shape {} at {} lies outside the shape {}",
                          ShapeText(part.shape), ShapeText(part.offset), ShapeText(shape)));
}

void CheckTiling(const std::vector<Region>& pieces, const Region& region) {
  std::vector<Region> inside;
  for (const Region& piece : pieces) {
    if (std::optional<Region> common = piece.Intersect(region))
      inside.push_back(std::move(*common));
  }
  CheckNoOverlap(inside);
  const uint64_t wanted = ElementCount(region.shape);
  uint64_t covered = 0;
  for (const Region& piece : inside) covered += ElementCount(piece.shape);
  if (covered == wanted) return;
  throw Damaged(
      {.cause = fmt::format("its slices leave a gap: they hold {} of the {} in [{}]",
                            WithCommas(covered), Counted(wanted, "element"), region.ToString())});
}

}  // namespace tfdig
