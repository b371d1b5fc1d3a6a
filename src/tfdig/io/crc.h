// CRC-32C, which checkpoints and TFRecord use.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace tfdig {

// `crc` is that of the bytes before `data`.
uint32_t Crc32c(std::string_view data, uint32_t crc = 0);
// The CRC of two runs of bytes joined, so that threads can sum them apart.
uint32_t CombineCrc32c(uint32_t first, uint32_t second, uint64_t second_size);

// The form in which files store a CRC.
constexpr uint32_t MaskCrc(uint32_t crc) { return std::rotr(crc, 15) + 0xa282ead8U; }

}  // namespace tfdig
