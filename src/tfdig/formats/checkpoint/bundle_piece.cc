#include "tfdig/formats/checkpoint/bundle_piece.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/crc.h"

namespace tfdig::checkpoint {
namespace {

Error BadPiece(const BundlePiece& piece, std::string_view what) {
  return Damaged({.file = piece.file->name(),
                  .cause = fmt::format("its {} at offset {} {}", Counted(piece.size, "byte"),
                                       piece.offset, what)});
}

uint32_t SumOfRange(const Source& file, uint64_t offset, uint64_t n) {
  const size_t step = file.glance_size();
  uint32_t crc = 0;
  for (const uint64_t end = offset + n; offset < end;) {
    // All reads but the first start at a page, from where they are copied fastest.
    const size_t size = std::min<uint64_t>(end - offset, n <= step ? n : step - offset % step);
    crc = Crc32c(file.ReadExactly(offset, size).view, crc);
    offset += size;
  }
  return crc;
}

class NumberPiece final : public PieceReader {
 public:
  explicit NumberPiece(BundlePiece piece) : piece_(std::move(piece)) {}

  Bytes Read(uint64_t offset, size_t n) override {
    const bool summing = checks_ && !piece_.verified;
    if (summing) SumUpTo(offset);
    const Bytes bytes = piece_.file->ReadExactly(piece_.offset + offset, n);
    if (summing) {
      crc_ = Crc32c(bytes.view, crc_);
      summed_ = offset + n;
    }
    return piece_.big_endian ? Swapped(bytes, piece_.dtype) : bytes;
  }

  void Finish() override {
    if (!checks_ || piece_.verified) return;
    SumUpTo(piece_.size);
    if (MaskCrc(crc_) != piece_.masked_crc) throw BadPiece(piece_, kBadDataChecksum);
    piece_.verified = true;
  }

  void ForgoChecksum() override { checks_ = false; }

 private:
  // Bytes that nobody wants can be summed in any order, and so on every core.
  void SumUpTo(uint64_t end) {
    if (end == summed_) return;
    std::vector<uint32_t> sums((end - summed_ + kChunkSize - 1) / kChunkSize);
    const auto size_of = [&](size_t i) {
      return std::min<uint64_t>(kChunkSize, end - summed_ - i * kChunkSize);
    };
    std::optional<Progress> progress;
    if (end - summed_ > kGiB) progress.emplace("checking a large tensor", end - summed_);
    ParallelFor(sums.size(), [&](size_t i) {
      sums[i] = SumOfRange(*piece_.file, piece_.offset + summed_ + i * kChunkSize, size_of(i));
      if (progress) progress->Advance(size_of(i));
    });
    for (size_t i = 0; i < sums.size(); ++i) crc_ = CombineCrc32c(crc_, sums[i], size_of(i));
    summed_ = end;
  }

  BundlePiece piece_;
  uint64_t summed_ = 0;
  uint32_t crc_ = 0;
  bool checks_ = true;
};

// Lengths can be trusted only with the checksum, so these pieces are summed whole before any use.
class VariablePiece final : public PieceReader {
 public:
  explicit VariablePiece(BundlePiece piece) : piece_(std::move(piece)) {}

  Bytes Read(uint64_t /*offset*/, size_t /*n*/) override {
    throw std::logic_error("strings have no fixed offsets");
  }

  std::string_view Element(uint64_t index) override {
    if (!lengths_) Start();
    StreamReader& text = is_variant() ? *lengths_ : *text_;
    for (;; ++next_) {
      if (is_variant() && next_ > 0) text.Skip(sizeof(uint32_t));
      const uint64_t length = TakeLength(*lengths_);
      if (next_ == index) {
        ++next_;
        held_ = text.Take(length);
        return held_.view;
      }
      text.Skip(length);
    }
  }

  void Finish() override {
    if (piece_.verified) return;
    StreamReader reader(From(0));
    const uint32_t crc = is_variant() ? SumVariants(reader) : SumStrings(reader);
    if (reader.offset() != piece_.size || MaskCrc(crc) != piece_.masked_crc) Fail();
    piece_.verified = true;
  }

 private:
  bool is_variant() const { return piece_.dtype.type_class == TypeClass::kVariant; }
  [[noreturn]] void Fail() const { throw BadPiece(piece_, kBadDataChecksum); }

