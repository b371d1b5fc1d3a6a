// Why a request failed, and what to change.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/memory/heap.h"

namespace tfdig::memory {

enum class Verdict {
  kNoFailure,
  kRequestExceedsLimit,
  kExhausted,
  kPoolCouldNotGrow,
  kFragmented,
  kUnknown,
};

// As in JSON: "pool_could_not_grow".
std::string_view VerdictName(Verdict verdict);

// Each string is made of whole sentences.
struct Diagnosis {
  Verdict verdict = Verdict::kUnknown;
  std::string headline;
  std::string arithmetic;
  std::vector<std::string> advice;
  std::vector<std::string> caveats;  // the heap's own, and any doubt about the verdict
};

// `supposed` says that the request came from the user, and so need not have failed.
Diagnosis Diagnose(const Heap& heap, bool supposed = false);

}  // namespace tfdig::memory
