// The compression of the pieces of a chunk.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/dataset.h"

namespace tfdig::riegeli {

// A codec is named by the first byte of a chunk's data.
char CodecByte(dataset::ChunkCodec codec);
// "none", "zstd", "brotli", "snappy" or "unknown"
std::string_view CodecName(char codec);

// Throws damage.
void AppendExpanded(std::string& out, char codec, std::string_view piece);
// Not for Brotli, which is only read.
void AppendPacked(std::string& out, char codec, std::string_view data);

}  // namespace tfdig::riegeli