  // In small reads, since a tensor may have thousands of pieces open at once.
  StreamPtr From(uint64_t start) const {
    return StreamOf(piece_.file, piece_.offset + start, piece_.size - start, 64 * kKiB);
  }

  void Start() {
    Finish();
    lengths_.emplace(From(0));
    if (is_variant()) return;
    StreamReader scout(From(0));
    for (uint64_t i = 0; i < piece_.elements; ++i) TakeLength(scout);
    text_.emplace(From(scout.offset() + sizeof(uint32_t)));
  }

  uint64_t TakeLength(StreamReader& reader) const {
    const std::string_view ahead = reader.Peek(10);
    std::string_view rest = ahead;
    uint64_t length = 0;
    if (!TakeVarint(rest, length) || length > piece_.size) Fail();
    reader.Skip(ahead.size() - rest.size());
    return length;
  }

  uint32_t SumBytes(StreamReader& reader, uint64_t n, uint32_t crc) const {
    while (n > 0) {
      const Bytes some = reader.TakeSome(n);
      if (some.empty()) Fail();
      crc = Crc32c(some.view, crc);
      n -= some.size();
    }
    return crc;
  }

  // The running sum is stored at points along the way, and is then summed itself.
  uint32_t SumStoredCheck(StreamReader& reader, uint32_t crc) const {
    const Bytes stored = reader.Take(sizeof(uint32_t));
    const uint32_t wanted = piece_.big_endian ? __builtin_bswap32(MaskCrc(crc)) : MaskCrc(crc);
    if (stored.size() < sizeof wanted || Load<uint32_t>(stored.data()) != wanted) Fail();
    return Crc32c(stored.view, crc);
  }

  uint32_t SumStrings(StreamReader& reader) const {
    uint32_t crc = 0;
    uint64_t text_size = 0;
    for (uint64_t i = 0; i < piece_.elements; ++i) {
      const uint64_t length = TakeLength(reader);
      crc = SumStringLength(length, piece_.big_endian, crc);
      if ((text_size += length) > piece_.size) Fail();
    }
    return SumBytes(reader, text_size, SumStoredCheck(reader, crc));
  }

  uint32_t SumVariants(StreamReader& reader) const {
    uint32_t crc = 0;
    for (uint64_t i = 0; i < piece_.elements; ++i) {
      const uint64_t length = TakeLength(reader);
      crc = Crc32c({reinterpret_cast<const char*>(&length), sizeof length}, crc);
      crc = SumStoredCheck(reader, SumBytes(reader, length, crc));
    }
    return crc;
  }

  BundlePiece piece_;
  std::optional<StreamReader> lengths_;
  std::optional<StreamReader> text_;
  uint64_t next_ = 0;
  Bytes held_;
};

}  // namespace

uint32_t SumStringLength(uint64_t length, bool big_endian, uint32_t crc) {
  char bytes[sizeof length];
  const size_t width = length > UINT32_MAX ? 8 : 4;
  Store(bytes, length);
  if (big_endian) SwapBytes(bytes, width, width);
  return Crc32c({bytes, width}, crc);
}

PieceReaderPtr OpenBundlePiece(BundlePiece piece) {
  const DType& dtype = piece.dtype;
  if (!Within(piece.offset, piece.size, piece.file->size())) {
    throw BadPiece(piece, fmt::format("go past the end of the file, which is truncated to {}",
                                      Counted(piece.file->size(), "byte")));
  }
  if (dtype.is_fixed_width() ? piece.size != piece.elements * dtype.width
                             : piece.size < piece.elements) {
    throw BadPiece(
        piece, fmt::format("cannot be {} of {}", Counted(piece.elements, "element"), dtype.name));
  }
  if (dtype.is_fixed_width()) return std::make_unique<NumberPiece>(std::move(piece));
  if (dtype.type_class == TypeClass::kResource ||
      (dtype.type_class == TypeClass::kVariant && piece.big_endian)) {
    throw Unsupported({.cause = fmt::format(
                           "TensorFlow has no way to store a {} in this checkpoint", dtype.name)});
  }
  return std::make_unique<VariablePiece>(std::move(piece));
}

}  // namespace tfdig::checkpoint
