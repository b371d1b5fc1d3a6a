#include "tfdig/graph/shapes/shapes.h"

#include <algorithm>
#include <climits>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

constexpr size_t kMaxRank = 254;  // TensorFlow's own
constexpr int64_t kMaxKnownValues = 2 * kMaxRank;
constexpr int64_t kMaxOutputs = 1 << 16;
constexpr int64_t kBeyondInt32 = int64_t{INT32_MAX} + 1;

int64_t ClampToInt32(int64_t value) { return std::clamp<int64_t>(value, -INT32_MAX, INT32_MAX); }

// At most kBeyondInt32. The dimensions are not negative.
int64_t BoundedCount(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t size : shape) {
    count = std::min(count * std::min(size, kBeyondInt32), kBeyondInt32);
  }
  return count;
}

bool HoldsIndices(DataType dtype) {
  return dtype == tensorflow::DT_INT32 || dtype == tensorflow::DT_INT64;
}

TensorType ConstantType(const NodeDef& node) {
  const TensorProto& tensor = WrittenAttr(node, "value").tensor();
  At("", NodePlace(node), [&] { CheckTensor(tensor); });
  TensorType type{ShapeOf(tensor.tensor_shape()).value_or(Shape{}), std::nullopt, tensor.dtype()};
  if (HoldsIndices(type.dtype) && BoundedCount(type.shape) <= kMaxKnownValues) {
    const DType& dtype = DTypeOf(type.dtype);
    const Bytes bytes = DecodeTensor(tensor);
    Integers& values = type.values.emplace();
    for (size_t at = 0; at < bytes.size(); at += dtype.width) {
      values.push_back(LoadInteger(dtype, bytes.data() + at));
    }
  }
  return type;
}

}  // namespace

void ShapeContext::Require(bool holds, std::string_view otherwise) const {
  if (holds) return;
  std::vector<std::string> shapes;
  shapes.reserve(inputs_.size());
  for (const TensorType* input : inputs_) shapes.push_back(ShapeText(input->shape));
  throw Refused(node_, fmt::format("{} (its inputs are {})", otherwise,
                                   shapes.empty() ? "none" : JoinSome(shapes, 6)));
}

const TensorType& ShapeContext::Operand(size_t input) const {
  Require(input < inputs_.size(), "it has too few inputs");
  return *inputs_[input];
}

const Shape& ShapeContext::ShapeAt(size_t input, size_t rank) const {
  if (ShapeAt(input).size() != rank) {
    Require(false, fmt::format("input {} must have rank {}", input, rank));
  }
  return ShapeAt(input);
}

Integers ShapeContext::Values(size_t input) const {
  const std::optional<Integers>& known = Operand(input).values;
  if (!known) {
    throw Refused(node_, fmt::format("its shape is unknown, as input {} is not constant", input));
  }
  Integers values = *known;
  std::ranges::transform(values, values.begin(), ClampToInt32);
  return values;
}

Integers ShapeContext::Values(size_t input, size_t count) const {
  Integers values = Values(input);
  if (values.size() != count) {
    Require(false, fmt::format("input {} must have {}", input, Counted(count, "value")));
  }
  return values;
}

int64_t ShapeContext::Number(const std::string& attribute) const {
  return ClampToInt32(Attr(attribute).i());
}

Integers ShapeContext::Numbers(const std::string& attribute, size_t count) const {
  Integers numbers;
  for (const int64_t number : Attr(attribute).list().i()) numbers.push_back(ClampToInt32(number));
  if (numbers.size() != count) {
    Require(false, fmt::format("'{}' must have {}", attribute, Counted(count, "number")));
  }
  return numbers;
}

size_t ShapeContext::Axis(int64_t axis, size_t rank) const {
  const auto size = static_cast<int64_t>(rank);
  if (axis < -size || axis >= size) Require(false, fmt::format("there is no axis {}", axis));
  return axis < 0 ? axis + size : axis;
}

int64_t ShapeContext::Count(const Shape& shape) const {
  const int64_t count = BoundedCount(shape);
  Require(count != kBeyondInt32, "a size is beyond int32");
  return count;
}

bool CanInfer(const OpCatalog& ops, const NodeDef& node) {
  return (node.op() == "Const" || FindShapeFunction(node.op()) != nullptr) &&
         ops.Function(node.op()) == nullptr;
}

TensorTypes InferOutputs(const OpCatalog& ops, const NodeDef& node,
                         std::vector<const TensorType*> inputs) {
  const ShapeContext context(ops, node, std::move(inputs));
  const int64_t count = ops.OutputCount(node).value_or(-1);
  context.Require(count >= 0 && count <= kMaxOutputs, "the number of its outputs is out of range");
  const bool is_constant = node.op() == "Const";
  TensorTypes outputs =
      is_constant ? TensorTypes{ConstantType(node)} : FindShapeFunction(node.op())(context);
  outputs.resize(count);
  for (int port = 0; port < count; ++port) {
    TensorType& output = outputs[port];
    if (!is_constant) output.dtype = ops.OutputType(node, port);
    context.Require(output.shape.size() <= kMaxRank, "its result has too many axes");
    for (const int64_t size : output.shape) {
      context.Require(size >= 0, "its result would have a negative size");
      context.Require(size <= INT32_MAX, "a size is beyond int32");
    }
    const int64_t elements = BoundedCount(output.shape);
    if (output.values && (!HoldsIndices(output.dtype) || elements > kMaxKnownValues ||
                          std::ssize(*output.values) != elements)) {
      output.values.reset();
    }
  }
  return outputs;
}

int32_t ByteSize(const NodeDef& node, const TensorType& type) {
  const DType* dtype = FindDType(type.dtype);
  if (dtype == nullptr) throw Refused(node, "the dtype of its output is unknown");
  if (!dtype->is_fixed_width()) {
    throw Refused(node, fmt::format("a transfer cannot hold a {} tensor", dtype->name));
  }
  const int64_t bytes = BoundedCount(type.shape) * static_cast<int64_t>(dtype->width);
  if (bytes > INT32_MAX) {
    throw Refused(node, fmt::format("{} {} takes more than 2 GiB, a size beyond int32", dtype->name,
                                    ShapeText(type.shape)));
  }
  return static_cast<int32_t>(bytes);
}

}  // namespace tfdig::graph
