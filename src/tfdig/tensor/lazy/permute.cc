#include "tfdig/tensor/lazy/permute.h"

#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "tfdig/base/parallel.h"

namespace tfdig {
namespace {

constexpr uint64_t kTileSide = 64;
constexpr uint64_t kBytesPerTask = uint64_t{256} << 10;

// The source is read along `columns`, and the target written along `rows`.
struct Tile {
  StridedAxis rows;
  StridedAxis columns;
  const char* from;
  char* to;
};

// A `kWidth` of 0 stands for any other width.
template <size_t kWidth>
void CopyOneByOne(const Tile& tile, size_t width) {
  for (uint64_t column = 0; column < tile.columns.size; ++column) {
    const char* from = tile.from + column * tile.columns.from_stride;
    char* to = tile.to + column * tile.columns.to_stride;
    for (uint64_t row = 0; row < tile.rows.size; ++row) {
      std::memcpy(to + row * tile.rows.to_stride, from + row * tile.rows.from_stride,
                  kWidth != 0 ? kWidth : width);
    }
  }
}

#ifdef __SSE2__
// NOLINTBEGIN(portability-simd-intrinsics): the other branch is the portable form
template <size_t kWidth>
void Interleave(__m128i a, __m128i b, __m128i* out) {
  if constexpr (kWidth == 1) {
    out[0] = _mm_unpacklo_epi8(a, b);
    out[1] = _mm_unpackhi_epi8(a, b);
  } else if constexpr (kWidth == 2) {
    out[0] = _mm_unpacklo_epi16(a, b);
    out[1] = _mm_unpackhi_epi16(a, b);
  } else if constexpr (kWidth == 4) {
    out[0] = _mm_unpacklo_epi32(a, b);
    out[1] = _mm_unpackhi_epi32(a, b);
  } else {
    out[0] = _mm_unpacklo_epi64(a, b);
    out[1] = _mm_unpackhi_epi64(a, b);
  }
}

// Transposes a square whose rows are 16 bytes long, by log2(side) perfect shuffles.
template <size_t kWidth>
void TransposeSquare(const char* from, uint64_t from_stride, char* to, uint64_t to_stride) {
  constexpr size_t kSide = 16 / kWidth;
  __m128i rows[kSide];
#pragma GCC unroll 16
  for (size_t i = 0; i < kSide; ++i)
    rows[i] = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i * from_stride));
#pragma GCC unroll 4
  for (size_t round = 1; round < kSide; round *= 2) {
    __m128i mixed[kSide];
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide / 2; ++i)
      Interleave<kWidth>(rows[i], rows[i + kSide / 2], mixed + 2 * i);
#pragma GCC unroll 16
    for (size_t i = 0; i < kSide; ++i) rows[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kSide; ++i)
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i * to_stride), rows[i]);
}
// NOLINTEND(portability-simd-intrinsics)
#else
template <size_t kWidth>
void TransposeSquare(const char* from, uint64_t from_stride, char* to, uint64_t to_stride) {
  constexpr size_t kSide = 16 / kWidth;
  CopyOneByOne<kWidth>({{kSide, from_stride, kWidth}, {kSide, kWidth, to_stride}, from, to}, 0);
}
#endif

// Rows that lie a power of two apart compete for the same few lines of the cache. So the tile is
// turned into a small dense buffer, and each line on either side is touched just once.
template <size_t kWidth>
void TransposeTile(const Tile& tile, size_t /*width*/) {
  constexpr uint64_t kSide = 16 / kWidth;
  constexpr uint64_t kPitch = kTileSide * kWidth;
  const uint64_t rows = tile.rows.size / kSide * kSide;
  const uint64_t columns = tile.columns.size / kSide * kSide;
  const uint64_t stride = tile.rows.from_stride;
  if (rows == 0 || columns == 0) return CopyOneByOne<kWidth>(tile, kWidth);
  alignas(64) char turned[kTileSide * kPitch];
  for (uint64_t row = 0; row < rows; row += kSide) {
    for (uint64_t column = 0; column < columns; column += kSide) {
      TransposeSquare<kWidth>(tile.from + row * stride + column * kWidth, stride,
                              turned + column * kPitch + row * kWidth, kPitch);
    }
  }
  for (uint64_t column = 0; column < columns; ++column) {
    char* to = tile.to + column * tile.columns.to_stride;
    const char* from = turned + column * kPitch;
    for (uint64_t at = 0; at < rows * kWidth; at += 16) std::memcpy(to + at, from + at, 16);
  }
  if (rows < tile.rows.size) {
    Tile below{tile.rows, tile.columns, tile.from + rows * stride, tile.to + rows * kWidth};
    below.rows.size -= rows;
    below.columns.size = columns;
    CopyOneByOne<kWidth>(below, kWidth);
  }
  if (columns < tile.columns.size) {
    Tile beside{tile.rows, tile.columns, tile.from + columns * kWidth,
                tile.to + columns * tile.columns.to_stride};
    beside.columns.size -= columns;
    CopyOneByOne<kWidth>(beside, kWidth);
  }
}

