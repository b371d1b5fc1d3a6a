// Puts a passage's messages back in the order in which each report was written.
#pragma once

#include <vector>

#include "tfdig/memory/log/lines.h"

namespace tfdig::memory {

// Reverses a log that lists its newest line first. Returns whether it did.
bool PutOldestFirst(std::vector<LogLine>& lines);

// If reports were written at once, gathers the lines of each process or thread, as far as their
// prefixes tell them apart.
void SeparateWriters(std::vector<LogLine>& lines);

}  // namespace tfdig::memory
