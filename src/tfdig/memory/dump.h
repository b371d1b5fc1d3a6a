// tensorflow.MemoryDump, to and from a Heap.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/heap.h"

namespace tensorflow {
class MemoryDump;
}

namespace tfdig::memory {

// How many bin summaries follow the name at the start of a binary dump. A whole one has kBinCount.
int CountOpeningSummaries(std::string_view head);

// Reports each rule that the dump breaks.
void CheckDump(const tensorflow::MemoryDump& dump, const std::string& file,
               const OnDamage& on_damage);

// Throws damage for a dump that is cut or has impossible sizes. One that only disagrees with itself
// gives an incomplete heap, with a caveat.
Heap HeapOfDump(const tensorflow::MemoryDump& dump, const std::string& file);

}  // namespace tfdig::memory
