// From a file to a heap: recognising dumps, logs and traces, and reading the first two.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/log/reader.h"

namespace tfdig::memory {

Match SniffMemory(Input& input);
Match SniffCsvTrace(Input& input);

// Otherwise it is taken for a log.
bool HoldsDump(Input& input);
// Returns the fields of a text that were skipped, as tfdig does not know them.
std::vector<std::string> ReadDump(Input& input, tensorflow::MemoryDump& dump, const OnNote& note);

struct LogReading {
  Heap heap;  // of the failure that was wanted
  LogTotals totals;
  uint64_t chunks = 0;            // of all failures
  std::vector<Problem> problems;  // lists of chunks that are unsound
};
// `wanted` counts from 1, and is by default the first. `see` is shown every failure.
LogReading ReadLogFile(Input& input, std::optional<uint64_t> wanted,
                       const std::function<void(const Failure&)>& see = nullptr);

}  // namespace tfdig::memory
