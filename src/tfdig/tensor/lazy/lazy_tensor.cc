#include "tfdig/tensor/lazy/lazy_tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/join_pieces.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig {
namespace {

// A stream as the piece of a tensor, whose byte `start` it begins with.
class StreamPiece final : public PieceReader {
 public:
  explicit StreamPiece(StreamPtr stream, uint64_t start = 0)
      : reader_(std::move(stream)), start_(start) {}

  Bytes Read(uint64_t offset, size_t n) override {
    reader_.Skip(offset - start_ - reader_.offset());
    return reader_.Take(n);
  }
  // A checksum is settled only at the end.
  void Finish() override { reader_.Skip(UINT64_MAX); }

 private:
  StreamReader reader_;
  uint64_t start_;
};

class StoredTensor final : public LazyTensor {
 public:
  StoredTensor(const TensorStore& store, const TensorInfo& tensor)
      : LazyTensor(*tensor.dtype, tensor.shape), store_(store), tensor_(tensor) {}

  StreamPtr Read(const Region& region) const override { return store_.Read(tensor_, region); }
  void CheckStructure() const override { store_.CheckStructure(tensor_); }

 private:
  const TensorStore& store_;
  const TensorInfo& tensor_;
};

class FilledTensor final : public LazyTensor {
 public:
  FilledTensor(const DType& dtype, Shape shape, double value)
      : LazyTensor(dtype, std::move(shape)), element_(dtype.width, '\0') {
    if (value != 0) FromDoubles(dtype, &value, 1, element_.data());
  }

  StreamPtr Read(const Region& region) const override {
    return JoinPieces({"", &dtype(), shape()}, region,
                      [this](size_t /*piece*/) { return std::make_unique<Repeats>(element_); });
  }
  void CheckStructure() const override {}

 private:
  class Repeats final : public PieceReader {
   public:
    explicit Repeats(std::string_view element) : element_(element) {}
    Bytes Read(uint64_t /*offset*/, size_t n) override {
      const Buffer out(n);
      for (size_t at = 0; at < n; at += element_.size())
        std::memcpy(out.data() + at, element_.data(), element_.size());
      return out.All();
    }

   private:
    std::string_view element_;
  };

  std::string element_;
};

class ReshapedTensor final : public LazyTensor {
 public:
  ReshapedTensor(LazyTensorPtr source, Shape shape)
      : LazyTensor(source->dtype(), std::move(shape)), source_(std::move(source)) {}

  // A part is picked out of those rows of the source that it lies in.
  StreamPtr Read(const Region& region) const override {
    const Region whole = Region::Whole(shape());
    Region rows = Region::Whole(source_->shape());
    if (ElementCount(region.shape) == ElementCount(shape())) return source_->Read(rows);
    if (ElementCount(region.shape) == 0) return StreamOf(Bytes());
    const uint64_t row = ElementCount(rows.shape) / rows.shape[0];
    const uint64_t first = FlatIndex(whole, region.offset);
    rows.offset[0] = static_cast<int64_t>(first / row);
    rows.shape[0] =
        static_cast<int64_t>((first + SpanOf(region, whole) + row - 1) / row) - rows.offset[0];
    return JoinPieces({"", &dtype(), shape()}, region, [this, rows, row](size_t /*piece*/) {
      return std::make_unique<StreamPiece>(source_->Read(rows),
                                           rows.offset[0] * row * dtype().width);
    });
  }
  void CheckStructure() const override { source_->CheckStructure(); }

 private:
  LazyTensorPtr source_;
};

class TensorPart final : public LazyTensor {
 public:
  TensorPart(LazyTensorPtr source, Shape shape, size_t axis, int64_t start)
      : LazyTensor(source->dtype(), std::move(shape)),
        source_(std::move(source)),
        axis_(axis),
        start_(start) {}

  StreamPtr Read(const Region& region) const override {
    Region moved = region;
    moved.offset[axis_] += start_;
    return source_->Read(moved);
  }
  void CheckStructure() const override { source_->CheckStructure(); }

 private:
  LazyTensorPtr source_;
  size_t axis_;
  int64_t start_;
};

class JoinedTensor final : public LazyTensor {
 public:
  JoinedTensor(std::vector<LazyTensorPtr> parts, Shape shape, size_t axis)
      : LazyTensor(parts.front()->dtype(), std::move(shape)),
        parts_(std::move(parts)),
        axis_(axis) {}

