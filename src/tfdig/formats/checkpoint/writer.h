// Writing any store of tensors as a V2 checkpoint.
#pragma once

#include "tfdig/tensor/writer.h"

namespace tfdig::checkpoint {

const TensorWriter& Writer();

}  // namespace tfdig::checkpoint
