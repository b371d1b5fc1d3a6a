#include "tfdig/formats/hdf5/types.h"

#include "tfdig/base/strings.h"
#include "tfdig/formats/hdf5/structure_reader.h"

namespace tfdig::hdf5 {
namespace {

std::string TypeHead(TypeCode code, uint16_t bits, uint32_t size) {
  std::string out;
  AppendNumbers(out, static_cast<uint8_t>(0x10 | code), bits, uint8_t{0}, size);
  return out;
}

std::string IntegerType(uint32_t width, bool is_signed) {
  std::string out = TypeHead(kIntegerType, is_signed ? 8 : 0, width);
  AppendNumbers(out, uint16_t{0}, static_cast<uint16_t>(8 * width));
  return out;
}

std::string FloatType(uint32_t width) {
  constexpr uint16_t kImpliedLeadingOne = 0x20;
  const uint16_t bits = 8 * width;
  const uint8_t exponent = width == 2 ? 5 : width == 4 ? 8 : 11;
  const uint8_t mantissa = bits - 1 - exponent;
  std::string out = TypeHead(kFloatType, (bits - 1) << 8 | kImpliedLeadingOne, width);
  AppendNumbers(out, uint16_t{0}, bits, mantissa, exponent, uint8_t{0}, mantissa,
                (uint32_t{1} << (exponent - 1)) - 1);
  return out;
}

std::string ComplexType(uint32_t width) {
  std::string out = TypeHead(kCompoundType, 2, width);
  for (const char name : {'r', 'i'}) {
    AppendNumbers(out, static_cast<uint64_t>(name), name == 'r' ? 0 : width / 2);
    out.append(28, '\0').append(FloatType(width / 2));
  }
  return out;
}

}  // namespace

std::string EncodeType(const DType& dtype) {
  using namespace std::string_literals;
  // NumPy knows these only as opaque bytes, and no other dtype of Keras is saved as such.
  if (HasWord("bfloat16 float8_e4m3fn", dtype.name)) return TypeHead(kOpaqueType, 0, dtype.width);
  if (dtype.quantized || IsForeign(dtype)) return {};
  switch (dtype.type_class) {
    case TypeClass::kBool:
      return TypeHead(kEnumType, 2, 1) + IntegerType(1, true) + "FALSE\0\0\0TRUE\0\0\0\0\0\1"s;
    case TypeClass::kSigned:
    case TypeClass::kUnsigned:
      return dtype.bits < 8 ? "" : IntegerType(dtype.width, dtype.type_class == TypeClass::kSigned);
    case TypeClass::kFloat:
      return dtype.width < 2 ? "" : FloatType(dtype.width);
    case TypeClass::kComplex:
      return ComplexType(dtype.width);
    default:
      return {};
  }
}

bool HoldsDType(const DType& dtype) { return !EncodeType(dtype).empty(); }

std::string EncodeTextType() {
  constexpr uint16_t kUtf8String = 0x101;
  return TypeHead(kVariableType, kUtf8String, 16) + IntegerType(1, false);
}

void DecodeType(std::string_view message, Dataset& dataset) {
  static const auto known = [] {
    std::vector<std::pair<std::string, const DType*>> all;
    for (const DType& dtype : AllDTypes()) {
      if (HoldsDType(dtype)) all.emplace_back(EncodeType(dtype), &dtype);
    }
    return all;
  }();
  if (message.size() < 8) throw Malformed("its datatype");
  std::string plain(message);
  const int code = plain[0] & 0xf;
  if (code == kIntegerType || code == kFloatType) {
    dataset.big_endian = (plain[1] & 1) != 0;
    plain[1] &= ~1;
  }
  for (const auto& [encoded, dtype] : known) {
    if (!plain.starts_with(encoded)) continue;
    dataset.dtype = dtype;
    return;
  }
  const bool is_text = code == kFixedTextType || (code == kVariableType && (plain[1] & 0xf) == 1);
  dataset.dtype = &ForeignDType(is_text ? "hdf5_string" : fmt::format("hdf5_class_{}", code));
}

std::string EncodeSpace(const Shape& shape) {
  std::string out;
  AppendNumbers(out, uint8_t{1}, static_cast<uint8_t>(shape.size()), uint16_t{0}, uint32_t{0});
  for (const int64_t size : shape) AppendFixed(out, size);
  return out;
}

Shape DecodeSpace(std::string_view message) {
  constexpr uint8_t kHighestRank = 32;
  constexpr uint8_t kNullSpace = 2;
  Fields fields(message, "its dataspace");
  const auto version = fields.Take<uint8_t>();
  const auto rank = fields.Take<uint8_t>();
  fields.Take(1);
  const auto space = fields.Take<uint8_t>();
  if (version < 1 || version > 2 || rank > kHighestRank) throw Malformed("its dataspace");
  if (version == 2 && space == kNullSpace) return {0};
  if (version == 1) fields.Take(4);
  Shape shape(rank);
  for (int64_t& size : shape) size = fields.Take<int64_t>();
  return shape;
}

}  // namespace tfdig::hdf5
