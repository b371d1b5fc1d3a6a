// The verdicts on what is no failure of a BFC pool.
#pragma once

#include <optional>

#include "tfdig/heap.h"

namespace tfdig::memory {

// Absent if the rules of a pool apply.
std::optional<Diagnosis> DiagnoseOtherOrigin(const Heap& heap);

}  // namespace tfdig::memory
