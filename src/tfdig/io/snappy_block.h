// Expanding one raw snappy block.
//
// The library compresses. Its decoder calls memmove for every element, which takes half as long
// again, and it gives nothing of a block that was cut.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tfdig/base/bytes.h"

namespace tfdig {

// What the block says that it expands to. Nothing if that is malformed, or more than any block of
// its size could give.
std::optional<size_t> SnappySize(std::string_view block);

// False unless the block is sound, and fills `out` exactly.
bool UnsnappyInto(std::string_view block, std::span<char> out);
// The size that it claims is checked before anything is allocated.
Bytes Unsnappy(std::string_view block);
// What a block that may be cut or corrupt starts with, up to `most` bytes.
std::string UnsnappyStart(std::string_view block, size_t most);

std::string Snappy(std::string_view data);

}  // namespace tfdig
