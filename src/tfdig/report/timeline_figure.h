// A timeline on a page.
#pragma once

#include "tfdig/profile.h"
#include "tfdig/report/kinds.h"

namespace tfdig::report {

// The full form is data for page/timeline.js, and the compact form a still picture.
void DrawTimeline(const profile::Timeline& timeline, const OpColours& colours, Section& section);

}  // namespace tfdig::report
