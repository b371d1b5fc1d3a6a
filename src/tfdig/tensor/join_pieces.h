// The joining that a PiecedStore does, for values that no store lists.
#pragma once

#include <functional>

#include "tfdig/tensor/pieced_store.h"

namespace tfdig {

// Reads `region` of a tensor that is cut into `layout.slices`. Errors pass as they are.
StreamPtr JoinPieces(TensorInfo layout, const Region& region,
                     std::function<PieceReaderPtr(size_t piece)> open);

}  // namespace tfdig
