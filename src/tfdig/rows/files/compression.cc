#include "tfdig/rows/files/compression.h"

#include <snappy.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/inflate.h"
#include "tfdig/io/record.h"
#include "tfdig/io/snappy_block.h"
#include "tfdig/proto/wire.h"

namespace tfdig::dataset {
namespace {

constexpr std::array<std::string_view, 4> kCompressionNames = {"none", "gzip", "zlib", "snappy"};
constexpr size_t kBlockHeaderSize = 4;
// TensorFlow's reader has room for 256 KiB of a block, both before and after it expands.
constexpr size_t kWrittenBlockSize = 128 * kKiB;

uint32_t LoadBlockSize(const char* at) { return __builtin_bswap32(Load<uint32_t>(at)); }

// Nothing if `head` is not snappy blocks.
std::optional<std::string> SnappyBlocksStart(std::string_view head, size_t most) {
  constexpr std::string_view kEmptyBlock("\0\0\0\1\0", 5);
  std::optional<std::string> start;
  while (head.size() > kBlockHeaderSize && (!start || start->size() < most)) {
    const std::string_view block = head.substr(kBlockHeaderSize, LoadBlockSize(head.data()));
    const std::string more = UnsnappyStart(block, most);
    if (more.empty() && !head.starts_with(kEmptyBlock)) break;
    start = start.value_or("") + more;
    head.remove_prefix(kBlockHeaderSize + block.size());
  }
  return start;
}

bool StartsLikeZlib(std::string_view head) {
  return head.size() >= 2 && (head[0] & 0x8f) == 8 &&
         __builtin_bswap16(Load<uint16_t>(head.data())) % 31 == 0;
}

std::optional<Framing> FramingAt(std::string_view bytes) {
  return RecordLength(bytes) ? Framing::kRecords : FrameAt(bytes);
}

class SnappyBlockStream final : public Stream {
 public:
  SnappyBlockStream(StreamPtr stream, size_t piece_size, bool has_checksums)
      : reader_(std::move(stream)), piece_size_(piece_size), has_checksums_(has_checksums) {}

  Bytes Next() override {
    while (!ended_) {
      std::vector<Block> blocks;
      size_t size = 0;
      while (size < piece_size_ && blocks.size() < kMostBlocks && TakeBlock(size, blocks)) {
        size += blocks.back().size;
      }
      if (Bytes piece = Expand(blocks, size); !piece.empty()) return piece;
    }
    if (!tail_.empty()) return Bytes::Own(std::exchange(tail_, {}));
    if (!fault_.empty()) throw Damaged({.cause = std::exchange(fault_, {})});
    return {};
  }

 private:
  static constexpr size_t kMostBlocks = 1024;

  struct Block {
    Bytes compressed;
    uint64_t file_offset;
    size_t start;  // in the piece
    size_t size;
    bool is_sound = true;
  };

  void NoteBadBlock(uint64_t offset) {
    if (fault_.empty()) fault_ = fmt::format("the snappy block at byte {} is corrupt", offset);
  }

  bool TakeBlock(size_t start, std::vector<Block>& blocks) {
    const uint64_t offset = reader_.offset();
    const Bytes header = reader_.Take(kBlockHeaderSize);
    ended_ = true;
    if (header.empty()) return false;
    const bool has_header = header.size() == kBlockHeaderSize;
    const uint64_t stored = has_header ? LoadBlockSize(header.data()) : 0;
    const std::string_view digits = reader_.Peek(std::min<uint64_t>(stored, 5));
    size_t size = 0;
    const bool has_size = snappy::GetUncompressedLength(digits.data(), digits.size(), &size);
    if (has_size ? stored > snappy::MaxCompressedLength(size) : digits.size() == 5) {
      NoteBadBlock(offset);
      return false;
    }
    Bytes compressed = reader_.Take(stored);
    if (!has_header || compressed.size() < stored) {
      tail_ = UnsnappyStart(compressed.view, MaxItemSize());
      fault_ = fmt::format("truncated inside the snappy block at byte {}", offset);
      return false;
    }
    if (!SnappySize(compressed.view)) {
      NoteBadBlock(offset);
      return false;
    }
    CheckItemSize(size, "a snappy block");
    blocks.push_back({std::move(compressed), offset, start, size});
    ended_ = false;
    return true;
  }

  Bytes Expand(std::vector<Block>& blocks, size_t size) {
    const Buffer piece(size + 1);
    ParallelFor(blocks.size(), [&](size_t i) {
      Block& block = blocks[i];
      block.is_sound =
          UnsnappyInto(block.compressed.view, {piece.data() + block.start, block.size});
    });
    for (const Block& block : blocks) {
      if (block.is_sound) continue;
      NoteBadBlock(block.file_offset);
      if (!has_checksums_) {
        ended_ = true;
        tail_.clear();
        return piece.First(block.start);
      }
      std::memset(piece.data() + block.start, 0, block.size);
    }
    return piece.First(size);
  }

