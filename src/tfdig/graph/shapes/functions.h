// The shape functions that table.cc gives to ops.
#pragma once

#include "tfdig/graph/shapes/shapes.h"

namespace tfdig::graph::shape {

// shape_math.cc: ops that compute.
TensorTypes Scalars(const ShapeContext& context);
TensorTypes Unchanged(const ShapeContext& context);
TensorTypes Broadcast(const ShapeContext& context);
TensorTypes AllAlike(const ShapeContext& context);
TensorTypes BiasAdd(const ShapeContext& context);
TensorTypes Reduce(const ShapeContext& context);
TensorTypes ArgReduce(const ShapeContext& context);
TensorTypes MatMul(const ShapeContext& context);
TensorTypes BatchMatMul(const ShapeContext& context);
TensorTypes Conv(const ShapeContext& context);
TensorTypes DepthwiseConv(const ShapeContext& context);
TensorTypes Pool(const ShapeContext& context);
TensorTypes Resize(const ShapeContext& context);
TensorTypes Quantize(const ShapeContext& context);

// shape_array.cc: ops that move elements about.
TensorTypes PassThrough(const ShapeContext& context);
TensorTypes Measure(const ShapeContext& context);
TensorTypes Fill(const ShapeContext& context);
TensorTypes Reshape(const ShapeContext& context);
TensorTypes ExpandDims(const ShapeContext& context);
TensorTypes Squeeze(const ShapeContext& context);
TensorTypes Transpose(const ShapeContext& context);
TensorTypes Pad(const ShapeContext& context);
TensorTypes Tile(const ShapeContext& context);
TensorTypes Concat(const ShapeContext& context);
TensorTypes Pack(const ShapeContext& context);
TensorTypes Unpack(const ShapeContext& context);
TensorTypes SplitEvenly(const ShapeContext& context);
TensorTypes Gather(const ShapeContext& context);
TensorTypes Slice(const ShapeContext& context);
TensorTypes StridedSlice(const ShapeContext& context);

}  // namespace tfdig::graph::shape
