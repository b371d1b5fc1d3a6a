#include <algorithm>
#include <bit>

#include "tfdig/graph/shapes/functions.h"

namespace tfdig::graph::shape {
namespace {

// The elements of input 0 in another shape.
TensorTypes Reshaped(const ShapeContext& context, Shape shape) {
  return {{std::move(shape), context.Operand(0).values}};
}

// The values of some inputs, one after another.
std::optional<Integers> JoinedValues(const ShapeContext& context, size_t first, size_t count) {
  Integers joined;
  for (size_t i = first; i < first + count; ++i) {
    const std::optional<Integers>& values = context.Operand(i).values;
    if (!values) return std::nullopt;
    joined.insert(joined.end(), values->begin(), values->end());
  }
  return joined;
}

// The positions that a slice takes from one axis.
struct Stride {
  int64_t start;
  int64_t step;
  int64_t count;
};

// Values are followed through vectors alone, which is what shapes are.
std::optional<Integers> SlicedValues(const ShapeContext& context,
                                     const std::vector<Stride>& strides) {
  const std::optional<Integers>& values = context.Operand(0).values;
  if (!values || strides.size() != 1) return std::nullopt;
  Integers taken;
  for (int64_t i = 0; i < strides[0].count; ++i) {
    taken.push_back((*values)[strides[0].start + i * strides[0].step]);
  }
  return taken;
}

// As Python's slices do. An end that is not given is as far as the axis goes.
Stride ClampedStride(int64_t size, std::optional<int64_t> begin, std::optional<int64_t> end,
                     int64_t step) {
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = step > 0 ? size : size - 1;
  const auto place = [&](int64_t at) { return std::clamp(at < 0 ? at + size : at, low, high); };
  const int64_t from = begin ? place(*begin) : (step > 0 ? low : high);
  const int64_t to = end ? place(*end) : (step > 0 ? high : low);
  const int64_t distance = std::max<int64_t>(step > 0 ? to - from : from - to, 0);
  return {from, step, (distance + std::abs(step) - 1) / std::abs(step)};
}

}  // namespace

TensorTypes PassThrough(const ShapeContext& context) {
  return Reshaped(context, context.ShapeAt(0));
}

TensorTypes Measure(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  if (context.op() == "Shape") return {{Shape{std::ssize(shape)}, shape}};
  return {{Shape{}, Integers{context.op() == "Rank" ? std::ssize(shape) : context.Count(shape)}}};
}

TensorTypes Fill(const ShapeContext& context) { return {{context.Values(0)}}; }

TensorTypes Reshape(const ShapeContext& context) {
  const int64_t count = context.Count(context.ShapeAt(0));
  Shape shape = context.Values(1);
  const auto open = std::ranges::find(shape, -1);
  if (open != shape.end()) *open = 1;
  context.Require(std::ranges::all_of(shape, [](int64_t size) { return size >= 0; }),
                  "the new shape has a negative size");
  if (open != shape.end()) {
    context.Require(context.Count(shape) > 0, "-1 is ambiguous beside a size of 0");
    *open = count / context.Count(shape);
  }
  context.Require(context.Count(shape) == count,
                  "the elements do not fit the shape " + ShapeText(context.Values(1)));
  return Reshaped(context, shape);
}

TensorTypes ExpandDims(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  shape.insert(shape.begin() + context.Axis(context.Values(1, 1)[0], shape.size() + 1), 1);
  return Reshaped(context, shape);
}

TensorTypes Squeeze(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  const auto& axes = context.Attr("squeeze_dims").list().i();
  constexpr int64_t kDropped = -1;
  for (const int64_t given : axes) {
    const size_t axis = context.Axis(given, shape.size());
    context.Require(context.ShapeAt(0)[axis] == 1, "it drops an axis whose size is not 1");
    shape[axis] = kDropped;
  }
  std::erase(shape, axes.empty() ? 1 : kDropped);
  return Reshaped(context, shape);
}

TensorTypes Transpose(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  std::vector<bool> used(shape.size());
  Shape result;
  for (const int64_t given : context.Values(1, shape.size())) {
    const size_t axis = context.Axis(given, shape.size());
    context.Require(!used[axis], "it names an axis twice");
    used[axis] = true;
    result.push_back(shape[axis]);
  }
  return {{result}};
}

TensorTypes Pad(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  context.Require(context.ShapeAt(1) == Shape{std::ssize(shape), 2},
                  "its margins must be a pair for each axis");
  const Integers margins = context.Values(1);
  for (size_t i = 0; i < margins.size(); ++i) {
    context.Require(margins[i] >= 0, "a margin is negative");
    shape[i / 2] += margins[i];
  }
  return {{shape}};
}

TensorTypes Tile(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  std::ranges::transform(shape, context.Values(1, shape.size()), shape.begin(), std::multiplies{});
  return {{shape}};
}

TensorTypes Concat(const ShapeContext& context) {
  context.Require(context.Number("N") > 0, "it joins nothing");
  const auto count = static_cast<size_t>(context.Number("N"));
  const size_t first = context.op() == "ConcatV2" ? 0 : 1;  // the rest take the axis first
  Shape shape = context.ShapeAt(first);
  const size_t axis = context.Axis(context.Values(first == 0 ? count : 0, 1)[0], shape.size());
  for (size_t i = first + 1; i < first + count; ++i) {
    Shape part = context.ShapeAt(i, shape.size());
    part[axis] = shape[axis] += part[axis];
    context.Require(part == shape, "the shapes differ on another axis than the joined one");
  }
  return {{shape, axis == 0 ? JoinedValues(context, first, count) : std::nullopt}};
}

TensorTypes Pack(const ShapeContext& context) {
  Shape shape = AllAlike(context)[0].shape;
  const size_t axis = context.Axis(context.Number("axis"), shape.size() + 1);
  shape.insert(shape.begin() + axis, static_cast<int64_t>(context.input_count()));
  return {{shape, axis == 0 ? JoinedValues(context, 0, context.input_count()) : std::nullopt}};
}

TensorTypes Unpack(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  const size_t axis = context.Axis(context.Number("axis"), shape.size());
  context.Require(shape[axis] == context.Number("num"), "'num' is not the size of the axis");
  shape.erase(shape.begin() + axis);
  TensorTypes outputs(context.Number("num"), {shape});
  if (const std::optional<Integers>& values = context.Operand(0).values; values && shape.empty()) {
    for (size_t i = 0; i < outputs.size(); ++i) outputs[i].values = Integers{(*values)[i]};
  }
  return outputs;
}

TensorTypes SplitEvenly(const ShapeContext& context) {
  Shape shape = context.ShapeAt(1);
  const size_t axis = context.Axis(context.Values(0, 1)[0], shape.size());
  const int64_t parts = context.Number("num_split");
  context.Require(parts > 0 && shape[axis] % parts == 0, "the axis does not split evenly");
  shape[axis] /= parts;
  return TensorTypes(parts, {shape});
}

TensorTypes Gather(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  const Shape& indices = context.ShapeAt(1);
  const size_t axis = context.Axis(context.Values(2, 1)[0], shape.size());
  int64_t batch = context.Number("batch_dims");
  if (batch < 0) batch += std::ssize(indices);
  context.Require(batch >= 0 && static_cast<size_t>(batch) <= std::min(axis, indices.size()) &&
                      std::equal(indices.begin(), indices.begin() + batch, shape.begin()),
                  "the batch dimensions do not fit");
  shape.insert(shape.erase(shape.begin() + axis), indices.begin() + batch, indices.end());
  return {{shape}};
}

TensorTypes Slice(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  const Integers begin = context.Values(1, shape.size());
  Shape size = context.Values(2, shape.size());
  std::vector<Stride> strides;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (size[axis] == -1) size[axis] = shape[axis] - begin[axis];
    context.Require(begin[axis] >= 0 && size[axis] >= 0 && begin[axis] + size[axis] <= shape[axis],
                    "the slice lies outside its input");
    strides.push_back({begin[axis], 1, size[axis]});
  }
  return {{size, SlicedValues(context, strides)}};
}

