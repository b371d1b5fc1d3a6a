// What the host did besides running operations.
#pragma once

#include <vector>

#include "tfdig/profile/view.h"

namespace tfdig::profile {

// By name, in no order. The total leaves out what is nested in an event of the same name.
std::vector<Group> HostGroups(const View& view);

// Names the step of each gap of an XSpace, and the host's work in it, whatever a filter keeps.
void ExplainGaps(const View& view, std::vector<Gap>& gaps);

}  // namespace tfdig::profile
