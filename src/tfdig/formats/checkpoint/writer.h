// Writing any store of tensors as a V2 checkpoint.
#pragma once

#include "tfdig/tensor/writer.h"

namespace tfdig::checkpoint {

const TensorWriter& Writer();

// Writes at `relative` within a folder, which the caller commits. Returns the bytes of the index.
std::string WriteInFolder(const TensorStore& store, Output& folder, const std::string& relative);

}  // namespace tfdig::checkpoint
