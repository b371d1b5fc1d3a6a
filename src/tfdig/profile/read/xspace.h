// Reading XSpace.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "tfdig/base/progress.h"
#include "tfdig/profile/step.h"

namespace tfdig::profile {

// Adds the planes of a binary XSpace, which must outlive the step. `host` is empty unless several
// hosts share the step: it then comes before the names of devices and allocators.
void ReadXSpace(std::string_view message, const std::string& host, StepBuilder& builder,
                Progress& progress);

// Of a stat that holds bytes only the size is kept.
struct OpaqueStat {
  size_t size;
};
using StatValue =
    std::variant<std::monostate, int64_t, uint64_t, double, std::string_view, OpaqueStat>;
using EventStats = std::map<std::string_view, StatValue>;

// Of a serialized XEvent, with those of its metadata.
EventStats StatsOf(std::string_view event, const PlaneNames& plane);
// Empty, or 0, for another type.
std::string_view StatText(const StatValue& value);
int64_t StatInteger(const StatValue& value);

}  // namespace tfdig::profile
