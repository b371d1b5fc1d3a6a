// One step, in the form that every format is read into. Its text points into the file's bytes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/profile.h"
#include "tfdig/profile/names.h"

namespace tfdig::profile {

// Unix time in picoseconds does not fit 64 bits.
using WidePicos = __int128;

constexpr int64_t kPicosPerNano = 1000;
constexpr int64_t kPicosPerMicro = 1000 * kPicosPerNano;
// 26 days. A recording's spans together, and its durations together, are no longer, so that no sum
// or difference of times overflows.
constexpr int64_t kLongestPicos = int64_t{1} << 61;

inline double Micros(int64_t picos) { return static_cast<double>(picos) / kPicosPerMicro; }

// For byte counts, which a file may make as large as it likes.
inline int64_t SaturatingAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return b < 0 ? INT64_MIN : INT64_MAX;
  return sum;
}

struct PlaneNames;

// A list of a StepStats, or a line of an XSpace.
struct Track {
  NameId device = kNone;
  std::string_view line;
  bool accelerator = false;
  bool nests = false;
  std::shared_ptr<const PlaneNames> plane;  // null for a StepStats
  uint32_t host = 0;                        // which of the files of a profiler's run
};

// Where an XLA operation comes from. Any name may be empty.
struct Provenance {
  std::string_view program;  // "jit_f(17)"
  std::string_view path;
  std::string_view category;
};

// A step that an XSpace marks.
struct MarkedStep {
  int64_t number = 0;
  std::string_view name;
  int64_t start = 0;
  int64_t end = 0;
  int64_t host_start = 0;  // equal to host_end if only a device marks it
  int64_t host_end = 0;
  int64_t device_duration = 0;
};

enum class Marker : uint8_t { kNo, kNumbered, kRoot, kOnDevice };

// A NodeExecStats or an XEvent.
struct Run {
  int64_t start = 0;
  int64_t duration = 0;
  int64_t self = 0;
  int64_t output_bytes = 0;
  std::string_view record;  // serialized; what is seldom needed is read from here
  std::string_view label;   // the inputs if `from_executor`, else free text, such as a kernel
  NameId node = kNone;
  NameId op = kNone;
  uint32_t track = 0;
  uint32_t position = 0;         // among the step's records
  uint32_t provenance = 0;       // in the step's list
  uint32_t correlation = 0;      // which a kernel shares with its launch; 0 for none
  uint32_t marked_step = kNone;  // in the step's list
  bool counted = false;
  bool from_executor = false;
  Activity activity = Activity::kOther;  // only in an XSpace
  Marker marker = Marker::kNo;

  int64_t end() const { return start + duration; }
};

struct Allocation {
  int64_t time = 0;
  int64_t bytes = 0;  // negative for a free
  int64_t level = 0;  // afterwards
  std::string_view record;
  NameId node = kNone;
  uint32_t track = 0;
};

// A message of a series, or a whole XSpace with the steps that it marks.
struct Step {
  size_t number = 0;
  Format format = Format::kStepStats;
  Names names;
  std::vector<Track> tracks;
  std::vector<Run> runs;    // the events, in event order
  std::vector<Run> others;  // the records that do not count, by start
  std::map<std::string, std::vector<Allocation>, std::less<>> allocators;  // each by time
  std::vector<std::string_view> graphs;                                    // serialized GraphDefs
  std::vector<Provenance> provenances = {{}};
  std::vector<MarkedStep> marked;  // by start
  size_t records = 0;
  size_t unplaced = 0;  // records that are not even in `others`, for want of a usable time
  int64_t first = 0;    // the extent of runs and others
  int64_t last = 0;
  std::vector<std::string> flaws;     // what breaks the format, yet can be read around
  std::vector<std::string> warnings;  // the profiler's own

  std::string_view DeviceOf(const Run& run) const { return names[tracks[run.track].device]; }
  Event EventOf(const Run& run) const;
};

// Collects records in file order, with their absolute times.
class StepBuilder {
 public:
  explicit StepBuilder(Format format) { step_.format = format; }

  Step& step() { return step_; }
  // Only the first call counts.
  void Reserve(size_t events, size_t others = 0);
  void Add(Run run, WidePicos start, WidePicos duration, bool counted);
  void AddUnplaced();
  // In a StepStats, Finish works out the level.
  void AddAllocation(const std::string& allocator, const Allocation& allocation, WidePicos time);
  Step Finish() &&;

 private:
  struct Timed {
    WidePicos time;
    Allocation allocation;
  };

  void PlaceEvents(WidePicos origin);
  void PlaceOthers(WidePicos origin);
  void PlaceAllocations(WidePicos origin);

  Step step_;
  std::vector<WidePicos> run_starts_;
  std::vector<WidePicos> other_starts_;
  std::map<std::string, std::vector<Timed>> allocations_;
  size_t backwards_ = 0;
};

// Throws kUnsupported if `picos` is past kLongestPicos.
void CheckSpan(WidePicos picos);

// Outer before inner: by start, then longest first, then as stored.
inline bool NestsBefore(const Run* a, const Run* b) {
  if (a->start != b->start) return a->start < b->start;
  return a->duration != b->duration ? a->duration > b->duration : a->position < b->position;
}

}  // namespace tfdig::profile
