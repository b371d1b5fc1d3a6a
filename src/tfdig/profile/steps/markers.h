// Finding the steps that an XSpace marks.
#pragma once

#include "tfdig/profile/step.h"

namespace tfdig::profile {

// Fills `step.marked`, and tells each record which of them it belongs to.
void MarkSteps(Step& step);

// The position of the marked step that `time` lies in, or kNone.
uint32_t MarkedStepAt(const Step& step, int64_t time);

// Whether a host's record marks a step or holds a whole one, and so explains no part of it.
bool HoldsAStep(const Step& step, const Run& run);

}  // namespace tfdig::profile
