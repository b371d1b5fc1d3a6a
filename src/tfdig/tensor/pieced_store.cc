#include "tfdig/tensor/pieced_store.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/join_pieces.h"

namespace tfdig {
namespace {

constexpr size_t kHighestRank = 254;

struct TouchedPiece {
  size_t index;
  Region region;
  uint64_t unread;  // elements of it that the stream has yet to take
  PieceReaderPtr reader;
};

// Yields a region in C order, from the pieces that it touches.
class JoinedStream final : public Stream {
 public:
  using Opener = std::function<PieceReaderPtr(size_t piece)>;

  JoinedStream(const std::string& file, const TensorInfo& tensor, Region region, Opener open)
      : file_(file),
        tensor_(tensor),
        region_(std::move(region)),
        open_(std::move(open)),
        count_(ElementCount(region_.shape)) {
    std::vector<Region> pieces = PiecesOf(tensor);
    if (!tensor.slices.empty()) CheckTiling(pieces, region_);
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (const std::optional<Region> common = pieces[i].Intersect(region_)) {
        pieces_.push_back({i, std::move(pieces[i]), ElementCount(common->shape)});
      }
    }
    // A tensor without elements has no bytes to give, but its entry can still be wrong.
    if (tensor.slices.empty() && ElementCount(tensor.shape) == 0) open_(0)->Finish();
  }

  Bytes Next() override {
    if (done_ == count_) return {};
    try {
      return tensor_.dtype->is_fixed_width() ? NextNumbers() : NextStrings();
    } catch (const Error& error) {
      if (file_.empty() && tensor_.name.empty()) throw;
      RethrowAt(error, file_, TensorPlace(tensor_.name));
    }
  }

 private:
  PieceReader& ReaderOf(TouchedPiece& piece) {
    if (!piece.reader) piece.reader = open_(piece.index);
    return *piece.reader;
  }

  static void Took(TouchedPiece& piece, uint64_t elements) {
    piece.unread -= elements;
    if (piece.unread == 0) std::exchange(piece.reader, nullptr)->Finish();
  }

  Bytes NextNumbers() {
    const size_t width = tensor_.dtype->width;
    const uint64_t first = done_;
    const uint64_t count = std::min<uint64_t>(count_ - done_, kChunkSize / width);
    done_ += count;
    if (Bytes direct = ReadDirectly(first, count); !direct.empty()) return direct;
    const Buffer out(count * width);
    ForEachBox(region_, first, count, [&](const Region& box, uint64_t before) {
      for (TouchedPiece& piece : pieces_) {
        if (const std::optional<Region> common = piece.region.Intersect(box)) {
          Gather(piece, *common, box, out.data() + before * width);
          Took(piece, ElementCount(common->shape));
        }
      }
    });
    return out.All();
  }

  // Without a copy, if one piece has these elements next to each other.
  Bytes ReadDirectly(uint64_t first, uint64_t count) {
    const Shape start = PositionOf(first);
    TouchedPiece& piece = PieceAt(start);
    const Region& stored = piece.region;
    const bool same_rows = start.empty() || std::equal(stored.shape.begin() + 1, stored.shape.end(),
                                                       region_.shape.begin() + 1);
    const bool aligned = start.empty() || std::equal(stored.offset.begin() + 1, stored.offset.end(),
                                                     region_.offset.begin() + 1);
    if (!same_rows || !aligned || count > piece.unread) return {};
    const size_t width = tensor_.dtype->width;
    Bytes bytes = ReaderOf(piece).Read(FlatIndex(stored, start) * width, count * width);
    Took(piece, count);
    return bytes;
  }

  // Copies `common` out of the piece through a window that slides forward, into `out`, which is
  // `box`.
  void Gather(TouchedPiece& piece, const Region& common, const Region& box, char* out) {
    const size_t width = tensor_.dtype->width;
    const uint64_t end = FlatIndex(piece.region, common.offset) + SpanOf(common, piece.region);
    uint64_t window_start = 0;
    Bytes window;
    ForEachRuns(common, piece.region, box, [&](Runs runs) {
      while (runs.count > 0) {
        const uint64_t window_end = window_start + window.size() / width;
        Runs ready = runs;
        if (runs.from >= window_end) {
          window_start = runs.from;
          window = ReaderOf(piece).Read(runs.from * width,
                                        std::min(kChunkSize, (end - runs.from) * width));
          continue;
        }
        if (runs.from + runs.length > window_end) {
          // A run that the window ends in: its rest comes by a read of its own.
          const uint64_t held = window_end - runs.from;
          const Bytes rest = ReaderOf(piece).Read(window_end * width, (runs.length - held) * width);
          std::memcpy(out + (runs.to + held) * width, rest.data(), rest.size());
          ready.length = held;
          ready.count = 1;
        } else if (runs.count > 1) {
          ready.count =
              std::min(runs.count, (window_end - runs.from - runs.length) / runs.from_stride + 1);
        }
        CopyRuns(ready, width, window.data() + (runs.from - window_start) * width,
                 out + runs.to * width);
        runs.from += ready.count * runs.from_stride;
        runs.to += ready.count * runs.to_stride;
        runs.count -= ready.count;
      }
    });
  }

  Bytes NextStrings() {
    std::string out;
    while (done_ < count_ && out.size() < kMiB) {
      const Shape start = PositionOf(done_);
      TouchedPiece& piece = PieceAt(start);
      const auto left_in_row = [&](const Region& r) {
        return start.empty() ? 1 : r.offset.back() + r.shape.back() - start.back();
      };
      const uint64_t run = std::min(left_in_row(piece.region), left_in_row(region_));
      const uint64_t first = FlatIndex(piece.region, start);
      uint64_t taken = 0;
      for (; taken < run && out.size() < kMiB; ++taken)
        AppendCanonicalString(out, ReaderOf(piece).Element(first + taken));
      done_ += taken;
      Took(piece, taken);
    }
    return Bytes::Own(std::move(out));
  }

