// One pass over many tensors, on several cores and in bounded memory.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/base/parallel.h"
#include "tfdig/tensor/store.h"

namespace tfdig {

struct TensorPiece {
  size_t tensor;    // its position in the caller's list
  uint64_t offset;  // within that tensor's canonical bytes
  Bytes bytes;
};

// Reads the fixed-width tensors of the list in order, and calls `work` for each piece on any core.
// What that returns runs alone and in order. `label` is for progress.
void ForEachPiece(const TensorStore& store, const std::vector<const TensorInfo*>& tensors,
                  std::string label, const std::function<Finish(const TensorPiece&)>& work);

// Of the fixed-width tensors. It saturates, since a shape may be a lie.
uint64_t TotalBytes(const std::vector<const TensorInfo*>& tensors);

}  // namespace tfdig
