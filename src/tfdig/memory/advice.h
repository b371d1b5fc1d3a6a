// What to change after each verdict. docs/memory.md says where each setting is documented.
#pragma once

#include <string>
#include <vector>

#include "tfdig/heap.h"

namespace tfdig::memory {

std::vector<std::string> Advise(const Heap& heap, Verdict verdict);

}  // namespace tfdig::memory
