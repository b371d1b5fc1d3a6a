#include <algorithm>

#include "tfdig/graph/shapes/functions.h"

namespace tfdig::graph::shape {
namespace {

Shape BroadcastPair(const ShapeContext& context, Shape a, Shape b) {
  if (a.size() < b.size()) a.swap(b);
  b.insert(b.begin(), a.size() - b.size(), 1);
  for (size_t axis = 0; axis < a.size(); ++axis) {
    context.Require(a[axis] == b[axis] || a[axis] == 1 || b[axis] == 1,
                    "the shapes do not broadcast");
    if (a[axis] == 1) a[axis] = b[axis];
  }
  return a;
}

// False on overflow, and for an op that shapes are not computed with.
bool Calculate(const std::string& op, int64_t a, int64_t b, int64_t& result) {
  if (op == "Add" || op == "AddV2") return !__builtin_add_overflow(a, b, &result);
  if (op == "Sub") return !__builtin_sub_overflow(a, b, &result);
  if (op == "Mul" || op == "Prod") return !__builtin_mul_overflow(a, b, &result);
  if (op == "FloorDiv" && a >= 0 && b > 0) {
    result = a / b;
    return true;
  }
  result = IsOneOf(op, {"Max", "Maximum"}) ? std::max(a, b) : std::min(a, b);
  return IsOneOf(op, {"Max", "Maximum", "Min", "Minimum"});
}

std::optional<Integers> CalculateEach(const ShapeContext& context) {
  const TensorType& a = context.Operand(0);
  const TensorType& b = context.Operand(1);
  if (!a.values || !b.values || a.values->empty() || b.values->empty()) return std::nullopt;
  if (a.shape != b.shape && a.values->size() != 1 && b.values->size() != 1) return std::nullopt;
  Integers results(std::max(a.values->size(), b.values->size()));
  for (size_t i = 0; i < results.size(); ++i) {
    const int64_t left = (*a.values)[i % a.values->size()];
    const int64_t right = (*b.values)[i % b.values->size()];
    if (!Calculate(context.op(), left, right, results[i])) return std::nullopt;
  }
  return results;
}

std::optional<Integers> CalculateAll(const ShapeContext& context) {
  const std::optional<Integers>& values = context.Operand(0).values;
  if (!values || values->empty()) return std::nullopt;
  int64_t result = values->front();
  for (size_t i = 1; i < values->size(); ++i) {
    if (!Calculate(context.op(), result, (*values)[i], result)) return std::nullopt;
  }
  return Integers{result};
}

// The rows and columns of a product, from the last two axes of each side.
Shape MatrixProduct(const ShapeContext& context, const char* flip_a, const char* flip_b) {
  const Shape& a = context.ShapeAt(0);
  const Shape& b = context.ShapeAt(1);
  context.Require(a.size() >= 2 && b.size() >= 2, "its inputs must be matrices");
  const int a_inner = context.Attr(flip_a).b() ? 1 : 0;  // counted from the end
  const int b_inner = context.Attr(flip_b).b() ? 0 : 1;
  context.Require(a.rbegin()[a_inner] == b.rbegin()[b_inner], "the inner dimensions differ");
  return {a.rbegin()[1 - a_inner], b.rbegin()[1 - b_inner]};
}

bool ChannelsComeFirst(const ShapeContext& context) {
  const std::string& format = context.Attr("data_format").s();
  context.Require(IsOneOf(format, {"", "NHWC", "NCHW"}), "its data_format is not covered");
  return format == "NCHW";
}

// Slides a window, given for all four axes, over input 0.
Shape Windowed(const ShapeContext& context, const Integers& window) {
  Shape shape = context.ShapeAt(0, 4);
  const std::string& padding = context.Attr("padding").s();
  context.Require(IsOneOf(padding, {"SAME", "VALID", "EXPLICIT"}), "its padding is unknown");
  const Integers strides = context.Numbers("strides", 4);
  const Integers dilations =
      context.Attr("dilations").has_list() ? context.Numbers("dilations", 4) : Integers(4, 1);
  const Integers margins =
      padding == "EXPLICIT" ? context.Numbers("explicit_paddings", 8) : Integers(8, 0);
  for (size_t axis = 0; axis < 4; ++axis) {
    context.Require(std::min({strides[axis], dilations[axis], window[axis]}) > 0,
                    "windows, strides and dilations must be positive");
    const int64_t reach = padding == "SAME" ? 0 : (window[axis] - 1) * dilations[axis];
    const int64_t room = shape[axis] + margins[2 * axis] + margins[2 * axis + 1] - reach;
    context.Require(room >= 0, "the window is larger than the input");
    shape[axis] = (room + strides[axis] - 1) / strides[axis];
  }
  return shape;
}

TensorTypes Convolved(const ShapeContext& context, bool is_depthwise) {
  const Shape& filter = context.ShapeAt(1, 4);
  const bool channels_first = ChannelsComeFirst(context);
  Shape shape = Windowed(context, channels_first ? Integers{1, 1, filter[0], filter[1]}
                                                 : Integers{1, filter[0], filter[1], 1});
  int64_t& channels = shape[channels_first ? 1 : 3];
  const bool is_grouped = !is_depthwise && filter[2] > 0 && channels % filter[2] == 0;
  context.Require(channels == filter[2] || is_grouped, "the filter does not fit the channels");
  channels = is_depthwise ? filter[2] * filter[3] : filter[3];
  return {{shape}};
}

}  // namespace

TensorTypes Scalars(const ShapeContext&) { return {}; }

TensorTypes Unchanged(const ShapeContext& context) { return {{context.ShapeAt(0)}}; }

TensorTypes Broadcast(const ShapeContext& context) {
  return {{BroadcastPair(context, context.ShapeAt(0), context.ShapeAt(1)), CalculateEach(context)}};
}

TensorTypes AllAlike(const ShapeContext& context) {
  for (size_t i = 1; i < context.input_count(); ++i) {
    context.Require(context.ShapeAt(i) == context.ShapeAt(0), "the shapes differ");
  }
  return Unchanged(context);
}

TensorTypes BiasAdd(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  const size_t axis = context.Axis(ChannelsComeFirst(context) ? 1 : -1, shape.size());
  context.Require(context.ShapeAt(1, 1)[0] == shape[axis], "the bias does not fit the channels");
  return {{shape}};
}

TensorTypes Reduce(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  std::vector<bool> reduced(shape.size());
  for (const int64_t axis : context.Values(1)) reduced[context.Axis(axis, shape.size())] = true;
  Shape result;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (!reduced[axis]) {
      result.push_back(shape[axis]);
    } else if (context.Attr("keep_dims").b()) {
      result.push_back(1);
    }
  }
  return {{result, CalculateAll(context)}};
}

