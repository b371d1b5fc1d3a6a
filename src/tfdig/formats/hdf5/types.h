// The messages that give a type and a shape.
#pragma once

#include <string>

#include "tfdig/formats/hdf5/hdf5.h"

namespace tfdig::hdf5 {

enum TypeCode : uint8_t {
  kIntegerType = 0,
  kFloatType = 1,
  kFixedTextType = 3,
  kOpaqueType = 5,
  kCompoundType = 6,
  kEnumType = 8,
  kVariableType = 9,
};

// As h5py stores the dtype. Empty if it has no way to.
std::string EncodeType(const DType& dtype);
// Of UTF-8 strings of variable length.
std::string EncodeTextType();
// Sets the dtype and the byte order. A type that tensors lack gives a foreign dtype.
void DecodeType(std::string_view message, Dataset& dataset);

std::string EncodeSpace(const Shape& shape);
Shape DecodeSpace(std::string_view message);

template <typename... Numbers>
void AppendNumbers(std::string& out, Numbers... numbers) {
  (AppendFixed(out, numbers), ...);
}

}  // namespace tfdig::hdf5
