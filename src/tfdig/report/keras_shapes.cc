#include "tfdig/report/keras_shapes.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/layers.h"

namespace tfdig::report {
namespace {

using keras::TextOf;

constexpr std::string_view kShapeKeepers =
    "InputLayer Activation Softmax ReLU LeakyReLU PReLU ELU Dropout SpatialDropout GaussianNoise "
    "BatchNormalization LayerNormalization GroupNormalization Normalization Rescaling RandomFlip "
    "RandomRotation RandomZoom RandomContrast Masking Add Subtract Multiply Average Maximum "
    "Minimum";

// A size from a config may be anything. One that no product can be made of counts as unknown.
int64_t SaneSize(int64_t size) { return size >= 0 && size <= INT32_MAX ? size : -1; }

int64_t SizeIn(Json value) { return SaneSize(value.integer().value_or(-1)); }

int64_t SizeProduct(int64_t a, int64_t b) { return a < 0 || b < 0 ? -1 : SaneSize(a * b); }

// A setting is one number for all axes, or one for each.
int64_t SizeOnAxis(Json setting, size_t axis, int64_t otherwise) {
  if (setting.is_null()) return otherwise;
  const std::optional<Shape> each = ShapeIn(setting);
  return !each ? SizeIn(setting) : axis < each->size() ? (*each)[axis] : -1;
}

// Of a convolution or a pooling.
int64_t SlidSize(Json settings, size_t axis, int64_t size) {
  const int64_t window =
      SizeOnAxis(settings["kernel_size"], axis, SizeOnAxis(settings["pool_size"], axis, -1));
  const int64_t stride = SizeOnAxis(settings["strides"], axis, window);
  const int64_t dilation = SizeOnAxis(settings["dilation_rate"], axis, 1);
  if (size < 0 || std::min({window, stride, dilation}) < 1) return -1;
  if (settings["padding"].text() == "valid") size -= (window - 1) * dilation;
  return size < 1 ? -1 : (size + stride - 1) / stride;
}

// `kind` lacks its "2D". The channels come last here, whatever the layer's format.
std::optional<Shape> SpatialShapeAfter(const std::string& kind, Json settings, Shape shape) {
  const std::span<int64_t> space = std::span(shape).subspan(1, shape.size() - 2);
  if (HasWord("GlobalAveragePooling GlobalMaxPooling", kind)) {
    if (settings["keepdims"].truth() != true) return Shape{shape.front(), shape.back()};
    std::ranges::fill(space, 1);
    return shape;
  }
  if (HasWord("Conv SeparableConv", kind)) {
    shape.back() = SizeIn(settings["filters"]);
  } else if (kind == "DepthwiseConv") {
    shape.back() = SizeProduct(shape.back(), SizeIn(settings["depth_multiplier"]));
  } else if (!HasWord("MaxPooling AveragePooling", kind)) {
    return std::nullopt;
  }
  for (size_t axis = 0; axis < space.size(); ++axis)
    space[axis] = SlidSize(settings, axis, space[axis]);
  return shape;
}

}  // namespace

Json Untupled(Json value) {
  return value["class_name"].text() == "__tuple__" ? value["items"] : value;
}

std::optional<Shape> ShapeIn(Json value) {
  Shape shape;
  bool is_shape = Untupled(value).is_array();
  Untupled(value).ForEachItem([&](Json size) {
    is_shape &= size.is_null() || size.integer().has_value();
    shape.push_back(SizeIn(size));
  });
  return is_shape ? std::optional(shape) : std::nullopt;
}

std::optional<Shape> ShapeAfter(Json layer, const Shape& input) {
  std::string kind = TextOf(layer["class_name"]);
  const bool is_spatial = kind.ends_with("1D") || kind.ends_with("2D") || kind.ends_with("3D");
  if (is_spatial) kind.resize(kind.size() - 2);
  const Json settings = layer["config"];
  if (HasWord(kShapeKeepers, kind)) return input;
  if (input.empty()) return std::nullopt;
  if (kind == "Sequential") {
    std::optional<Shape> shape = input;
    keras::LayersOf(layer).ForEachItem([&](Json inner) {
      if (shape) shape = ShapeAfter(inner, *shape);
    });
    return shape;
  }
  Shape shape = input;
  if (is_spatial && shape.size() > 2) {
    if (settings["data_format"].text() != "channels_first")
      return SpatialShapeAfter(kind, settings, shape);
    std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
    std::optional<Shape> after = SpatialShapeAfter(kind, settings, shape);
    if (after) std::rotate(after->begin() + 1, after->end() - 1, after->end());
    return after;
  }
  if (kind == "Dense") {
    shape.back() = SizeIn(settings["units"]);
  } else if (kind == "Embedding") {
    shape.push_back(SizeIn(settings["output_dim"]));
  } else if (kind == "Flatten") {
    shape = {input[0], std::accumulate(input.begin() + 1, input.end(), int64_t{1}, SizeProduct)};
  } else if (HasWord("LSTM GRU SimpleRNN", kind) && shape.size() == 3) {
    shape.back() = SizeIn(settings["units"]);
    if (settings["return_sequences"].truth() != true) shape.erase(shape.begin() + 1);
  } else {
    return std::nullopt;
  }
  return shape;
}

}  // namespace tfdig::report
