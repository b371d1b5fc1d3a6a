// A heap and its diagnosis as Findings.
#pragma once

#include <string>
#include <vector>

#include "tfdig/heap.h"
#include "tfdig/verbs/findings.h"
#include "tfdig/verbs/options.h"

namespace tfdig::memory {

// How many rows people see of a table that ranks.
constexpr size_t kTopRows = 8;

// Null for an empty text.
Value TextOrNull(const std::string& text);

// Sentences as a list that fits a terminal.
Text Bullets(std::string title, const std::vector<std::string>& sentences,
             Tone tone = Tone::kPlain);

// The verdict, its arithmetic, the caveats and the advice, for people.
void AddDiagnosis(const Diagnosis& diagnosis, Findings& findings);

// The result of `show`, less what only a log or only a dump has.
Findings ShowHeap(const Heap& heap, const Diagnosis& diagnosis);

// The result of `ls`, under --sort and --select.
Table ListChunks(const Heap& heap, const Options& options, const std::string& file);

// The result of `diff`.
Findings ShowGrowth(const Heap& a, const Heap& b);

}  // namespace tfdig::memory
