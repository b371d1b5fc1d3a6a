// TensorFlow's element types.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "tfdig/dtype.h"

namespace tfdig {

std::span<const DType> AllDTypes();
// Stands for a dtype of another library that TensorFlow lacks. Such a tensor is listed, but its
// values cannot be read.
const DType& ForeignDType(std::string_view name);
inline bool IsForeign(const DType& dtype) { return dtype.number == 0; }

// Any number: "float32", "float32_ref" or "dtype 77".
std::string DTypeName(int number);

}  // namespace tfdig
