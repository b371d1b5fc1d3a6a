// The checksum of Riegeli files.
#pragma once

#include <cstdint>
#include <string_view>

namespace tfdig::riegeli {

// 64-bit HighwayHash, with Riegeli's key.
uint64_t Hash(std::string_view data);
// What that does on a processor without AVX2.
uint64_t PortableHash(std::string_view data);

}  // namespace tfdig::riegeli
