// The values of one V1 slice.
#pragma once

#include <functional>

#include "tfdig/tensor/pieced_store.h"

namespace tfdig::checkpoint {

// `row` fetches the serialized SavedTensorSlices when it is first needed. Values are decoded as
// they are read, since the generated class would hold a second and third copy of a large tensor.
PieceReaderPtr OpenV1Piece(std::function<Bytes()> row, std::string file, const DType& dtype,
                           uint64_t elements);

}  // namespace tfdig::checkpoint
