// The join of datasets and tensors: columns, stacked, as an npz file.
#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig {

Family DatasetToNpz();

}  // namespace tfdig