  Shape PositionOf(uint64_t element) const {
    Shape position = Unflatten(element, region_.shape);
    for (size_t axis = 0; axis < position.size(); ++axis) position[axis] += region_.offset[axis];
    return position;
  }

  // The pieces tile the region, so there is one. It is usually the last one found, or the next.
  TouchedPiece& PieceAt(const Shape& position) {
    const Region point{position, Shape(position.size(), 1)};
    while (!pieces_[recent_].region.Intersect(point)) recent_ = (recent_ + 1) % pieces_.size();
    return pieces_[recent_];
  }

  const std::string& file_;
  const TensorInfo& tensor_;
  Region region_;
  Opener open_;
  uint64_t count_;
  uint64_t done_ = 0;
  std::vector<TouchedPiece> pieces_;
  size_t recent_ = 0;
};

class OwningJoinedStream final : public Stream {
 public:
  OwningJoinedStream(TensorInfo layout, const Region& region, JoinedStream::Opener open)
      : layout_(std::move(layout)), joined_(no_file_, layout_, region, std::move(open)) {}

  Bytes Next() override { return joined_.Next(); }

 private:
  std::string no_file_;
  TensorInfo layout_;
  JoinedStream joined_;
};

// The common case of the above, which needs no geometry: all the numbers of one piece.
class WholePieceStream final : public Stream {
 public:
  WholePieceStream(const std::string& file, const TensorInfo& tensor, JoinedStream::Opener open)
      : file_(file), tensor_(tensor), open_(std::move(open)), size_(tensor.fixed_bytes()) {}

  Bytes Next() override {
    if (done_ == size_) return {};
    try {
      if (!reader_) reader_ = open_(0);
      Bytes bytes = reader_->Read(done_, std::min<uint64_t>(size_ - done_, kChunkSize));
      done_ = std::min<uint64_t>(size_, done_ + kChunkSize);
      if (done_ == size_) std::exchange(reader_, nullptr)->Finish();
      return bytes;
    } catch (const Error& error) {
      RethrowAt(error, file_, TensorPlace(tensor_.name));
    }
  }

 private:
  const std::string& file_;
  const TensorInfo& tensor_;
  JoinedStream::Opener open_;
  uint64_t size_;
  uint64_t done_ = 0;
  PieceReaderPtr reader_;
};

}  // namespace

StreamPtr JoinPieces(TensorInfo layout, const Region& region,
                     std::function<PieceReaderPtr(size_t piece)> open) {
  return std::make_unique<OwningJoinedStream>(std::move(layout), region, std::move(open));
}

std::string_view PieceReader::Element(uint64_t /*index*/) {
  throw std::logic_error("this format holds no strings");
}

StreamPtr PiecedStore::Read(const TensorInfo& tensor, const Region& region) const {
  return ReadRegion(tensor, region, true);
}

StreamPtr PiecedStore::ReadUnchecked(const TensorInfo& tensor, const Region& region) const {
  return ReadRegion(tensor, region, false);
}

StreamPtr PiecedStore::ReadRegion(const TensorInfo& tensor, const Region& region,
                                  bool checks) const {
  try {
    if (IsForeign(*tensor.dtype)) {
      throw Unsupported(
          {.cause = fmt::format("TensorFlow has no dtype for '{}'", tensor.dtype->name),
           .way_out = "leave it out with --exclude"});
    }
    CheckPart(region, tensor.shape);
    // Small enough for std::function to hold with no allocation.
    const auto open = [this, checks, index = static_cast<uint32_t>(IndexOf(tensor))](size_t piece) {
      PieceReaderPtr reader = OpenPiece(index, piece);
      if (!checks) reader->ForgoChecksum();
      return reader;
    };
    if (tensor.slices.empty() && region.shape == tensor.shape && tensor.fixed_bytes() > 0) {
      return std::make_unique<WholePieceStream>(path_, tensor, open);
    }
    return std::make_unique<JoinedStream>(path_, tensor, region, open);
  } catch (const Error& error) {
    RethrowAt(error, path_, TensorPlace(tensor.name));
  }
}

void PiecedStore::CheckStructure(const TensorInfo& tensor) const {
  At(path_, TensorPlace(tensor.name), [&] {
    if (!tensor.slices.empty()) CheckTiling(tensor.slices, Region::Whole(tensor.shape));
    for (size_t i = 0; i < std::max<size_t>(1, tensor.slices.size()); ++i)
      OpenPiece(IndexOf(tensor), i);
  });
}

std::vector<Region> PiecesOf(const TensorInfo& tensor) {
  return tensor.slices.empty() ? std::vector{Region::Whole(tensor.shape)} : tensor.slices;
}

void CheckShape(const DType& dtype, const Shape& shape) {
  if (shape.size() > kHighestRank)
    throw Damaged({.cause = fmt::format("a rank of {} is beyond TensorFlow's {}", shape.size(),
                                        kHighestRank)});
  CheckedMultiply(ElementCount(shape), dtype.width);
}

Bytes Swapped(const Bytes& numbers, const DType& dtype) {
  const Buffer copy(numbers.size());
  std::copy(numbers.view.begin(), numbers.view.end(), copy.data());
  SwapBytes(copy.data(), copy.size(),
            dtype.type_class == TypeClass::kComplex ? dtype.width / 2 : dtype.width);
  return copy.All();
}

}  // namespace tfdig
