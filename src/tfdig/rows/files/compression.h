// The compression around a whole file of rows, which is recorded nowhere.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/dataset.h"
#include "tfdig/io/codec.h"

namespace tfdig::dataset {

// "none", "gzip", "zlib" or "snappy"
std::string_view CompressionName(Compression compression);
// Throws a usage error for any other word.
Compression ParseCompression(std::string_view name);

enum class Framing {
  kRecords,       // TFRecord
  kFrames,        // a length and a SnapshotRecord
  kSnappyFrames,  // a length and a SnapshotTensorMetadata, then a length and a snappy block
};

constexpr size_t kFrameHeaderSize = 8;
// How much of a file Identify needs.
constexpr size_t kHeadBytes = 16 * kKiB;

struct Identity {
  Compression compression = Compression::kNone;
  std::optional<Framing> framing;  // nothing if the start is damaged, empty or of another format
  std::string start;               // some of the uncompressed stream
};
Identity Identify(std::string_view head);

// How `bytes` would be framed, if they start like an element of snapshot version 1.
std::optional<Framing> FrameAt(std::string_view bytes);
// The first offset that holds a record's header, or npos.
size_t FindRecordHeader(std::string_view bytes);

// Pieces are of about `piece_size`, where the codec allows. Snappy blocks expand on every core. If
// the content `has_checksums`, a bad block becomes zeros so that reading can go on, and its damage
// is thrown at the end.
StreamPtr Decompress(StreamPtr stream, Compression compression, size_t piece_size,
                     bool has_checksums);
// Writes to `out`, which must outlive the result.
std::unique_ptr<Compressor> Compress(Sink& out, Compression compression);

}  // namespace tfdig::dataset
