// The values of a TensorProto. Errors name no file: callers add it with At.
#pragma once

#include <optional>
#include <string_view>

#include "tfdig/io/source.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"

namespace tensorflow {
class TensorProto;
class TensorShapeProto;
}  // namespace tensorflow

namespace tfdig {

// Nothing for an unknown rank.
std::optional<Shape> ShapeOf(const tensorflow::TensorShapeProto& proto);
void SetShape(const Shape& shape, tensorflow::TensorShapeProto& proto);

// Throws damage if DecodeTensor would, but expands nothing.
void CheckTensor(const tensorflow::TensorProto& proto);

// Canonical bytes (store.h) in bounded pieces, from tensor_content or the typed fields, where a
// short list repeats its last value. A variant is its serialized VariantTensorDataProto. The pieces
// may point into `proto`, which must outlive them.
StreamPtr StreamTensor(const tensorflow::TensorProto& proto);
// The same in one piece. What the message only stands for is under the item size limit.
Bytes DecodeTensor(const tensorflow::TensorProto& proto);

}  // namespace tfdig