  StreamPtr Read(const Region& region) const override {
    if (ElementCount(region.shape) == 0) return StreamOf(Bytes());
    TensorInfo layout{"", &dtype(), shape()};
    std::vector<std::pair<const LazyTensor*, Region>> needed;
    int64_t start = 0;
    for (const LazyTensorPtr& part : parts_) {
      Region place = Region::Whole(part->shape());
      place.offset[axis_] = start;
      if (std::optional<Region> common = place.Intersect(region)) {
        layout.slices.push_back(*common);
        common->offset[axis_] -= start;
        needed.emplace_back(part.get(), std::move(*common));
      }
      start += part->shape()[axis_];
    }
    return JoinPieces(std::move(layout), region, [needed = std::move(needed)](size_t piece) {
      return std::make_unique<StreamPiece>(needed[piece].first->Read(needed[piece].second));
    });
  }
  void CheckStructure() const override {
    for (const LazyTensorPtr& part : parts_) part->CheckStructure();
  }

 private:
  std::vector<LazyTensorPtr> parts_;
  size_t axis_;
};

}  // namespace

size_t AxisOf(const LazyTensor& tensor, int64_t axis) {
  const int64_t rank = std::ssize(tensor.shape());
  if (axis < -rank || axis >= rank)
    throw Usage(fmt::format("its shape {} has no axis {}", ShapeText(tensor.shape()), axis));
  return axis < 0 ? axis + rank : axis;
}

void RequireFixedWidth(const LazyTensor& tensor) {
  if (tensor.dtype().is_fixed_width()) return;
  throw Usage(fmt::format("it is {}, and only numbers can be rearranged", tensor.dtype().name),
              "narrow the expression");
}

LazyTensorPtr Stored(const TensorStore& store, const TensorInfo& tensor) {
  return std::make_shared<StoredTensor>(store, tensor);
}

LazyTensorPtr Filled(const DType& dtype, Shape shape, double value) {
  return std::make_shared<FilledTensor>(dtype, std::move(shape), value);
}

LazyTensorPtr Reshaped(LazyTensorPtr tensor, Shape shape) {
  const uint64_t count = ElementCount(tensor->shape());
  const std::string asked = ShapeText(shape);
  const auto open = std::ranges::find(shape, -1);
  if (open != shape.end()) *open = 1;
  uint64_t product = 0;
  const bool is_valid = Intact([&] { product = ElementCount(shape); }, [](const Problem&) {});
  if (open != shape.end() && product != 0) {
    *open = static_cast<int64_t>(count / product);
    product *= *open;
  }
  if (!is_valid || product != count) {
    throw Usage(fmt::format("its shape {} cannot become {}", ShapeText(tensor->shape()), asked));
  }
  if (shape == tensor->shape()) return tensor;
  RequireFixedWidth(*tensor);
  CheckShape(tensor->dtype(), shape);
  return std::make_shared<ReshapedTensor>(std::move(tensor), std::move(shape));
}

std::vector<LazyTensorPtr> SplitAlong(const LazyTensorPtr& tensor, int64_t axis, Shape sizes) {
  const size_t along = AxisOf(*tensor, axis);
  const int64_t open = std::ranges::count(sizes, -1);
  int64_t left = tensor->shape()[along];
  for (const int64_t size : sizes) {
    if (size != -1) left = size < 0 || size > left ? -1 : left - size;
  }
  if (left < 0 || (open == 0 ? left : left % open) != 0) {
    throw Usage(fmt::format(
        "axis {} of its shape {} cannot be split into {}", along, ShapeText(tensor->shape()),
        open == std::ssize(sizes) ? Counted(open, "equal part") : "the sizes " + ShapeText(sizes)));
  }
  if (open > 0) std::ranges::replace(sizes, -1, left / open);
  std::vector<LazyTensorPtr> parts;
  parts.reserve(sizes.size());
  int64_t start = 0;
  for (const int64_t size : sizes) {
    Shape shape = tensor->shape();
    shape[along] = size;
    parts.push_back(std::make_shared<TensorPart>(tensor, std::move(shape), along, start));
    start += size;
  }
  return parts;
}

LazyTensorPtr JoinedAlong(std::vector<LazyTensorPtr> parts, int64_t axis) {
  const LazyTensor& first = *parts.at(0);
  RequireFixedWidth(first);
  const size_t along = AxisOf(first, axis);
  Shape shape = first.shape();
  shape[along] = 0;
  for (const LazyTensorPtr& part : parts) {
    Shape expected = first.shape();
    if (part->shape().size() == expected.size()) expected[along] = part->shape()[along];
    if (part->shape() != expected || &part->dtype() != &first.dtype()) {
      throw Usage(fmt::format("{} {} and {} {} cannot be joined along axis {}", first.dtype().name,
                              ShapeText(first.shape()), part->dtype().name,
                              ShapeText(part->shape()), along));
    }
    shape[along] = static_cast<int64_t>(CheckedAdd(shape[along], expected[along]));
  }
  return std::make_shared<JoinedTensor>(std::move(parts), std::move(shape), along);
}

}  // namespace tfdig
