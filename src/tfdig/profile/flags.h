// The flags of profiles and event files, and what they ask for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/artifact/context.h"
#include "tfdig/profile.h"

namespace tfdig::profile {

// Both kinds declare them all, since --tag turns an event file into a profile.
std::vector<Flag> ProfileFlags();
// The first given flag that means something only for a profile; empty if there is none.
std::string_view GivenProfileFlag(const Options& options);

// The flag that picks a step of a series. To `replay`, --step is a size.
std::string_view StepFlag(const Context& context);
// `position` tells the two sides of `diff` apart.
Choice ChoiceOf(const Context& context, int position);
// Nothing if no flag filters.
std::optional<Filter> FilterOf(const Options& options);
Grouping GroupingOf(const Options& options);
std::string_view KeyName(Key key);
// In picoseconds, from such as "1.5ms". A bare number is microseconds.
std::optional<int64_t> DurationFlag(const Options& options, std::string_view name);

}  // namespace tfdig::profile
