// A recorded sequence of allocations and frees.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/source.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/replay.h"

namespace tfdig::memory {

// Whether `head` has the header of a CSV trace.
bool StartsLikeCsvTrace(std::string_view head);
Trace ReadCsvTrace(StreamPtr stream, const std::string& file);

// From a StepStats, a RunMetadata or an XSpace; nothing for any other message. With no `allocator`
// it takes the one that allocated most.
std::optional<Trace> TraceOfProfile(const Message& profile,
                                    const std::optional<std::string>& allocator,
                                    const std::string& file);

}  // namespace tfdig::memory
