#include "tfdig/report/picture.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "tfdig/base/bytes.h"
#include "tfdig/rows/values.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"

namespace tfdig::report {
namespace {

constexpr int64_t kLeastPictureSide = 8;
constexpr int64_t kMostPictureSide = 128;

// Of the files that browsers show; else empty.
std::string_view ImageFormatOf(std::string_view content) {
  const std::string_view extension = dataset::ExtensionOf(content);
  if (extension == "jpg") return "jpeg";
  for (const std::string_view format : {"png", "gif", "webp", "bmp"}) {
    if (extension == format) return format;
  }
  return {};
}

struct Raster {
  int64_t count = 1;
  int64_t height = 0;
  int64_t width = 0;
  int64_t channels = 1;
};

std::optional<Raster> RasterOf(const dataset::Tensor& tensor) {
  const bool is_byte = tensor.dtype->name == "uint8";
  if (!is_byte && tensor.dtype->type_class != TypeClass::kFloat) return {};
  Shape shape = tensor.shape;
  if (shape.size() == 2 && is_byte) shape.push_back(1);
  if (shape.size() == 3) shape.insert(shape.begin(), 1);
  if (shape.size() != 4 || std::min(shape[1], shape[2]) < kLeastPictureSide) return {};
  if (shape[3] != 1 && shape[3] != 3 && shape[3] != 4) return {};
  return Raster{shape[0], shape[1], shape[2], shape[3]};
}

std::string BitmapHeader(uint32_t width, uint32_t height) {
  constexpr uint32_t kHeaderSize = 54;
  constexpr uint32_t kOnePlaneOf32Bits = 1 | 32 << 16;
  std::string header = "BM";
  for (const uint32_t field :
       {kHeaderSize + 4 * width * height, 0U, kHeaderSize, 40U, width, height, kOnePlaneOf32Bits}) {
    AppendFixed(header, field);
  }
  header.resize(kHeaderSize);
  return header;
}

// Floats have no fixed range, so theirs is stretched from black to white.
void StretchToBytes(std::vector<double>& values) {
  std::ranges::replace_if(
      values, [](double value) { return !std::isfinite(value); }, 0.0);
  const auto [low, high] = std::ranges::minmax(values);
  for (double& value : values) {
    value = high / 2 > low / 2 ? 255 * ((value / 2 - low / 2) / (high / 2 - low / 2)) : 128;
  }
}

// A BMP file has its bottom row first, and blue before green and red.
Picture BitmapOf(const dataset::Tensor& tensor, const Raster& raster, int64_t index) {
  const int64_t stride = (std::max(raster.height, raster.width) - 1) / kMostPictureSide + 1;
  const int64_t height = (raster.height - 1) / stride + 1;
  const int64_t width = (raster.width - 1) / stride + 1;
  std::vector<double> values;
  for (int64_t y = height; y-- > 0;) {
    for (int64_t x = 0; x < width; ++x) {
      const int64_t pixel = (index * raster.height + y * stride) * raster.width + x * stride;
      for (const int64_t channel : {2, 1, 0}) {
        const int64_t at = pixel * raster.channels + std::min(channel, raster.channels - 1);
        ToDoubles(*tensor.dtype, tensor.data().data() + at * tensor.dtype->width, 1,
                  &values.emplace_back());
      }
    }
  }
  if (tensor.dtype->type_class == TypeClass::kFloat) StretchToBytes(values);
  Picture picture{"bmp", BitmapHeader(width, height), stride > 1};
  for (size_t i = 0; i < values.size(); ++i) {
    picture.content += static_cast<char>(std::lround(values[i]));
    if (i % 3 == 2) picture.content += '\xff';
  }
  return picture;
}

}  // namespace

std::vector<Picture> PicturesIn(const dataset::Tensor& tensor, size_t most) {
  std::vector<Picture> pictures;
  if (tensor.dtype->type_class == TypeClass::kString) {
    for (std::string_view rest = tensor.data(); !rest.empty() && pictures.size() < most;) {
      const std::string_view content = TakeCanonicalString(rest);
      const std::string_view format = ImageFormatOf(content);
      if (!format.empty()) pictures.push_back({format, std::string(content)});
    }
  } else if (const std::optional<Raster> raster = RasterOf(tensor)) {
    for (int64_t i = 0; i < raster->count && pictures.size() < most; ++i) {
      pictures.push_back(BitmapOf(tensor, *raster, i));
    }
  }
  return pictures;
}

}  // namespace tfdig::report
