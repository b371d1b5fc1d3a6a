// What `convert`, `extract`, `diff` and `ls --by run` do with event files.
#pragma once

#include "tfdig/verbs/family.h"
#include "tfdig/verbs/profile/events_artifact.h"

namespace tfdig::profile {

Findings ToEvents(Sources sources, const std::string& destination, Context& context);
Findings ScalarsToParquet(Sources sources, const std::string& destination, Context& context);
Findings ExtractMedia(const EventsArtifact& events, const std::string& tag,
                      const std::string& folder);

Findings CompareEvents(const EventsArtifact& a, const EventsArtifact& b, double threshold_percent);

// A row for each run, with its hyperparameters and the last value of each selected scalar.
Table RunValuesTable(const EventsArtifact& events);

}  // namespace tfdig::profile