TensorTypes ArgReduce(const ShapeContext& context) {
  Shape shape = context.ShapeAt(0);
  shape.erase(shape.begin() + context.Axis(context.Values(1, 1)[0], shape.size()));
  return {{shape}};
}

TensorTypes MatMul(const ShapeContext& context) {
  context.ShapeAt(0, 2);
  context.ShapeAt(1, 2);
  return {{MatrixProduct(context, "transpose_a", "transpose_b")}};
}

TensorTypes BatchMatMul(const ShapeContext& context) {
  const Shape product = MatrixProduct(context, "adj_x", "adj_y");
  const Shape& a = context.ShapeAt(0);
  const Shape& b = context.ShapeAt(1);
  Shape shape = BroadcastPair(context, {a.begin(), a.end() - 2}, {b.begin(), b.end() - 2});
  shape.insert(shape.end(), product.begin(), product.end());
  return {{shape}};
}

TensorTypes Conv(const ShapeContext& context) { return Convolved(context, false); }

TensorTypes DepthwiseConv(const ShapeContext& context) { return Convolved(context, true); }

TensorTypes Pool(const ShapeContext& context) {
  return {{Windowed(context, context.Numbers("ksize", 4))}};
}

TensorTypes Resize(const ShapeContext& context) {
  const Shape& image = context.ShapeAt(0, 4);
  const Integers size = context.Values(1, 2);
  return {{{image[0], size[0], size[1], image[3]}}};
}

// Quantized along an axis, it has a range for each position.
TensorTypes Quantize(const ShapeContext& context) {
  const Shape& shape = context.ShapeAt(0);
  if (!context.Attr("axis").has_i() || context.Number("axis") == -1) return {{shape}};
  const Shape range = {shape[context.Axis(context.Number("axis"), shape.size())]};
  return {{shape}, {range}, {range}};
}

}  // namespace tfdig::graph::shape
