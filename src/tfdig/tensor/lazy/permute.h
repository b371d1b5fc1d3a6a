// Copying elements while their axes change places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tfdig {

// One axis of a box, with the distance in bytes between its elements on each side.
struct StridedAxis {
  uint64_t size = 1;
  uint64_t from_stride = 0;
  uint64_t to_stride = 0;
};

// Copies a box of elements of `width` bytes, on every core. The axes are in the source's order, and
// none is empty.
void CopyStrided(const std::vector<StridedAxis>& axes, size_t width, const char* from, char* to);

}  // namespace tfdig
