// Reading any region of a tensor that is stored in pieces.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tfdig/tensor/store.h"

namespace tfdig {

// One stored piece, read from front to back. It may be asked to skip, but never to go back.
class PieceReader {
 public:
  virtual ~PieceReader() = default;
  // Exactly `n` canonical bytes, a few MiB at most, of a fixed-width dtype.
  virtual Bytes Read(uint64_t offset, size_t n) = 0;
  // One string or variant. The view lasts until the next call.
  virtual std::string_view Element(uint64_t index);
  // Throws damage unless the whole piece is intact, the parts that were skipped too.
  virtual void Finish() {}
  // Lets it leave the skipped parts unread, and so its checksum unchecked.
  virtual void ForgoChecksum() {}
};
using PieceReaderPtr = std::unique_ptr<PieceReader>;

// A format supplies its list and its pieces, and this joins them.
class PiecedStore : public TensorStore {
 public:
  const std::string& path() const final { return path_; }
  const std::vector<TensorInfo>& List() const final { return tensors_; }
  StreamPtr Read(const TensorInfo& tensor, const Region& region) const final;
  // As Read, but a piece need not be read whole for the sake of its checksum.
  StreamPtr ReadUnchecked(const TensorInfo& tensor, const Region& region) const;
  void CheckStructure(const TensorInfo& tensor) const final;

 protected:
  explicit PiecedStore(std::string path) : path_(std::move(path)) {}

  // `tensor` is a position in List(), and `piece` one in its slices, or 0 if it has none. Opening
  // checks what it can without reading values. Errors need not name the tensor.
  virtual PieceReaderPtr OpenPiece(size_t tensor, size_t piece) const = 0;

  size_t IndexOf(const TensorInfo& tensor) const { return &tensor - tensors_.data(); }

  std::vector<TensorInfo> tensors_;

 private:
  StreamPtr ReadRegion(const TensorInfo& tensor, const Region& region, bool checks) const;

  std::string path_;
};

// Its slices, or the whole as the only one.
std::vector<Region> PiecesOf(const TensorInfo& tensor);

// Throws damage for a shape that TensorFlow could not hold, or whose size overflows.
void CheckShape(const DType& dtype, const Shape& shape);

// A copy with the bytes of each number reversed.
Bytes Swapped(const Bytes& numbers, const DType& dtype);

}  // namespace tfdig
