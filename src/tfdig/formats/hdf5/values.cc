// Reads the values of a dataset, whether it is one range of bytes or chunks.
#include <zlib.h>

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/hdf5/hdf5.h"

namespace tfdig::hdf5 {
namespace {

class ContiguousReader final : public PieceReader {
 public:
  ContiguousReader(SourcePtr file, const Dataset& dataset)
      : file_(std::move(file)), dataset_(dataset) {
    const Extent& whole = dataset.whole;
    const uint64_t needed = ElementCount(dataset.shape) * dataset.dtype->width;
    if (whole.size != needed) {
      throw Damaged({.cause = fmt::format("it has {}, and its shape needs {}",
                                          Counted(whole.size, "byte"), WithCommas(needed))});
    }
    if (needed == 0) return;
    if (whole.address == kNoAddress) throw Damaged({.cause = "its values were never written"});
    if (!Within(whole.address, needed, file_->size()))
      throw Damaged({.cause = "its data is truncated"});
  }

  Bytes Read(uint64_t offset, size_t n) override {
    const Bytes bytes = file_->ReadExactly(dataset_.whole.address + offset, n);
    return dataset_.big_endian ? Swapped(bytes, *dataset_.dtype) : bytes;
  }

 private:
  SourcePtr file_;
  const Dataset& dataset_;
};

Bytes InflateChunk(const Bytes& stored, size_t size) {
  const Buffer out(size);
  uLongf filled = size;
  if (uncompress(reinterpret_cast<Bytef*>(out.data()), &filled,
                 reinterpret_cast<const Bytef*>(stored.data()), stored.size()) != Z_OK) {
    throw Damaged({.cause = "a deflated chunk is malformed, or fails its checksum"});
  }
  return out.First(filled);
}

Bytes Unshuffle(const Bytes& stored, size_t width) {
  const size_t count = stored.size() / width;
  const Buffer out(count * width);
  for (size_t byte = 0; byte < width; ++byte) {
    for (size_t i = 0; i < count; ++i)
      out.data()[i * width + byte] = stored.data()[byte * count + i];
  }
  return out.All();
}

// It holds one band at a time: the chunks that start in the same row.
class ChunkReader final : public PieceReader {
 public:
  ChunkReader(SourcePtr file, const Dataset& dataset)
      : file_(std::move(file)),
        dataset_(dataset),
        width_(dataset.dtype->width),
        chunk_size_(CheckedMultiply(ElementCount(dataset.chunk_shape), width_)) {
    if (ElementCount(dataset.shape) == 0) return;
    uint64_t count = 1;
    for (size_t axis = 0; axis < dataset.shape.size(); ++axis)
      count *= (dataset.shape[axis] - 1) / dataset.chunk_shape[axis] + 1;
    if (count != dataset.chunks.size())
      throw Damaged({.cause = "some of its chunks were never written"});
    constexpr uint64_t kBestDeflation = 1032;
    for (const auto& [start, extent] : dataset.chunks) {
      if (!Within(extent.address, extent.size, file_->size()))
        throw Damaged({.cause = "its data is truncated"});
      if (chunk_size_ / kBestDeflation > extent.size) throw WrongSize();
    }
    row_size_ = ElementCount(dataset.shape) / dataset.shape[0] * width_;
    CheckItemSize(
        std::max(chunk_size_, row_size_ * std::min(dataset.shape[0], dataset.chunk_shape[0])),
        "a row of chunks");
  }

  Bytes Read(uint64_t offset, size_t n) override {
    const Buffer out(n);
    for (size_t done = 0; done < n;) {
      const uint64_t at = offset + done;
      if (at >= band_start_ + band_.size()) LoadBand(at / row_size_);
      done += band_.view.copy(out.data() + done, n - done, at - band_start_);
    }
    return dataset_.big_endian ? Swapped(out.All(), *dataset_.dtype) : out.All();
  }

 private:
  static Error WrongSize() { return Damaged({.cause = "a chunk is not of the size of its shape"}); }

  Bytes Decode(const Extent& extent) const {
    CheckItemSize(extent.size, "a chunk");
    Bytes bytes = file_->ReadExactly(extent.address, extent.size);
    for (size_t i = dataset_.filters.size(); i-- > 0;) {
      if ((extent.skipped_filters >> i & 1) != 0) continue;
      bytes = dataset_.filters[i] == Filter::kDeflate ? InflateChunk(bytes, chunk_size_)
                                                      : Unshuffle(bytes, width_);
    }
    if (bytes.size() != chunk_size_) throw WrongSize();
    return bytes;
  }

  void LoadBand(int64_t row) {
    const int64_t first = row - row % dataset_.chunk_shape[0];
    const Buffer band(row_size_ * std::min(dataset_.chunk_shape[0], dataset_.shape[0] - first));
    for (auto chunk = dataset_.chunks.lower_bound({first});
         chunk != dataset_.chunks.end() && chunk->first[0] == first; ++chunk) {
      Place(chunk->first, Decode(chunk->second).data(), band.data());
    }
    band_start_ = first * row_size_;
    band_ = band.All();
  }

  // A chunk at the edge is stored whole, and only its part within the dataset counts.
  void Place(const Shape& start, const char* chunk, char* band) const {
    const size_t rank = start.size();
    Shape used(rank);
    for (size_t axis = 0; axis < rank; ++axis)
      used[axis] = std::min(dataset_.chunk_shape[axis], dataset_.shape[axis] - start[axis]);
    const uint64_t count = ElementCount(used);
    for (uint64_t element = 0; element < count; element += used.back()) {
      const Shape position = Unflatten(element, used);
      uint64_t from = position[0];
      uint64_t to = position[0];
      for (size_t axis = 1; axis < rank; ++axis) {
        from = from * dataset_.chunk_shape[axis] + position[axis];
        to = to * dataset_.shape[axis] + start[axis] + position[axis];
      }
      std::memcpy(band + to * width_, chunk + from * width_, used.back() * width_);
    }
  }

  SourcePtr file_;
  const Dataset& dataset_;
  size_t width_;
  uint64_t chunk_size_;
  uint64_t row_size_ = 0;
  uint64_t band_start_ = 0;
  Bytes band_;
};

}  // namespace

PieceReaderPtr OpenDataset(SourcePtr file, const Dataset& dataset) {
  if (dataset.unreadable) throw Error(*dataset.unreadable);
  if (IsForeign(*dataset.dtype)) {
    throw Unsupported({.cause = fmt::format("tfdig does not read the type {}", dataset.dtype->name),
                       .way_out = "leave it out with --exclude"});
  }
  if (dataset.chunk_shape.empty())
    return std::make_unique<ContiguousReader>(std::move(file), dataset);
  return std::make_unique<ChunkReader>(std::move(file), dataset);
}

}  // namespace tfdig::hdf5
