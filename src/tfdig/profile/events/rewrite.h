// Copying a run as one event file, with fewer or other tags.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tfdig/profile/events/event_log.h"

namespace tfdig::profile {

// The name that a tag is written under, or nothing to leave it out. It is asked once for each.
using TagRule = std::function<std::optional<std::string>(std::string_view tag)>;

// Records without tags, such as graphs, are copied. Returns the number of records written.
uint64_t RewriteRun(const EventLog& log, const LogRun& run, const TagRule& rule, Sink& out);

}  // namespace tfdig::profile