TensorTypes StridedSlice(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  const Integers begin = context.Values(1);
  const Integers end = context.Values(2, begin.size());
  const Integers steps = context.Values(3, begin.size());
  context.Require(begin.size() < 32, "it has too many indices");
  const auto mask = [&](const char* name) {
    return static_cast<uint32_t>(context.Attr(name).i()) & ((1U << begin.size()) - 1);
  };
  const uint32_t ellipsis = mask("ellipsis_mask");
  const uint32_t new_axes = mask("new_axis_mask") & ~ellipsis;
  const size_t indexed = begin.size() - std::popcount(ellipsis | new_axes);
  context.Require(std::popcount(ellipsis) <= 1, "it has several ellipses");
  context.Require(indexed <= shape.size(), "it has more indices than its input has axes");

  Shape result;
  std::vector<Stride> strides;  // one for each axis of the input so far
  const auto take_whole = [&](size_t axes) {
    for (; axes > 0; --axes) {
      result.push_back(shape[strides.size()]);
      strides.push_back({0, 1, result.back()});
    }
  };
  for (size_t i = 0; i < begin.size(); ++i) {
    const uint32_t bit = 1U << i;
    if ((ellipsis & bit) != 0) {
      take_whole(shape.size() - indexed);
    } else if ((new_axes & bit) != 0) {
      result.push_back(1);
    } else if (const int64_t size = shape[strides.size()]; (mask("shrink_axis_mask") & bit) != 0) {
      context.Require(begin[i] >= -size && begin[i] < size, "an index lies outside its input");
      strides.push_back({begin[i] < 0 ? begin[i] + size : begin[i], 1, 1});
    } else {
      context.Require(steps[i] != 0, "a stride is 0");
      const auto given = [&](const char* masked, int64_t at) {
        return (mask(masked) & bit) != 0 ? std::nullopt : std::optional(at);
      };
      strides.push_back(
          ClampedStride(size, given("begin_mask", begin[i]), given("end_mask", end[i]), steps[i]));
      result.push_back(strides.back().count);
    }
  }
  take_whole(shape.size() - strides.size());
  return {{result, SlicedValues(context, strides)}};
}

}  // namespace tfdig::graph::shape