using TileCopier = void (*)(const Tile& tile, size_t width);

TileCopier CopierFor(size_t width, bool is_dense) {
  if (width == 1) return is_dense ? TransposeTile<1> : CopyOneByOne<1>;
  if (width == 2) return is_dense ? TransposeTile<2> : CopyOneByOne<2>;
  if (width == 4) return is_dense ? TransposeTile<4> : CopyOneByOne<4>;
  if (width == 8) return is_dense ? TransposeTile<8> : CopyOneByOne<8>;
  return width == 16 ? CopyOneByOne<16> : CopyOneByOne<0>;
}

// Drops axes of one element, and joins neighbours that stay neighbours.
std::vector<StridedAxis> Simplified(const std::vector<StridedAxis>& axes) {
  std::vector<StridedAxis> few;
  for (const StridedAxis& axis : axes) {
    if (axis.size == 1) continue;
    if (!few.empty() && few.back().from_stride == axis.size * axis.from_stride &&
        few.back().to_stride == axis.size * axis.to_stride) {
      few.back() = {few.back().size * axis.size, axis.from_stride, axis.to_stride};
    } else {
      few.push_back(axis);
    }
  }
  return few;
}

// Removes the axis with the shortest such stride.
StridedAxis TakeInnermost(std::vector<StridedAxis>& axes, uint64_t StridedAxis::*stride) {
  if (axes.empty()) return {};
  const auto found = std::ranges::min_element(axes, {}, stride);
  const StridedAxis axis = *found;
  axes.erase(found);
  return axis;
}

}  // namespace

void CopyStrided(const std::vector<StridedAxis>& axes, size_t width, const char* from, char* to) {
  std::vector<StridedAxis> outer = Simplified(axes);
  // A run that stays together moves as one wide element.
  if (!outer.empty() && outer.back().from_stride == width && outer.back().to_stride == width) {
    width *= outer.back().size;
    outer.pop_back();
  }
  const StridedAxis columns = TakeInnermost(outer, &StridedAxis::from_stride);
  const StridedAxis rows = TakeInnermost(outer, &StridedAxis::to_stride);
  const TileCopier copy = CopierFor(width, columns.from_stride == width && rows.to_stride == width);

  const uint64_t across = (columns.size + kTileSide - 1) / kTileSide;
  const uint64_t down = (rows.size + kTileSide - 1) / kTileSide;
  uint64_t tiles = across * down;
  for (const StridedAxis& axis : outer) tiles *= axis.size;
  const auto copy_tile = [&](uint64_t number) {
    const uint64_t column = number % across * kTileSide;
    const uint64_t row = number / across % down * kTileSide;
    Tile tile{rows, columns, from + row * rows.from_stride + column * columns.from_stride,
              to + row * rows.to_stride + column * columns.to_stride};
    tile.rows.size = std::min(kTileSide, rows.size - row);
    tile.columns.size = std::min(kTileSide, columns.size - column);
    number /= across * down;
    for (auto axis = outer.rbegin(); axis != outer.rend(); number /= axis++->size) {
      tile.from += number % axis->size * axis->from_stride;
      tile.to += number % axis->size * axis->to_stride;
    }
    copy(tile, width);
  };
  const uint64_t tile_bytes =
      std::min(kTileSide, rows.size) * std::min(kTileSide, columns.size) * width;
  const uint64_t per_task = std::max<uint64_t>(1, kBytesPerTask / tile_bytes);
  ParallelFor((tiles + per_task - 1) / per_task, [&](size_t task) {
    for (uint64_t i = task * per_task; i < std::min(tiles, (task + 1) * per_task); ++i)
      copy_tile(i);
  });
}

}  // namespace tfdig
