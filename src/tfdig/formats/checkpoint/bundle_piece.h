// The stored bytes of one V2 entry, and their checksum.
#pragma once

#include <atomic>

#include "tfdig/tensor/pieced_store.h"

namespace tfdig::checkpoint {

// How a failed checksum is worded, which is also how `verify` counts them.
constexpr std::string_view kBadDataChecksum = "fail their checksum";

struct BundlePiece {
  SourcePtr file;
  uint64_t offset;
  uint64_t size;
  uint32_t masked_crc;
  const DType& dtype;
  uint64_t elements;
  bool big_endian;
  std::atomic<bool>& verified;  // shared by its readers, so that it is summed only once
};

PieceReaderPtr OpenBundlePiece(BundlePiece piece);

// Adds the length of a string to a checksum, in the width and order that the format sums it.
uint32_t SumStringLength(uint64_t length, bool big_endian, uint32_t crc);

}  // namespace tfdig::checkpoint
