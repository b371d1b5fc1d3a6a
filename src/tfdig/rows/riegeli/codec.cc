#include "tfdig/rows/riegeli/codec.h"

#include <brotli/decode.h>
#include <zstd.h>

#include <memory>
#include <new>

#include "tfdig/io/snappy_block.h"
#include "tfdig/rows/riegeli/chunks.h"

namespace tfdig::riegeli {
namespace {

// The output grows as it comes, so that a false size takes no memory.
bool AppendUnbrotli(std::string& out, std::string_view packed, uint64_t size) {
  const std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> decoder(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  if (!decoder) throw std::bad_alloc();
  const auto* next = reinterpret_cast<const uint8_t*>(packed.data());
  size_t left = packed.size();
  const size_t end = out.size() + size;
  BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
  while (result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT && out.size() <= end) {
    size_t room = 0;
    result = BrotliDecoderDecompressStream(decoder.get(), &left, &next, &room, nullptr, nullptr);
    size_t count = 0;
    const uint8_t* part = BrotliDecoderTakeOutput(decoder.get(), &count);
    if (count > 0) out.append(reinterpret_cast<const char*>(part), count);
  }
  return result == BROTLI_DECODER_RESULT_SUCCESS && out.size() == end;
}

// A context for each thread, since making one costs more than expanding a record.
bool AppendUnzstd(std::string& out, std::string_view packed, uint64_t size) {
  constexpr uint64_t kHighestRatio = 32 * kKiB;  // a block of 4 bytes may repeat one 128 Ki times
  if (size / kHighestRatio > packed.size()) return false;
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  const size_t start = out.size();
  out.resize(start + size);
  return ZSTD_decompressDCtx(context.get(), out.data() + start, size, packed.data(),
                             packed.size()) == size;
}

bool AppendUnsnappy(std::string& out, std::string_view packed, uint64_t size) {
  if (SnappySize(packed) != size) return false;
  out.resize(out.size() + size);
  return UnsnappyInto(packed, std::span(out).last(size));
}

void AppendZstd(std::string& out, std::string_view data) {
  constexpr int kLevel = 3;
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  const size_t start = out.size();
  out.resize(start + ZSTD_compressBound(data.size()));
  const size_t size = ZSTD_compressCCtx(context.get(), out.data() + start, out.size() - start,
                                        data.data(), data.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw Unsupported({.cause = "compression failed"});
  out.resize(start + size);
}

}  // namespace

char CodecByte(dataset::ChunkCodec codec) {
  if (codec == dataset::ChunkCodec::kNone) return 0;
  return codec == dataset::ChunkCodec::kZstd ? 'z' : 's';
}

std::string_view CodecName(char codec) {
  switch (codec) {
    case 0:
      return "none";
    case 'z':
      return "zstd";
    case 'b':
      return "brotli";
    case 's':
      return "snappy";
    default:
      return "unknown";
  }
}

void AppendExpanded(std::string& out, char codec, std::string_view piece) {
  if (codec == 0) return void(out += piece);
  if (codec != 'z' && codec != 'b' && codec != 's')
    throw Broken("the compression of its chunk is unknown");
  const auto append = codec == 'z' ? AppendUnzstd : codec == 'b' ? AppendUnbrotli : AppendUnsnappy;
  uint64_t size = 0;
  const bool has_size = TakeVarint(piece, size);
  if (has_size) CheckItemSize(size, "a chunk");
  if (!has_size || !append(out, piece, size))
    throw Broken("the " + std::string(CodecName(codec)) + " data of its chunk is corrupt");
}

void AppendPacked(std::string& out, char codec, std::string_view data) {
  if (codec == 0) return void(out += data);
  AppendVarint(out, data.size());
  codec == 'z' ? AppendZstd(out, data) : void(out += Snappy(data));
}

}  // namespace tfdig::riegeli
