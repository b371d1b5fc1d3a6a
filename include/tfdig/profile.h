// Where a step's time and memory went: StepStats, RunMetadata and XSpace as one timeline.
//
// Times are picoseconds, and starts count from the first event of their step. Functions throw
// tfdig::Error.
#pragma once

#include <array>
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
  std::optional<size_t> step;       // of a series, from 0, or by a marker's number; otherwise all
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
  std::string_view path;      // in the program's source, such as "jit(f)/mlp/dot_general"; or empty
  std::string_view category;  // such as "loop fusion"; or empty
};

struct Summary {
  Format format = Format::kStepStats;
  size_t steps = 0;    // an XSpace that marks none is one
  size_t records = 0;  // in the file, whether they count as events or not
  size_t events = 0;
  size_t devices = 0;
  int64_t wall_ps = 0;  // last end less first start, added over the steps
  int64_t busy_ps = 0;  // while any event ran
};

// kHost groups what the host did besides operations: annotations, eager ops and Python frames.
enum class Key { kOp, kNode, kScope, kDevice, kCategory, kHost };

struct Grouping {
  Key key = Key::kOp;
  size_t scope_depth = 1;
};

struct Group {
  std::string name;
  std::string op;  // of its first event; for Key::kHost, its kind
  size_t count = 0;
  int64_t total_ps = 0;
  int64_t self_ps = 0;
  int64_t max_ps = 0;
  int64_t accelerator_ps = 0;  // part of self_ps
  int64_t wall_ps = 0;         // as in Summary
  int64_t busy_ps = 0;
  int64_t output_bytes = 0;
  size_t accelerator_count = 0;  // part of count
  size_t count_in_steps = 0;     // likewise; the rest ran outside the marked steps
  std::string program;           // for Key::kNode, which keeps XLA's programs apart
};

// What an instant of a step is spent on. Where several are active, the first counts.
enum class Activity : uint8_t {
  kDeviceCompute,
  kDeviceToHost,
  kDeviceToDevice,
  kInputWait,
  kCollective,
  kLaunch,
  kHostToDevice,
  kHostCompute,
  kOther,
};
constexpr size_t kActivities = static_cast<size_t>(Activity::kOther) + 1;

struct StepTime {
  int64_t number = 0;
  std::string name;  // of its marker, such as "train"
  int64_t start_ps = 0;
  int64_t duration_ps = 0;
  int64_t host_ps = 0;    // of the host's marker, which a device's work may outlast
  int64_t device_ps = 0;  // from a device's first work for it to its last, on the longest device
  // Where the device's work gives the time: the wait for input before that, while nothing computed.
  int64_t input_before_ps = 0;
  std::array<int64_t, kActivities> activity_ps{};  // they add up to the duration

  int64_t Of(Activity activity) const { return activity_ps[static_cast<size_t>(activity)]; }
  int64_t input_ps() const {
    return input_before_ps + Of(Activity::kInputWait) + Of(Activity::kHostToDevice);
  }
};

struct HostWork {
  std::string name;
  std::string_view kind;  // "input", "compile", "eager op", "op", "python" or "event"
  int64_t overlap_ps = 0;
};

// A device stood idle from the end of `after` to the start of `before`.
struct Gap {
  Event after;
  Event before;
  int64_t start_ps = 0;
  int64_t duration_ps = 0;
  std::optional<int64_t> marked_step;  // that its middle lies in
  std::vector<HostWork> host;          // the host's longest events in it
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
  int64_t reserved_bytes = 0;    // part of size_bytes, set aside for programs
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
  // The steps of a series, or those that an XSpace marks. A marked step is whole: of a filter, only
  // the window applies, to choose among them.
  std::vector<StepTime> Steps() const;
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
  size_t a_steps = 1;  // what the counts and times are divided by, to compare them
  size_t b_steps = 1;

  double a_step_ps() const { return static_cast<double>(a_ps) / static_cast<double>(a_steps); }
  double b_step_ps() const { return static_cast<double>(b_ps) / static_cast<double>(b_steps); }
};

// The name of the Change for the time of the steps themselves.
constexpr std::string_view kWholeStep = "(step)";

// The groups whose count differs, or whose self time moves by more than `threshold_percent` of a's.
// Largest move first, then by name. If both have steps, the comparison is per step.
std::vector<Change> Compare(const Timeline& a, const Timeline& b, const Grouping& grouping = {},
                            double threshold_percent = 0);

}  // namespace tfdig::profile
