// A profile laid out in rows, at a level of detail.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfdig/profile.h"
#include "tfdig/profile/names.h"
#include "tfdig/report/chart.h"

namespace tfdig::report {

// The script has the same numbers.
enum class Mark : uint8_t { kUncounted, kCounted, kCritical };

// An event, or several neighbours under the name of the longest. Times are picoseconds.
struct Slice {
  int64_t start = 0;
  int64_t end = 0;
  int64_t longest = 0;
  int64_t output_bytes = 0;
  profile::NameId node = 0;
  profile::NameId op = 0;
  uint32_t count = 1;
  Mark mark = Mark::kCounted;
};

// In order, and without overlap.
using Lane = std::vector<Slice>;

// A device of a StepStats, or a line of an XSpace.
struct Band {
  std::string device;
  std::string line;
  std::vector<Lane> lanes;
};

// Steps follow each other without the time between them.
struct StepPlace {
  size_t number;
  int64_t begin;
  int64_t zero;  // from which its own times count
};

// Its names point into the timeline.
struct TimelineLayout {
  profile::Names names;
  std::vector<Band> bands;
  std::vector<Curve> memory;  // bytes by picosecond, for each allocator
  std::vector<StepPlace> steps;
  int64_t begin = INT64_MAX;  // of all slices
  int64_t end = INT64_MIN;
  int64_t counted_begin = INT64_MAX;
  int64_t counted_end = INT64_MIN;
  size_t records = 0;
  size_t uncounted = 0;  // among the records
  size_t repeats = 0;    // left out, as they repeat the work of others
  size_t unplaced = 0;   // left out for want of a time
  int64_t grain = 0;     // events shorter than this may have been merged

  size_t CountSlices() const;
};

// A band has no more. The last takes all that would lie deeper, merged where they overlap.
constexpr size_t kMostLanes = 64;

TimelineLayout LayOutTimeline(const profile::Timeline& timeline, bool with_uncounted);
// Merges ever longer neighbours until `most` slices are left. False if that cannot be done.
bool Coarsen(TimelineLayout& layout, size_t most);

}  // namespace tfdig::report
