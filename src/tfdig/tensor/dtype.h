// TensorFlow's element types.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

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

std::span<const DType> AllDTypes();
// Null if there is none. A reference type (plus 100) gives its base type.
const DType* FindDType(int number);
// Also takes "half", "float" and "double".
const DType* FindDType(std::string_view name);
// Throws if there is none: damage for 0 and below, else kUnsupported.
const DType& DTypeOf(int number);
// For a name in the program's own source.
const DType& DTypeOf(std::string_view name);
// Stands for a dtype of another library that TensorFlow lacks. Such a tensor is listed, but its
// values cannot be read.
const DType& ForeignDType(std::string_view name);
inline bool IsForeign(const DType& dtype) { return dtype.number == 0; }

// Any number: "float32", "float32_ref" or "dtype 77".
std::string DTypeName(int number);

}  // namespace tfdig
