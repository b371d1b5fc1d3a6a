// The element types and shapes of tensors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig {

enum class TypeClass { kBool, kSigned, kUnsigned, kFloat, kComplex, kString, kVariant, kResource };

// A row of one table. Compare them by address.
struct DType {
  int number;             // in tensorflow.DataType
  std::string_view name;  // as Python's dtype.name
  TypeClass type_class;
  size_t width;  // bytes for each element; 0 if that varies
  int bits;      // that count: fewer than the width holds for int4 and its kin
  bool quantized = false;

  bool is_fixed_width() const { return width != 0; }
  bool is_real() const { return is_fixed_width() && type_class != TypeClass::kComplex; }
};

// Null if there is none. A reference type (plus 100) gives its base type.
const DType* FindDType(int number);
// Also takes "half", "float" and "double".
const DType* FindDType(std::string_view name);

// Throws if there is none: damage for 0 and below, else kUnsupported.
const DType& DTypeOf(int number);
// Such as "float32". Throws if there is none.
const DType& DTypeOf(std::string_view name);

// -1 is an unknown dimension.
using Shape = std::vector<int64_t>;

// Throws damage for a negative dimension or a product beyond int64.
uint64_t ElementCount(const Shape& shape);

// "[2, 3]"
std::string ShapeText(const Shape& shape);

}  // namespace tfdig
