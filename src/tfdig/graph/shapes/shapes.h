// Shape inference for graphs whose inputs have known shapes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/graph/ops.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::graph {

using Integers = std::vector<int64_t>;

// Every dimension is known, and at most INT32_MAX.
struct TensorType {
  Shape shape;
  // Of a small integer tensor that depends on constants and shapes alone.
  std::optional<Integers> values;
  DataType dtype = tensorflow::DT_INVALID;
};
using TensorTypes = std::vector<TensorType>;

// What a shape function sees of its node. Numbers from the graph come clamped to the range of
// int32, so that a product of two cannot overflow. Each call refuses the node if it must.
class ShapeContext {
 public:
  ShapeContext(const OpCatalog& ops, const NodeDef& node, std::vector<const TensorType*> inputs)
      : ops_(ops), node_(node), inputs_(std::move(inputs)) {}

  const std::string& op() const { return node_.op(); }
  size_t input_count() const { return inputs_.size(); }
  const TensorType& Operand(size_t input) const;
  const Shape& ShapeAt(size_t input) const { return Operand(input).shape; }
  const Shape& ShapeAt(size_t input, size_t rank) const;
  Integers Values(size_t input) const;
  Integers Values(size_t input, size_t count) const;

  const AttrValue& Attr(const std::string& name) const { return ops_.Attr(node_, name); }
  int64_t Number(const std::string& attribute) const;
  Integers Numbers(const std::string& attribute, size_t count) const;
  // Counts a negative axis from the end.
  size_t Axis(int64_t axis, size_t rank) const;
  // The number of elements.
  int64_t Count(const Shape& shape) const;

  void Require(bool holds, std::string_view otherwise) const;

 private:
  const OpCatalog& ops_;
  const NodeDef& node_;
  std::vector<const TensorType*> inputs_;
};

// Gives the shapes of the outputs, and their values where it can. The rest are scalars, such as the
// range of a quantized tensor. Dtypes come from the op's definition.
using ShapeFunction = TensorTypes (*)(const ShapeContext& context);

// From the table in table.cc. Null if the op is not in it.
ShapeFunction FindShapeFunction(std::string_view op);
// Whether InferOutputs knows the node's op.
bool CanInfer(const OpCatalog& ops, const NodeDef& node);
TensorTypes InferOutputs(const OpCatalog& ops, const NodeDef& node,
                         std::vector<const TensorType*> inputs);

// Refuses a tensor that has no fixed size, or more bytes than an int32 counts.
int32_t ByteSize(const NodeDef& node, const TensorType& type);

}  // namespace tfdig::graph