  StreamReader reader_;
  size_t piece_size_;
  bool has_checksums_;
  bool ended_ = false;
  std::string tail_;  // what a cut block still gives
  std::string fault_;
};

class SnappyBlockWriter final : public Compressor {
 public:
  explicit SnappyBlockWriter(Sink& out) : out_(out) {}

  void Write(std::string_view data) override {
    while (!data.empty()) {
      const std::string_view part = data.substr(0, kWrittenBlockSize - pending_.size());
      pending_ += part;
      data.remove_prefix(part.size());
      if (pending_.size() == kWrittenBlockSize) Finish();
    }
  }

  void Finish() override {
    if (pending_.empty()) return;
    const std::string block = Snappy(pending_);
    std::string header;
    AppendFixed(header, __builtin_bswap32(static_cast<uint32_t>(block.size())));
    out_.Write(header);
    out_.Write(block);
    pending_.clear();
  }

 private:
  Sink& out_;
  std::string pending_;
};

class PlainWriter final : public Compressor {
 public:
  explicit PlainWriter(Sink& out) : out_(out) {}
  void Write(std::string_view data) override { out_.Write(data); }
  void Finish() override {}

 private:
  Sink& out_;
};

DeflateWrapper WrapperOf(Compression compression) {
  return compression == Compression::kGzip ? DeflateWrapper::kGzip : DeflateWrapper::kZlib;
}

}  // namespace

std::string_view CompressionName(Compression compression) {
  return kCompressionNames[static_cast<size_t>(compression)];
}

Compression ParseCompression(std::string_view name) {
  const auto found = std::ranges::find(kCompressionNames, Lower(name));
  if (found != kCompressionNames.end()) return Compression(found - kCompressionNames.begin());
  throw Usage(fmt::format("'{}' is no compression", name), "use none, gzip, zlib or snappy");
}

std::optional<Framing> FrameAt(std::string_view bytes) {
  if (bytes.size() <= kFrameHeaderSize || bytes[kFrameHeaderSize] != BytesTag(1)) return {};
  const auto length = Load<uint64_t>(bytes.data());
  bytes.remove_prefix(kFrameHeaderSize + 1);
  uint64_t item = 0;
  if (length > INT32_MAX || !TakeVarint(bytes, item) || item >= length) return {};
  if (bytes.starts_with(BytesTag(2))) return Framing::kSnappyFrames;
  if (bytes.size() > 2 && bytes[0] == VarintTag(1) && bytes[2] == BytesTag(2)) {
    return Framing::kFrames;
  }
  return {};
}

size_t FindRecordHeader(std::string_view bytes) {
  for (size_t at = 0; at + kRecordHeaderSize <= bytes.size(); ++at) {
    // No record reaches a terabyte, which spares most of the checksums.
    const bool is_likely = Load<uint64_t>(bytes.data() + at) >> 40 == 0;
    if (is_likely && RecordLength(bytes.substr(at))) return at;
  }
  return std::string_view::npos;
}

Identity Identify(std::string_view head) {
  constexpr size_t kStartSize = 256;
  Identity plain{Compression::kNone, FramingAt(head), std::string(head)};
  if (plain.framing) return plain;
  Identity found;
  if (StartsLikeGzip(head)) {
    found = {Compression::kGzip, {}, InflateHead(head, DeflateWrapper::kGzip, kStartSize)};
  } else if (StartsLikeZlib(head)) {
    found = {Compression::kZlib, {}, InflateHead(head, DeflateWrapper::kZlib, kStartSize)};
    // The length of a first record whose header is damaged may start so too, and then has zeros.
    const bool is_length = head.size() >= 8 && Load<uint32_t>(head.data() + 4) == 0;
    if (is_length && !FramingAt(found.start)) return plain;
  } else if (auto start = SnappyBlocksStart(head, kStartSize)) {
    found = {Compression::kSnappy, {}, std::move(*start)};
  } else {
    return plain;
  }
  found.framing = FramingAt(found.start);
  return found;
}

StreamPtr Decompress(StreamPtr stream, Compression compression, size_t piece_size,
                     bool has_checksums) {
  if (compression == Compression::kNone) return stream;
  if (compression != Compression::kSnappy) {
    return InflateInPieces(std::move(stream), WrapperOf(compression), piece_size);
  }
  return std::make_unique<SnappyBlockStream>(std::move(stream), piece_size, has_checksums);
}

std::unique_ptr<Compressor> Compress(Sink& out, Compression compression) {
  if (compression == Compression::kNone) return std::make_unique<PlainWriter>(out);
  if (compression == Compression::kSnappy) return std::make_unique<SnappyBlockWriter>(out);
  return Deflate(out, WrapperOf(compression));
}

}  // namespace tfdig::dataset
