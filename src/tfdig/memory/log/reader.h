// Finds the failures in a log of any size.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/heap.h"
#include "tfdig/io/source.h"

namespace tfdig::memory {

struct Failure {
  uint64_t number = 0;  // from 1
  Heap heap;
  std::string flaw;  // why its list of chunks is unsound, or empty
};

struct LogTotals {
  uint64_t failures = 0;
  uint64_t warnings = 0;
  // For a log without a failure: its gravest warning, or the program of a memory usage report.
  std::optional<Heap> harmless;
};

// Hands over each failure in turn, and holds no more than one. `text` is already decoded.
LogTotals ReadLog(Stream& text, const std::function<void(Failure)>& take);

// Whether `text` has a message that only such a log would have.
bool HasAllocatorMessage(std::string_view text);

}  // namespace tfdig::memory
