// A timeline's summaries, as findings.
#pragma once

#include <vector>

#include "tfdig/profile.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::profile {

// 0 if the whole is.
double ShareOf(int64_t part, int64_t whole);

// Each list is cut to `top` rows, or to what fits one screen.
Findings ShowTimeline(const Timeline& timeline, std::optional<size_t> top);

// Returns the JSON's "allocators".
Value::Array AddPeakTable(const std::vector<Peak>& peaks, size_t top, Findings& findings);

// The first `top` of `groups`, with their shares of them all.
Table GroupTable(const std::vector<Group>& groups, Key key, size_t top);
// With the step's column if there are several.
Table EventTable(const std::vector<Event>& events);
Value EventRow(const Event& event);
Findings ChangeFindings(const std::vector<Change>& changes, Key key);

}  // namespace tfdig::profile
