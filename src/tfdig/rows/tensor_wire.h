// Components as TensorProtos, with sparse and ragged ones inside variants.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/rows/element.h"

namespace tfdig::dataset {

// Reads a TensorShapeProto of known rank. False if it is in any but the usual encoding.
bool ReadUsualShape(std::string_view wire, Shape& shape);
// Whether `wire` is a TensorProto with a dtype, a shape and values that agree, and nothing else.
bool IsTensorProto(std::string_view wire);
// These throw damage. The result may borrow from `wire`.
void ReadTensor(std::string_view wire, Tensor& tensor);
// Returns the dtype as stored, which is variant for what is sparse or ragged.
const DType& ReadComponent(std::string_view wire, Cell& cell);

// Makes a dense cell of variants the sparse or ragged one that they wrap, if they wrap one.
void UnwrapVariant(Cell& cell);

// A TensorShapeProto as field 2, where both TensorProto and TensorMetadata have it.
void AppendShapeField(std::string& out, const Shape& shape);
// The shape under which a cell is stored.
const Shape& StoredShape(const Cell& cell);
// A TensorProto.
void AppendComponent(std::string& out, const Cell& cell);

}  // namespace tfdig::dataset
