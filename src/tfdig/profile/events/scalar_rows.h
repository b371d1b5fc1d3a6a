// The scalars of a log, as a dataset.
#pragma once

#include "tfdig/profile/events/event_log.h"
#include "tfdig/rows/source.h"
#include "tfdig/selection.h"

namespace tfdig::profile {

// The columns are run, tag, step, wall_time_s and value; the rows come run by run, in file order.
// Each reading reads the files again, as many runs at once as there are cores.
dataset::RowSourcePtr ScalarRows(EventLog log, Selection tags);

}  // namespace tfdig::profile
