#include "tfdig/io/codec.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/inflate.h"

namespace tfdig {
namespace {

// Small enough to stay in cache until the consumer reads it.
constexpr size_t kCodecPieceSize = 512 * kKiB;

uint8_t* Unsigned(const char* data) { return reinterpret_cast<uint8_t*>(const_cast<char*>(data)); }

class Inflater final : public Stream {
 public:
  Inflater(StreamPtr compressed, DeflateWrapper wrapper, size_t piece_size, bool allows_padding)
      : input_(std::move(compressed)),
        wrapper_(wrapper),
        piece_size_(piece_size),
        allows_padding_(allows_padding) {
    StartMember();
  }

  Bytes Next() override {
    const Buffer out(ended_ ? 0 : piece_size_);
    size_t filled = 0;
    while (filled == 0 && !ended_) filled = Step(out);
    if (filled == 0 && fault_) throw Damaged(*std::exchange(fault_, std::nullopt));
    return out.First(filled);
  }

 private:
  bool is_gzip() const { return wrapper_ == DeflateWrapper::kGzip; }

  void StartMember() {
    isal_inflate_init(&state_);
    state_.crc_flag = is_gzip() ? ISAL_GZIP : ISAL_ZLIB;
    in_member_ = false;
  }

  size_t Step(const Buffer& out) {
    if (state_.block_state == ISAL_BLOCK_FINISH && !NextMember()) return 0;
    // ISA-L mishandles a header that arrives in parts, so it gets a good stretch at once.
    const size_t held = input_.Peek(1).empty() ? 0 : WindowSize();
    const std::string_view window = input_.Peek(held);
    state_.next_in = Unsigned(window.data());
    state_.avail_in = window.size();
    state_.next_out = Unsigned(out.data());
    state_.avail_out = out.size();
    const int status = isal_inflate(&state_);
    in_member_ = true;
    input_.Skip(window.size() - state_.avail_in);
    const size_t filled = out.size() - state_.avail_out;
    if (status == ISAL_INCORRECT_CHECKSUM) {
      Fail("fails its checksum");
    } else if (status != ISAL_DECOMP_OK) {
      Fail("is corrupt");
    } else if (window.empty() && filled == 0 && state_.block_state != ISAL_BLOCK_FINISH) {
      Fail("is truncated");
    }
    return filled;
  }

  size_t WindowSize() const { return in_member_ ? 32 * kKiB : 128 * kKiB; }

  bool NextMember() {
    // Tape and block tools pad with zeros, which gzip itself ignores.
    while (allows_padding_ && input_.Peek(1) == std::string_view("\0", 1)) input_.Skip(1);
    if (input_.AtEnd()) {
      ended_ = true;
    } else if (is_gzip() ? input_.Peek(1) == "\x1f" : (input_.Peek(1)[0] & 0x0f) == 8) {
      StartMember();
    } else {
      Fail("is followed by other bytes");
    }
    return !ended_;
  }

  void Fail(std::string_view how) {
    ended_ = true;
    fault_ = Problem{.place = fmt::format("compressed byte {}", input_.offset()),
                     .cause = fmt::format("the {} stream {}", is_gzip() ? "gzip" : "zlib", how)};
  }

  StreamReader input_;
  DeflateWrapper wrapper_;
  size_t piece_size_;
  bool allows_padding_;
  inflate_state state_{};
  bool in_member_ = false;
  bool ended_ = false;
  std::optional<Problem> fault_;
};

// Blocks that refer to nothing before them are compressed on every core, and still make one member,
// which is all that TensorFlow reads. The result does not depend on the number of cores.
class Deflater final : public Compressor {
 public:
  Deflater(Sink& out, DeflateWrapper wrapper)
      : out_(out), is_gzip_(wrapper == DeflateWrapper::kGzip), checksum_(is_gzip_ ? 0 : 1) {
    using namespace std::string_view_literals;
    out_.Write(is_gzip_ ? "\x1f\x8b\x08\0\0\0\0\0\0\xff"sv : "\x78\x5e"sv);
    ++writers;
  }
  ~Deflater() override { --writers; }

  void Write(std::string_view data) override {
    while (!data.empty()) {
      if (blocks_.empty() || blocks_.back().size == kBlockSize) StartBlock();
      Block& block = blocks_.back();
      const size_t n = data.copy(block.plain.data() + block.size, kBlockSize - block.size);
      block.size += n;
      data.remove_prefix(n);
    }
  }

