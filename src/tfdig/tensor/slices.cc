#include "tfdig/tensor/slices.h"

#include <algorithm>
#include <bit>

#include "tfdig/base/strings.h"
#include "tfdig/messages/tensor.pb.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/tensor/boxes.h"

namespace tfdig {
namespace {

constexpr std::string_view kEndOfName("\0\1", 2);

// Big-endian, under as many set bits as it has bytes. A negative number is the complement.
void AppendOrderedSigned(std::string& key, int64_t number) {
  const auto magnitude = static_cast<uint64_t>(number < 0 ? ~number : number);
  const int length = static_cast<int>(std::bit_width(magnitude)) / 7 + 1;
  for (int i = 0; i < length; ++i) {
    const int shift = 8 * (length - 1 - i);
    const int marks = std::clamp(length - 8 * i, 0, 8);
    const uint8_t byte = (shift < 64 ? magnitude >> shift : 0) | (0xff00 >> marks);
    key += static_cast<char>(number < 0 ? ~byte : byte);
  }
}

}  // namespace

std::string SliceKey(std::string_view name, const tensorflow::TensorSliceProto& slice) {
  std::string key(1, '\0');
  for (const char c : name) {
    key += c;
    if (c == '\0' || c == '\xff') key += static_cast<char>(~c);
  }
  key += kEndOfName;
  key += slice.extent().empty() ? '\0' : '\1';
  if (!slice.extent().empty()) key += static_cast<char>(slice.extent_size());
  for (const auto& extent : slice.extent()) {
    AppendOrderedSigned(key, extent.start());
    AppendOrderedSigned(key, extent.has_length() ? extent.length() : -1);
  }
  return key;
}

bool IsSliceKey(std::string_view key) { return key.starts_with('\0'); }

std::string NameInSliceKey(std::string_view key) {
  std::string name;
  for (size_t at = 1; at < key.size() && !key.substr(at).starts_with(kEndOfName); ++at) {
    name += key[at];
    if (key[at] == '\0' || key[at] == '\xff') ++at;
  }
  return name;
}

Region RegionOf(const tensorflow::TensorSliceProto& slice, const Shape& full) {
  Region region;
  for (const auto& extent : slice.extent()) {
    const size_t axis = region.shape.size();
    const bool whole = (!extent.has_length() || extent.length() == -1) && axis < full.size();
    region.offset.push_back(extent.start());
    region.shape.push_back(whole ? full[axis] : extent.length());
  }
  if (!region.FitsIn(full)) {
    throw Damaged(
        {.cause = fmt::format("a slice of shape {} at {} lies outside the shape {}",
                              ShapeText(region.shape), ShapeText(region.offset), ShapeText(full))});
  }
  return region;
}

void SetSlice(const Region& region, tensorflow::TensorSliceProto& slice) {
  for (size_t axis = 0; axis < region.shape.size(); ++axis) {
    auto& extent = *slice.add_extent();
    extent.set_start(region.offset[axis]);
    extent.set_length(region.shape[axis]);
  }
}

tensorflow::SaveSliceInfoDef SliceInfoOf(const TensorInfo& tensor, const Region& region) {
  tensorflow::SaveSliceInfoDef slice;
  slice.set_full_name(tensor.name);
  slice.mutable_full_shape()->Add(tensor.shape.begin(), tensor.shape.end());
  slice.mutable_var_offset()->Add(region.offset.begin(), region.offset.end());
  slice.mutable_var_shape()->Add(region.shape.begin(), region.shape.end());
  return slice;
}

std::vector<Region> Partition(const Shape& shape, int64_t parts, size_t axis) {
  if (axis >= shape.size() || ElementCount(shape) == 0) return {};
  parts = std::min(parts, shape[axis]);
  if (parts <= 1) return {};
  std::vector<Region> regions;
  Region part = Region::Whole(shape);
  for (int64_t i = 0; i < parts; ++i) {
    part.shape[axis] = shape[axis] / parts + (i < shape[axis] % parts ? 1 : 0);
    regions.push_back(part);
    part.offset[axis] += part.shape[axis];
  }
  return regions;
}

std::vector<Region> CutToFit(const Region& region, uint64_t most_elements) {
  const uint64_t count = ElementCount(region.shape);
  if (count <= most_elements) return {region};
  // Whole rows of the deepest axes that fit, so that the parts are few and plain.
  uint64_t row = 1;
  size_t axis = region.shape.size() - 1;
  for (; row * region.shape[axis] <= most_elements; --axis) row *= region.shape[axis];
  const uint64_t span = row * region.shape[axis];
  const uint64_t step = std::max<uint64_t>(1, most_elements / row) * row;
  std::vector<Region> parts;
  for (uint64_t first = 0; first < count;) {
    const uint64_t n = std::min(step, span - first % span);
    ForEachBox(region, first, n,
               [&](const Region& box, uint64_t /*before*/) { parts.push_back(box); });
    first += n;
  }
  return parts;
}

bool TensorFlowCanJoin(const DType& dtype) {
  constexpr std::string_view kJoinable[] = {
      "float32", "float64",   "bfloat16",   "int8",  "int16",  "int32",  "int64", "uint8",
      "bool",    "complex64", "complex128", "qint8", "quint8", "qint32", "int4",  "uint4"};
  return std::find(std::begin(kJoinable), std::end(kJoinable), dtype.name) != std::end(kJoinable);
}

}  // namespace tfdig
