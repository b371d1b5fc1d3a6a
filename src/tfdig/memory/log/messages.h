// The messages about memory that are no part of a BFC allocator's report.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "tfdig/heap.h"

namespace tfdig::memory {

enum class Role {
  kError,         // a failure
  kCommonError,   // a failure, in words that other programs use too
  kSuspect,       // perhaps a failure, which counts if the log has no other
  kRefusal,       // of memory that the program may do without
  kLargeRequest,  // that was granted
  kEstimate,      // the compiler's warning about the next program
  kPlan,          // begins the figures of a program, unless they follow an error
  kLimit,         // an allocator's limit, as announced at the start
  kRequester,     // who asked, straight after an error
  kDetail,        // more figures of the last error
  kList,          // begins a list of buffers
  kBuffer,        // begins a buffer
  kBufferDetail,
  kHolder,  // a node's tensor
};

// `pattern` is written in the language of pattern.h.
struct MessageForm {
  Role role;
  std::string_view pattern;
  Origin origin = Origin::kPool;
};

// Of two forms that match at one place, the earlier one counts.
std::span<const MessageForm> MessageForms();

}  // namespace tfdig::memory
