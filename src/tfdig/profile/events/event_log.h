// Reading event files, singly or as the runs of a log folder.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/value.h"
#include "tfdig/io/input.h"
#include "tfdig/io/record.h"
#include "tfdig/profile/read/log_folder.h"
#include "tfdig/profile/read/recording.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/number_stats.h"

namespace tensorflow {
class Summary_Value;
}

namespace tfdig::profile {

// Whether the first record is an Event that gives the file's version.
bool StartsLikeEventFile(std::string_view head);

enum class TagType { kScalar, kHistogram, kImage, kAudio, kText, kProfile, kTensor, kHparams };
std::string_view TagTypeName(TagType type);

// Which values of a run that was restarted to drop.
enum class Restarts {
  kMarked,  // those from a marker's step on that came before the marker
  kLatest,  // also those that a later value of their tag, at their step or before it, supersedes
  kAll,     // none
};

// One value of a tag. It lasts only for the call that receives it.
struct Point {
  std::string_view tag;
  size_t tag_index = 0;             // in its run, from 0 in order of first appearance
  TagType type = TagType::kTensor;  // of the tag's first value
  int64_t step = 0;
  double wall_time_s = 0;
  const tensorflow::Summary_Value* value = nullptr;  // null for a profile, or beside `number`
  std::string_view run_metadata;
  std::optional<double> number;  // of a plain scalar, whose message was not built

  // Throws damage if its tensor breaks the format.
  void Check() const;
  // Nothing unless it is one real number.
  std::optional<double> Scalar() const;
  // Appends the members that describe the value, such as `,"value":1.5`.
  void AppendJsonMembers(std::string& out) const;
};

struct Record {
  std::string_view data;
  uint64_t index;  // from 0, counting damaged records too
};

// Any of these may be null.
struct LogVisitor {
  std::function<void(const Record& record, const Message& event)> event;
  std::function<void(const Point& point)> point;
  std::function<void(std::string_view graph_def)> graph;
  OnDamage on_damage = ThrowDamage;
  bool may_end_early = true;  // inside a record, as a file does that is still being written
  bool reads_all = false;     // every value as a message, void or not
};

struct TagSummary {
  std::string name;
  TagType type = TagType::kTensor;
  uint64_t count = 0;
  int64_t first_step = 0;  // in file order
  int64_t last_step = 0;
  std::optional<double> last_value;
  NumberStats values;  // of a scalar
  Value::Members hparams;
};

struct RunSummary {
  std::string name;
  size_t files = 0;
  std::optional<std::string> file_version;
  uint64_t records = 0;
  uint64_t graphs = 0;
  uint64_t void_values = 0;   // that were dropped
  uint64_t stray_values = 0;  // of scalar tags, left out of a table for not being one number
  uint64_t partial_tail_bytes = 0;
  std::vector<std::string> unfinished_files;  // that end inside a record
  std::vector<TagSummary> tags;               // by name; only from Summarize
};

// Every call reads the files again, and notes those that end inside a record.
class EventLog {
 public:
  // `run` picks one run of a folder.
  EventLog(Input& input, const std::optional<std::string>& run, OnNote note,
           Restarts restarts = Restarts::kMarked);

  const std::string& name() const { return name_; }
  bool is_folder() const { return is_folder_; }
  const std::vector<LogRun>& runs() const { return runs_; }
  size_t profiler_runs() const { return profiler_runs_; }

  // In file order.
  RunSummary Scan(const LogRun& run, const LogVisitor& visitor) const;
  // The two halves of Scan. The first may run on several threads at once.
  RunSummary ScanQuietly(const LogRun& run, const LogVisitor& visitor) const;
  void Note(const RunSummary& run) const;
  std::vector<RunSummary> Summarize() const;

  // Checks every record and value of every run.
  std::vector<RunSummary> Verify(const OnDamage& on_damage) const;
  // The last of each. They throw if no run has one, or if several do.
  Bytes StoredProfile(const std::string& tag) const;
  Bytes StoredGraph() const;

 private:
  using Finder = std::function<LogVisitor(std::optional<std::string>& found)>;
  std::optional<Bytes> FindInOneRun(const std::string& what, const Finder& finder) const;

  OnNote note_;
  FileSystemPtr files_;
  std::string name_;
  bool is_folder_;
  Restarts restarts_;
  std::vector<LogRun> runs_;
  size_t profiler_runs_ = 0;
};

}  // namespace tfdig::profile
