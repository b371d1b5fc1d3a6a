// Which shape function each op has. To cover another op, add its name to a row, or add a row, and
// give it a case in tests/graph/test_shapes.py.
#include <unordered_map>

#include "tfdig/base/strings.h"
#include "tfdig/graph/shapes/functions.h"

namespace tfdig::graph {
namespace {

struct ShapeRow {
  ShapeFunction function;
  const char* ops;
};

constexpr ShapeRow kShapeTable[] = {
    {shape::Scalars, "NoOp RequantizationRange"},
    {shape::Unchanged,
     "Abs Ceil Cos Dequantize Elu Erf Erfc Exp Floor LRN LeakyRelu Log LogSoftmax LogicalNot Neg "
     "QuantizeDownAndShrinkRange QuantizedRelu QuantizedRelu6 QuantizedReluX Reciprocal Relu Relu6 "
     "Requantize Round Rsqrt Selu Sigmoid Sin Softmax Softplus Sqrt Square Tanh ZerosLike"},
    {shape::Broadcast,
     "Add AddV2 Equal FloorDiv Greater Less LogicalAnd LogicalOr Maximum Minimum Mul Pow "
     "QuantizedAdd QuantizedMul RealDiv SquaredDifference Sub"},
    {shape::AllAlike, "AddN"},
    {shape::BiasAdd, "BiasAdd QuantizedBiasAdd"},
    {shape::Reduce, "Max Mean Min Prod Sum"},
    {shape::ArgReduce, "ArgMax ArgMin"},
    {shape::MatMul, "MatMul QuantizedMatMul"},
    {shape::BatchMatMul, "BatchMatMulV2"},
    {shape::Conv, "Conv2D QuantizedConv2D"},
    {shape::DepthwiseConv, "DepthwiseConv2dNative"},
    {shape::Pool, "AvgPool MaxPool QuantizedAvgPool QuantizedMaxPool"},
    {shape::Resize, "ResizeBilinear ResizeNearestNeighbor"},
    {shape::Quantize, "QuantizeV2"},
    {shape::PassThrough, "Cast Identity StopGradient"},
    {shape::Measure, "Rank Shape Size"},
    {shape::Fill, "Fill"},
    {shape::Reshape, "QuantizedReshape Reshape"},
    {shape::ExpandDims, "ExpandDims"},
    {shape::Squeeze, "Squeeze"},
    {shape::Transpose, "Transpose"},
    {shape::Pad, "MirrorPad Pad PadV2"},
    {shape::Tile, "Tile"},
    {shape::Concat, "Concat ConcatV2 QuantizedConcat"},
    {shape::Pack, "Pack"},
    {shape::Unpack, "Unpack"},
    {shape::SplitEvenly, "Split"},
    {shape::Gather, "GatherV2"},
    {shape::Slice, "Slice"},
    {shape::StridedSlice, "StridedSlice"},
};

}  // namespace

ShapeFunction FindShapeFunction(std::string_view op) {
  static const auto by_op = [] {
    std::unordered_map<std::string_view, ShapeFunction> functions;
    for (const ShapeRow& row : kShapeTable) {
      for (const std::string_view name : Split(row.ops, ' ')) functions[name] = row.function;
    }
    return functions;
  }();
  const auto found = by_op.find(op);
  return found == by_op.end() ? nullptr : found->second;
}

}  // namespace tfdig::graph
