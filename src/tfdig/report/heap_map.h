// A heap's chunks, drawn by address.
#pragma once

#include "tfdig/heap.h"
#include "tfdig/report/section.h"

namespace tfdig::report {

// Every region starts a row, and all have one scale, which the request's row shares.
void DrawHeapMap(const memory::Heap& heap, Section& section);

}  // namespace tfdig::report
