// Where a step's time and memory went: StepStats, RunMetadata and XSpace as one timeline.
//
// Times are picoseconds, and starts count from the first event of their step. Functions throw
// tfdig::Error.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/error.h"

namespace tfdig::profile {

enum class Format { kStepStats, kRunMetadata, kXSpace };

// Which profile to read, where a path holds several.
struct Choice {
  std::optional<size_t> step;       // of a series, from 0; otherwise all
  std::optional<std::string> tag;   // stored in an event file, or in a folder of them
  std::optional<std::string> run;   // of a log folder; otherwise the profiler's latest
  std::optional<std::string> host;  // of a profiler's run; otherwise all
};

// Which events to keep. An event is kept whole, with the start and self time that it had.
struct Filter {
  int64_t start_ps = INT64_MIN;  // keeps what overlaps [start_ps, end_ps)
  int64_t end_ps = INT64_MAX;
  int64_t min_duration_ps = 0;
  std::vector<std::string> select;   // RE2; one must match within the node or the op
  std::vector<std::string> exclude;  // none may
  std::vector<std::string> devices;  // one must match within the device
};

// One run of an operation. Its names last as long as any Timeline of the same reading does.
struct Event {
  size_t step = 0;
  std::string_view device;
  std::string_view node;
  std::string_view op;
  int64_t start_ps = 0;
  int64_t duration_ps = 0;
  int64_t self_ps = 0;  // less the events nested in it
  bool on_accelerator = false;
};

struct Summary {
  Format format = Format::kStepStats;
  size_t steps = 0;
  size_t records = 0;  // in the file, whether they count as events or not
  size_t events = 0;
  size_t devices = 0;
  int64_t wall_ps = 0;  // last end less first start, added over the steps
  int64_t busy_ps = 0;  // while any event ran
};

enum class Key { kOp, kNode, kScope, kDevice };

struct Grouping {
  Key key = Key::kOp;
  size_t scope_depth = 1;
};

struct Group {
  std::string name;
  std::string op;  // of its first event
  size_t count = 0;
  int64_t total_ps = 0;
  int64_t self_ps = 0;
  int64_t max_ps = 0;
  int64_t accelerator_ps = 0;  // part of self_ps
  int64_t wall_ps = 0;         // as in Summary
  int64_t busy_ps = 0;
  int64_t output_bytes = 0;
};

// A device stood idle from the end of `after` to the start of `before`.
struct Gap {
  Event after;
  Event before;
  int64_t start_ps = 0;
  int64_t duration_ps = 0;
};

struct LiveTensor {
  std::string node;   // that allocated it
  std::string dtype;  // empty if the profile does not say, as for scratch space
  std::optional<std::vector<int64_t>> shape;
  int64_t size_bytes = 0;
};

struct Peak {
  std::string allocator;
  int64_t size_bytes = 0;
  size_t step = 0;
  int64_t at_ps = 0;
  std::vector<LiveTensor> live;  // largest first, without those older than the profile
};

class View;

// Immutable, cheap to copy, and safe to use from several threads. It needs no file once it is read.
class Timeline {
 public:
  // Anything that the command reads as a profile: a file in any encoding, or a log folder.
  static Timeline Open(const std::string& path, const Choice& choice = {});
  // The content of a profile's file, such as step_stats.SerializeAsString().
  static Timeline Parse(std::string content);

  // The events that pass `filter` and any filter before it.
  Timeline Filtered(const Filter& filter) const;

  Summary Summarize() const;
  // By step, then start, then position in the file.
  std::vector<Event> Events() const;
  // Largest self time first, then by name.
  std::vector<Group> Groups(const Grouping& grouping = {}) const;
  // The longest chain of dependent events in each step, first to last. It is found among all the
  // events, and then filtered. An XSpace records no dependencies, and so has none.
  std::vector<Event> CriticalPath() const;
  // The `most` longest, on the accelerators if there are any, else on every device.
  std::vector<Gap> IdleGaps(size_t most) const;
  // By allocator. Of a filter, only the window applies.
  std::vector<Peak> Peaks() const;

 private:
  friend class View;
  explicit Timeline(std::shared_ptr<const View> view) : view_(std::move(view)) {}

  std::shared_ptr<const View> view_;
};

// A group's count and self time in two timelines; 0 where it is absent.
struct Change {
  std::string name;
  size_t a_count = 0;
  size_t b_count = 0;
  int64_t a_ps = 0;
  int64_t b_ps = 0;
};

// The groups whose count differs, or whose self time moves by more than `threshold_percent` of a's.
// Largest move first, then by name.
std::vector<Change> Compare(const Timeline& a, const Timeline& b, const Grouping& grouping = {},
                            double threshold_percent = 0);

}  // namespace tfdig::profile
