// Arithmetic and limits for sizes that come from a file.
#pragma once

#include <cstdint>
#include <string_view>

#include "tfdig/error.h"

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

// The most memory that one record, block, message or constant may take on a file's word alone, as
// when it is decompressed or expanded. It holds for the whole process; --max-item-size sets it.
constexpr uint64_t kDefaultMaxItemSize = 512 * kMiB;
uint64_t MaxItemSize();
void SetMaxItemSize(uint64_t bytes);
// Throws kUnsupported, naming the flag, if `bytes` is past that limit. `what` is such as "a
// record".
void CheckItemSize(uint64_t bytes, std::string_view what);

// The largest header or index that is parsed as one piece of text; --max-header-size sets it. The
// default is that of the safetensors library.
constexpr uint64_t kDefaultMaxHeaderSize = 100'000'000;
uint64_t MaxHeaderSize();
void SetMaxHeaderSize(uint64_t bytes);
void CheckHeaderSize(uint64_t bytes);

// The deepest nesting of messages, structures and calls that is followed; --max-nesting sets it.
// The default is protobuf's, and the highest is what the stack of any thread can hold.
constexpr int kDefaultMaxNesting = 100;
constexpr int kHighestMaxNesting = 1000;
int MaxNesting();
void SetMaxNesting(int depth);
// The cause and the way out. `what` is such as "messages".
Problem NestedTooDeeply(std::string_view what);

}  // namespace tfdig
