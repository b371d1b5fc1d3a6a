// Arithmetic and limits for sizes that come from a file.
#pragma once

#include <cstdint>
#include <string_view>

#include "tfdig/error.h"
#include "tfdig/limits.h"

namespace tfdig {

constexpr uint64_t kKiB = uint64_t{1} << 10;
constexpr uint64_t kMiB = uint64_t{1} << 20;
constexpr uint64_t kGiB = uint64_t{1} << 30;

// These throw damage if the result is beyond int64, so that it is safe with either sign.
uint64_t CheckedAdd(uint64_t a, uint64_t b);
uint64_t CheckedMultiply(uint64_t a, uint64_t b);

// Whether `n` bytes at `offset` lie within `size`.
constexpr bool Within(uint64_t offset, uint64_t n, uint64_t size) {
  return offset <= size && n <= size - offset;
}

// Throws kUnsupported, naming the flag, if `bytes` is past MaxItemSize. `what` is such as "a
// record".
void CheckItemSize(uint64_t bytes, std::string_view what);

void CheckHeaderSize(uint64_t bytes);

// The cause and the way out. `what` is such as "messages".
Problem NestedTooDeeply(std::string_view what);

}  // namespace tfdig
