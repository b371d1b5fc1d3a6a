#include "tfdig/rows/riegeli/reader.h"

#include <brotli/decode.h>

#include <algorithm>
#include <memory>

#include "tfdig/base/bytes.h"
#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/snappy_block.h"
#include "tfdig/rows/riegeli/highway_hash.h"

namespace tfdig::riegeli {
namespace {

constexpr uint64_t kBlockSize = 64 * kKiB;
constexpr uint64_t kBlockHeaderSize = 24;
constexpr uint64_t kChunkHeaderSize = 40;

Error Broken(std::string cause) {
  return Damaged({.cause = std::move(cause), .way_out = "copy or record it again"});
}

Error NotRead(std::string_view what) {
  return Unsupported({.cause = fmt::format("tfdig cannot read Riegeli's {}", what),
                      .way_out = "write it with plain chunks in Brotli, as the profiler does"});
}

// Whether its first 8 bytes are the hash of the rest.
bool IsSoundHeader(std::string_view header) {
  return Load<uint64_t>(header.data()) == Hash(header.substr(8));
}

// Takes `size` bytes from `at` on, less the block headers among them.
std::string TakeContent(std::string_view file, uint64_t& at, uint64_t size) {
  const auto take = [&](uint64_t count) {
    if (!Within(at, count, file.size())) throw Broken("truncated: the file ends inside it");
    at += count;
    return file.substr(at - count, count);
  };
  std::string content;
  content.reserve(std::min<uint64_t>(size, file.size()));
  while (content.size() < size) {
    if (at % kBlockSize == 0 && !IsSoundHeader(take(kBlockHeaderSize))) {
      throw Broken("a block header fails its checksum");
    }
    content += take(std::min(size - content.size(), kBlockSize - at % kBlockSize));
  }
  return content;
}

// The output grows as it comes, so that a false size takes no memory.
Bytes Unbrotli(std::string_view packed, uint64_t size) {
  const std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> decoder(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  if (!decoder) throw std::bad_alloc();
  const auto* next = reinterpret_cast<const uint8_t*>(packed.data());
  size_t left = packed.size();
  std::string out;
  BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
  while (result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT && out.size() <= size) {
    size_t room = 0;
    result = BrotliDecoderDecompressStream(decoder.get(), &left, &next, &room, nullptr, nullptr);
    size_t count = 0;
    const uint8_t* part = BrotliDecoderTakeOutput(decoder.get(), &count);
    if (count > 0) out.append(reinterpret_cast<const char*>(part), count);
  }
  if (result != BROTLI_DECODER_RESULT_SUCCESS) throw Broken("its Brotli data is corrupt");
  return Bytes::Own(std::move(out));
}

Bytes Expand(char codec, std::string_view piece) {
  if (codec == 0) return {piece};
  if (codec == 'z') throw NotRead("zstd chunks");
  uint64_t size = 0;
  if ((codec != 'b' && codec != 's') || !TakeVarint(piece, size))
    throw Broken("its compression is unknown");
  CheckItemSize(size, "a chunk");
  Bytes expanded = codec == 'b' ? Unbrotli(piece, size) : Unsnappy(piece);
  if (expanded.size() != size) throw Broken("it expands to another size than it says");
  return expanded;
}

void VisitPlainChunk(std::string_view data, uint64_t count,
                     const std::function<void(std::string_view)>& visit) {
  std::string_view rest = data.substr(std::min<size_t>(data.size(), 1));
  uint64_t size = 0;
  if (!TakeVarint(rest, size) || size > rest.size()) throw Broken("its list of sizes is malformed");
  const Bytes sizes = Expand(data[0], rest.substr(0, size));
  const Bytes records = Expand(data[0], rest.substr(size));
  std::string_view next_sizes = sizes.view;
  rest = records.view;
  for (; count > 0 && TakeVarint(next_sizes, size) && size <= rest.size(); --count) {
    visit(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  if (count > 0 || !rest.empty() || !next_sizes.empty())
    throw Broken("its records do not fit their sizes");
}

// Returns where the next one starts.
uint64_t VisitChunk(std::string_view file, uint64_t start,
                    const std::function<void(std::string_view)>& visit) {
  uint64_t at = start;
  const std::string header = TakeContent(file, at, kChunkHeaderSize);
  if (!IsSoundHeader(header)) throw Broken("its header fails its checksum");
  const std::string data = TakeContent(file, at, Load<uint64_t>(&header[8]));
  if (Hash(data) != Load<uint64_t>(&header[16])) throw Broken("its data fails its checksum");
  const char type = header[24];
  const uint64_t count = Load<uint64_t>(&header[24]) >> 8;
  // A chunk takes at least a byte for each record, and ends in no block header.
  uint64_t least = start + count;
  if (least % kBlockSize - 1 < kBlockHeaderSize) least += kBlockHeaderSize + 1 - least % kBlockSize;
  if (least > file.size()) throw Broken("truncated: the file ends inside it");
  if (type == 'r') {
    VisitPlainChunk(data, count, visit);
  } else if (count > 0) {
    throw NotRead(type == 't' ? "transposed chunks" : "chunks of this type");
  }
  return std::max(at, least);
}

}  // namespace

// The hash in the first block's header, which is the same in every file.
bool HasSignature(std::string_view head) {
  return head.starts_with("\x83\xaf\x70\xd1\x0d\x88\x4a\x3f");
}

void ForEachRecord(std::string_view file, const std::function<void(std::string_view)>& visit) {
  if (!HasSignature(file)) throw Broken("it does not start like a Riegeli file");
  for (uint64_t at = 0; at < file.size();) {
    at = At("", fmt::format("chunk at offset {}", at), [&] { return VisitChunk(file, at, visit); });
  }
}

}  // namespace tfdig::riegeli
