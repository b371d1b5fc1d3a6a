// Tensors to and from NumPy. Everything here needs the GIL.
#pragma once

#include "bridge.h"
#include "tfdig/rows/element.h"

namespace tfdig::python {

void ImportNumPy();

// Strings and variants are objects, and quantized types their plain integers.
nb::object NumPyDType(const DType& dtype);

// An array of a fixed-width dtype, to fill through ArrayData.
nb::object NewArray(const DType& dtype, const Shape& shape);
char* ArrayData(nb::handle array);
// A copy of canonical bytes.
nb::object ToArray(const DType& dtype, const Shape& shape, std::string_view canonical);
// As ToArray, but a scalar is a NumPy scalar, or bytes.
nb::object ToArrayOrScalar(const dataset::Tensor& tensor);

// Takes whatever NumPy can make an array of. The tensor may borrow from the result.
[[nodiscard]] nb::object ToTensor(nb::handle value, dataset::Tensor& tensor);
// Whether `value` is a list or tuple, whose dtype is only a guess if it is empty.
bool IsPlainSequence(nb::handle value);

}  // namespace tfdig::python
