// A transposition that reads its source once, in order, and in bounded memory.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tfdig/base/progress.h"
#include "tfdig/io/sink.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/join_pieces.h"
#include "tfdig/tensor/lazy/lazy_tensor.h"
#include "tfdig/tensor/lazy/permute.h"
#include "tfdig/tensor/slices.h"

namespace tfdig {
namespace {

constexpr uint64_t kLargestInMemory = 64 * kMiB;
constexpr uint64_t kSlabSize = 32 * kMiB;

Shape Permuted(const Shape& values, const std::vector<int64_t>& axes) {
  Shape moved;
  moved.reserve(axes.size());
  for (const int64_t axis : axes) moved.push_back(values[axis]);
  return moved;
}

// Transposes the next elements of `values`, which have this shape, into `out`.
void TurnInto(StreamReader& values, const Shape& shape, const std::vector<int64_t>& axes,
              size_t width, char* out) {
  std::vector<StridedAxis> strides(shape.size());
  uint64_t from_stride = width;
  uint64_t to_stride = width;
  for (size_t i = shape.size(); i-- > 0;) {
    strides[i].from_stride = std::exchange(from_stride, from_stride * shape[i]);
    strides[axes[i]].to_stride = std::exchange(to_stride, to_stride * shape[axes[i]]);
  }
  for (uint64_t done = 0, count = ElementCount(shape); done < count;) {
    const Bytes piece = values.TakeSome((count - done) * width);
    if (piece.empty()) throw Damaged({.cause = "a tensor has fewer values than its shape"});
    ForEachBox(Region::Whole(shape), done, piece.size() / width,
               [&](const Region& box, uint64_t before) {
                 char* to = out;
                 for (size_t i = 0; i < shape.size(); ++i) {
                   strides[i].size = box.shape[i];
                   to += box.offset[i] * strides[i].to_stride;
                 }
                 CopyStrided(strides, width, piece.data() + before * width, to);
               });
    done += piece.size() / width;
  }
}

class SlabPiece final : public PieceReader {
 public:
  SlabPiece(SourcePtr file, uint64_t start) : file_(std::move(file)), start_(start) {}
  Bytes Read(uint64_t offset, size_t n) override { return file_->ReadExactly(start_ + offset, n); }

 private:
  SourcePtr file_;
  uint64_t start_;
};

// The work waits for the first piece, since a stream may be opened only to check its region.
class TurningStream final : public Stream {
 public:
  TurningStream(StreamPtr values, const DType& dtype, Shape shape, const std::vector<int64_t>& axes)
      : values_(std::move(values)), dtype_(dtype), shape_(std::move(shape)), axes_(axes) {}

  Bytes Next() override {
    if (!turned_) {
      StreamReader values(std::move(values_));
      const uint64_t size = CheckedMultiply(ElementCount(shape_), dtype_.width);
      turned_ = size <= kLargestInMemory ? InMemory(values, size) : ThroughScratch(values, size);
    }
    return turned_->Next();
  }

 private:
  StreamPtr InMemory(StreamReader& values, uint64_t size) const {
    const Buffer out(size);
    TurnInto(values, shape_, axes_, dtype_.width, out.data());
    return StreamOf(MemorySource(out.All(), "a transposed tensor"));
  }

  // Each slab of the source, once turned, is a slice of the result. Those are then joined as the
  // slices of a partitioned variable are, with each read from front to back.
  StreamPtr ThroughScratch(StreamReader& values, uint64_t size) const {
    ScratchFile scratch;
    scratch.Reserve(size);
    Progress progress("transposing a large tensor", size);
    TensorInfo layout{"", &dtype_, Permuted(shape_, axes_)};
    std::vector<uint64_t> starts;
    const Buffer out(kSlabSize);
    for (const Region& slab : CutToFit(Region::Whole(shape_), kSlabSize / dtype_.width)) {
      TurnInto(values, slab.shape, axes_, dtype_.width, out.data());
      const Bytes turned = out.First(ElementCount(slab.shape) * dtype_.width);
      starts.push_back(scratch.size());
      scratch.Write(turned.view);
      layout.slices.push_back({Permuted(slab.offset, axes_), Permuted(slab.shape, axes_)});
      progress.Advance(turned.size());
    }
    const Region whole = Region::Whole(layout.shape);
    return JoinPieces(std::move(layout), whole,
                      [file = scratch.AsSource("a scratch file"), starts](size_t piece) {
                        return std::make_unique<SlabPiece>(file, starts[piece]);
                      });
  }

  StreamPtr values_;
  const DType& dtype_;
  Shape shape_;
  const std::vector<int64_t>& axes_;
  StreamPtr turned_;
};

class TransposedTensor final : public LazyTensor {
 public:
  TransposedTensor(LazyTensorPtr source, std::vector<int64_t> axes)
      : LazyTensor(source->dtype(), Permuted(source->shape(), axes)),
        source_(std::move(source)),
        axes_(std::move(axes)) {}

  StreamPtr Read(const Region& region) const override {
    Region part = region;
    for (size_t i = 0; i < axes_.size(); ++i) {
      part.offset[axes_[i]] = region.offset[i];
      part.shape[axes_[i]] = region.shape[i];
    }
    return std::make_unique<TurningStream>(source_->Read(part), dtype(), part.shape, axes_);
  }
  void CheckStructure() const override { source_->CheckStructure(); }

 private:
  LazyTensorPtr source_;
  std::vector<int64_t> axes_;
};

}  // namespace

LazyTensorPtr Transposed(LazyTensorPtr tensor, std::vector<int64_t> axes) {
  std::vector<int64_t> in_order(tensor->shape().size());
  std::iota(in_order.begin(), in_order.end(), 0);
  if (axes.empty()) axes.assign(in_order.rbegin(), in_order.rend());
  const std::string asked = ShapeText(axes);
  for (int64_t& axis : axes) axis += axis < 0 ? std::ssize(in_order) : 0;
  if (!std::ranges::is_permutation(axes, in_order)) {
    throw Usage(fmt::format("{} is no order of the axes of its shape {}", asked,
                            ShapeText(tensor->shape())),
                "name each axis once, from 0, or narrow the expression");
  }
  if (axes == in_order) return tensor;
  RequireFixedWidth(*tensor);
  return std::make_shared<TransposedTensor>(std::move(tensor), std::move(axes));
}

}  // namespace tfdig
