#include "tfdig/graph/constants.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/nodes.h"
#include "tfdig/messages/graph_transfer.pb.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

// The canonical bytes that the tensor stands for, or 0 if its message is about that large itself.
uint64_t ImpliedBytes(const TensorProto& tensor) {
  if (!tensor.tensor_content().empty()) return 0;
  const uint64_t count = ElementCount(ShapeOf(tensor.tensor_shape()).value_or(Shape{}));
  uint64_t width = DTypeOf(tensor.dtype()).width;
  if (width == 0) {
    if (count <= static_cast<uint64_t>(tensor.string_val_size())) return 0;
    width =
        sizeof(uint64_t) + (tensor.string_val().empty() ? 0 : tensor.string_val().rbegin()->size());
  }
  const uint64_t bytes = CheckedMultiply(count, width);
  return bytes / sizeof(uint64_t) <= tensor.ByteSizeLong() ? 0 : bytes;
}

// Canonical bytes, handed out in pieces of whole elements.
class ElementStream final : public Stream {
 public:
  ElementStream(const DType& dtype, Bytes bytes) : dtype_(dtype), rest_(std::move(bytes)) {}

  Bytes Next() override {
    size_t size = std::min(rest_.size(), kChunkSize);
    if (size > 0 && !dtype_.is_fixed_width())
      size = sizeof(uint64_t) + Load<uint64_t>(rest_.data());
    Bytes piece = rest_.Sub(0, size);
    rest_ = rest_.Sub(size);
    return piece;
  }

 private:
  const DType& dtype_;
  Bytes rest_;
};

Bytes CutRegion(const TensorInfo& tensor, std::string_view whole, const Region& region) {
  std::string kept;
  Shape position(tensor.shape.size());
  while (!whole.empty()) {
    const size_t size = tensor.dtype->is_fixed_width()
                            ? tensor.dtype->width
                            : sizeof(uint64_t) + Load<uint64_t>(whole.data());
    bool is_inside = true;
    for (size_t axis = 0; axis < position.size(); ++axis) {
      const int64_t within = position[axis] - region.offset[axis];
      is_inside &= within >= 0 && within < region.shape[axis];
    }
    if (is_inside) kept.append(whole.substr(0, size));
    whole.remove_prefix(size);
    for (size_t axis = position.size(); axis-- > 0 && ++position[axis] == tensor.shape[axis];) {
      position[axis] = 0;
    }
  }
  return Bytes::Own(std::move(kept));
}

}  // namespace

void ExpansionBudget::Charge(const TensorProto& tensor) {
  CheckTensor(tensor);
  const std::lock_guard lock(mutex_);  // ByteSizeLong writes to the message
  const uint64_t bytes = ImpliedBytes(tensor);
  if (bytes == 0 || charged_.contains(&tensor)) return;
  CheckItemSize(bytes, "a constant that repeats its last value");
  CheckItemSize(total_ + bytes, "the sum of the constants that repeat their last value");
  total_ += bytes;
  charged_.insert(&tensor);
}

void CheckTransferConstant(const tensorflow::GraphTransferConstNodeInfo& constant) {
  const Shape shape(constant.shape().begin(), constant.shape().end());
  if (shape.size() != 4 || std::ranges::min(shape) < 0) {
    throw Damaged({.cause = fmt::format("its shape {} is not four sizes", ShapeText(shape))});
  }
  if (constant.dtype() == tensorflow::DT_INVALID) return;
  const DType& dtype = DTypeOf(constant.dtype());
  if (!dtype.is_fixed_width()) {
    throw Damaged({.cause = fmt::format("a transfer cannot hold a {} constant", dtype.name)});
  }
  const uint64_t size = CheckedMultiply(ElementCount(shape), dtype.width);
  if (constant.data().size() != size) {
    throw Damaged({.cause = fmt::format("it has {} of data, but {} {} takes {}",
                                        Counted(constant.data().size(), "byte"), dtype.name,
                                        ShapeText(shape), WithCommas(size))});
  }
}

ConstantStore::ConstantStore(std::string path, const GraphDef& graph) : path_(std::move(path)) {
  for (const NodeDef& node : graph.node()) {
    if (node.op() != "Const") continue;
    const TensorProto& tensor = WrittenAttr(node, "value").tensor();
    Add(node.name(), tensor.dtype(), ShapeOf(tensor.tensor_shape()).value_or(Shape{}), {&tensor});
  }
  Sort();
}

ConstantStore::ConstantStore(std::string path, const tensorflow::GraphTransferInfo& transfer)
    : path_(std::move(path)) {
  for (const auto& constant : transfer.const_node_info()) {
    if (constant.dtype() == tensorflow::DT_INVALID) continue;
    Add(constant.name(), constant.dtype(), {constant.shape().begin(), constant.shape().end()},
        {nullptr, &constant});
  }
  Sort();
}

void ConstantStore::Add(const std::string& name, int dtype, Shape shape, Origin origin) {
  At(path_, TensorPlace(name), [&] {
    if (!origins_.emplace(name, origin).second) throw Damaged({.cause = "the name is used twice"});
    ElementCount(shape);  // refuses a shape that is none
    tensors_.push_back({name, &DTypeOf(dtype), std::move(shape)});
  });
}

void ConstantStore::Sort() { std::ranges::sort(tensors_, {}, &TensorInfo::name); }

const ConstantStore::Origin& ConstantStore::OriginOf(const TensorInfo& tensor) const {
  return origins_.at(tensor.name);
}

void ConstantStore::CheckStructure(const TensorInfo& tensor) const {
  const Origin& origin = OriginOf(tensor);
  At(path_, TensorPlace(tensor.name), [&] {
    origin.proto != nullptr ? budget_.Charge(*origin.proto) : CheckTransferConstant(*origin.flat);
  });
}

StreamPtr ConstantStore::Read(const TensorInfo& tensor, const Region& region) const {
  CheckStructure(tensor);
  const Origin& origin = OriginOf(tensor);
  const bool is_whole = region == Region::Whole(tensor.shape);
  return At(path_, TensorPlace(tensor.name), [&]() -> StreamPtr {
    if (origin.proto != nullptr && is_whole) return StreamTensor(*origin.proto);
    Bytes bytes =
        origin.proto != nullptr ? DecodeTensor(*origin.proto) : Bytes{origin.flat->data()};
    if (!is_whole) bytes = CutRegion(tensor, bytes.view, region);
    return std::make_unique<ElementStream>(*tensor.dtype, std::move(bytes));
  });
}

}  // namespace tfdig::graph
