// What to change after each verdict. docs/memory.md says where each setting is documented.
#pragma once

#include <string>
#include <vector>

#include "tfdig/heap.h"

namespace tfdig::memory {

// For a failure of a pool.
std::vector<std::string> Advise(const Heap& heap, Verdict verdict);

// "2.00 GiB", or "about 2.00 GiB".
std::string Spelled(const std::optional<Amount>& amount);

// As HumanBytes. A size that would read like the request also says how it differs from that, as in
// "548 MiB (256 B less than the request)".
std::string SpelledBeside(uint64_t bytes, const std::optional<Amount>& request);

// Whether the program, or else the request, is so small that the memory must have been full.
bool IsLastStraw(const Heap& heap);

// What a compiled program needs, and against what.
std::string ProgramArithmetic(const Heap& heap);
// What to change in the program or its largest buffers. Empty if the log tells of neither.
std::vector<std::string> AdviseOnProgram(const Heap& heap);

}  // namespace tfdig::memory
