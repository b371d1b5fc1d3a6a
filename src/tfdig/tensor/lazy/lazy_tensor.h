// Tensors that are made from others by moving elements. Nothing is read until they are.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "tfdig/tensor/store.h"

namespace tfdig {

// Immutable and thread-safe. It must outlive its streams.
class LazyTensor {
 public:
  LazyTensor(const DType& dtype, Shape shape) : dtype_(dtype), shape_(std::move(shape)) {}
  virtual ~LazyTensor() = default;

  const DType& dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  // These are as in TensorStore.
  virtual StreamPtr Read(const Region& region) const = 0;
  virtual void CheckStructure() const = 0;

 private:
  const DType& dtype_;
  Shape shape_;
};
using LazyTensorPtr = std::shared_ptr<const LazyTensor>;

// The store must outlive it.
LazyTensorPtr Stored(const TensorStore& store, const TensorInfo& tensor);
// Only a floating dtype takes another value than 0.
LazyTensorPtr Filled(const DType& dtype, Shape shape, double value);

// These throw a usage error, which names no tensor, if the arguments do not fit. Negative axes
// count from the end.

// Axis i of the result is axes[i] of `tensor`. With none, they are reversed.
LazyTensorPtr Transposed(LazyTensorPtr tensor, std::vector<int64_t> axes = {});
// One size may be -1, for what is left.
LazyTensorPtr Reshaped(LazyTensorPtr tensor, Shape shape);
// Consecutive parts along an axis. Sizes of -1 share what is left equally.
std::vector<LazyTensorPtr> SplitAlong(const LazyTensorPtr& tensor, int64_t axis, Shape sizes);
LazyTensorPtr JoinedAlong(std::vector<LazyTensorPtr> parts, int64_t axis);

// Throws a usage error if the tensor has no such axis.
size_t AxisOf(const LazyTensor& tensor, int64_t axis);
// Throws a usage error for strings and variants, which cannot be moved by their place.
void RequireFixedWidth(const LazyTensor& tensor);

}  // namespace tfdig
