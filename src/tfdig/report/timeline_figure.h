// A timeline on a page.
#pragma once

#include "tfdig/profile.h"
#include "tfdig/report/kinds.h"

namespace tfdig::report {

struct TimelineSide {
  std::string_view side;  // as a section's
  const profile::Timeline* timeline;
};

// They lie one below the other, with one scale and one search. The full form is data for
// page/timeline.js, and the compact form a still picture.
void DrawTimelines(const std::vector<TimelineSide>& sides, const OpColours& colours,
                   Section& section);

}  // namespace tfdig::report