  void Finish() override {
    if (blocks_.empty()) StartBlock();
    blocks_.back().is_last = true;
    CompressBlocks();
    std::string trailer;
    AppendFixed(trailer, is_gzip_ ? checksum_ : __builtin_bswap32(checksum_));
    if (is_gzip_) AppendFixed(trailer, size_);
    out_.Write(trailer);
  }

 private:
  static constexpr size_t kBlockSize = 256 * kKiB;

  struct Block {
    Buffer plain{kBlockSize};
    size_t size = 0;
    bool is_last = false;
    Bytes compressed;
  };

  // Several files may be written at once, and then each keeps few blocks.
  void StartBlock() {
    if (std::ssize(blocks_) >= std::clamp(4 * ThreadCount() / writers.load(), 2, 64))
      CompressBlocks();
    blocks_.emplace_back();
  }

  static void Compress(Block& block) {
    const Buffer tables(ISAL_DEF_LVL2_DEFAULT);
    const Buffer compressed(2 * kBlockSize);
    const auto state = std::make_unique<isal_zstream>();
    isal_deflate_init(state.get());
    state->level = 2;
    state->level_buf = Unsigned(tables.data());
    state->level_buf_size = tables.size();
    state->flush = FULL_FLUSH;
    state->end_of_stream = block.is_last ? 1 : 0;
    state->next_in = Unsigned(block.plain.data());
    state->avail_in = block.size;
    state->next_out = Unsigned(compressed.data());
    state->avail_out = compressed.size();
    if (isal_deflate(state.get()) != COMP_OK || state->avail_in > 0 || state->avail_out == 0) {
      throw Unsupported({.cause = "compression failed"});
    }
    block.compressed = compressed.First(compressed.size() - state->avail_out);
  }

  void AddToChecksum() {
    for (const Block& block : blocks_) {
      const uint8_t* data = Unsigned(block.plain.data());
      checksum_ = is_gzip_ ? crc32_gzip_refl(checksum_, data, block.size)
                           : isal_adler32(checksum_, data, block.size);
      size_ += block.size;
    }
  }

  void CompressBlocks() {
    ParallelFor(blocks_.size() + 1,
                [this](size_t i) { i == blocks_.size() ? AddToChecksum() : Compress(blocks_[i]); });
    for (const Block& block : blocks_) out_.Write(block.compressed.view);
    blocks_.clear();
  }

  static inline std::atomic<int> writers = 0;

  Sink& out_;
  bool is_gzip_;
  uint32_t checksum_;
  uint32_t size_ = 0;  // gzip lets it wrap around
  std::vector<Block> blocks_;
};

}  // namespace

bool StartsLikeGzip(std::string_view head) { return head.starts_with("\x1f\x8b\x08"); }

StreamPtr Inflate(StreamPtr compressed, DeflateWrapper wrapper) {
  return std::make_unique<Inflater>(std::move(compressed), wrapper, kCodecPieceSize, true);
}

StreamPtr InflateInPieces(StreamPtr compressed, DeflateWrapper wrapper, size_t piece_size) {
  return std::make_unique<Inflater>(std::move(compressed), wrapper,
                                    std::clamp<size_t>(piece_size, 1, kCodecPieceSize), false);
}

std::string InflateHead(std::string_view compressed, DeflateWrapper wrapper, size_t n) {
  const auto inflater = std::make_unique<Inflater>(StreamOf(Bytes{compressed}), wrapper,
                                                   std::clamp<size_t>(n, 1, kCodecPieceSize), true);
  std::string head;
  Intact(
      [&] {
        for (Bytes piece; head.size() < n && !(piece = inflater->Next()).empty();) {
          head.append(piece.view.substr(0, n - head.size()));
        }
      },
      [](const Problem&) {});
  return head;
}

std::unique_ptr<Compressor> Deflate(Sink& out, DeflateWrapper wrapper) {
  return std::make_unique<Deflater>(out, wrapper);
}

StreamPtr InflateIfGzip(StreamPtr stream) {
  auto reader = std::make_unique<StreamReader>(std::move(stream));
  const bool is_gzip = StartsLikeGzip(reader->Peek(kKiB));
  stream = RestOf(std::move(reader));
  return is_gzip ? Inflate(std::move(stream), DeflateWrapper::kGzip) : std::move(stream);
}

}  // namespace tfdig
