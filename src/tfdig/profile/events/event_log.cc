#include "tfdig/profile/events/event_log.h"

#include <algorithm>
#include <set>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/messages/event.pb.h"
#include "tfdig/profile/events/hparams.h"
#include "tfdig/profile/events/plain_event.h"
#include "tfdig/profile/events/restarts.h"
#include "tfdig/profile/names.h"
#include "tfdig/rows/files/scanner.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::profile {
namespace {

using SummaryValue = tensorflow::Summary::Value;

TagType TypeOfValue(const SummaryValue& value) {
  const std::string& plugin = value.metadata().plugin_data().plugin_name();
  if (value.has_simple_value()) return TagType::kScalar;
  if (value.has_histo() || plugin == "histograms") return TagType::kHistogram;
  if (value.has_image() || plugin == "images") return TagType::kImage;
  if (value.has_audio() || plugin == "audio") return TagType::kAudio;
  if (plugin == "hparams") return TagType::kHparams;
  if (plugin == "scalars") return TagType::kScalar;
  return plugin == "text" ? TagType::kText : TagType::kTensor;
}

// Returns the size of the record that the file ends in, which is left out if `may_end_early`.
template <typename Visit>
uint64_t ForEachRow(const SourcePtr& source, bool may_end_early, const Visit& visit) {
  Progress progress("reading events", source->size());
  const dataset::RowFormat format;
  const dataset::Origin origin{source->name(), "record"};
  dataset::Scanner scanner(StreamOf(source), format, origin, 0);
  dataset::Chunk chunk;
  for (bool has_more = true; has_more;) {
    chunk.rows.clear();
    chunk.owners.clear();
    chunk.bytes = 0;
    has_more = scanner.Scan(chunk, dataset::kChunkBytes);
    if (scanner.cut_bytes() > 0 && may_end_early && !chunk.rows.empty()) chunk.rows.pop_back();
    for (const dataset::Row& row : chunk.rows) visit(row);
    progress.Advance(chunk.bytes);
  }
  return scanner.cut_bytes();
}

// The state of one pass over a run.
class RunScanner {
 public:
  RunScanner(const LogVisitor& visitor, const VoidValues& voids, RunSummary& summary)
      : visitor_(visitor), voids_(voids), summary_(summary) {}

  // `first_row` is the number, within the run, of the file's first.
  void ScanFile(const SourcePtr& source, uint64_t first_row) {
    row_ = first_row;
    const uint64_t cut = ForEachRow(source, visitor_.may_end_early, [&](const dataset::Row& row) {
      Intact([&] { TakeRow(row); }, visitor_.on_damage);
      ++row_;
    });
    summary_.partial_tail_bytes += cut;
    if (cut > 0) summary_.unfinished_files.push_back(source->name());
  }

 private:
  struct Tag {
    TagType type;
    uint32_t index = kNone;  // until a value of it is delivered
  };

  void TakeRow(const dataset::Row& row) {
    if (row.damage != nullptr) ThrowDamage(*row.damage);
    const std::string& file = row.origin->file;
    try {
      std::string_view framed = row.bytes;
      const Record record{dataset::TakeRecord(framed), row.index};
      if (TakePlain(record.data)) return;
      ParseBinary(record.data, event_, file);
      ++summary_.records;
      if (visitor_.event) visitor_.event(record, event_);
      TakeEvent();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::kIo) throw;
      RethrowAt(error, file, row.Place());
    }
  }

  // Only for tags that are known to be scalars.
  bool TakePlain(std::string_view record) {
    if (visitor_.event || visitor_.reads_all || !visitor_.point || !plain_.Read(record))
      return false;
    for (PlainEvent::Scalar& scalar : plain_.scalars) {
      scalar.id = names_.Find(scalar.tag);
      if (scalar.id == kNone || tags_[scalar.id].type != TagType::kScalar) return false;
    }
    ++summary_.records;
    for (const PlainEvent::Scalar& scalar : plain_.scalars) {
      Deliver({.tag = scalar.tag,
               .step = plain_.step,
               .wall_time_s = plain_.wall_time_s,
               .number = scalar.number},
              tags_[scalar.id]);
    }
    return true;
  }

  void TakeEvent() {
    if (event_.has_file_version() && !summary_.file_version) {
      summary_.file_version = event_.file_version();
    }
    if (event_.has_graph_def()) {
      ++summary_.graphs;
      if (visitor_.graph) visitor_.graph(event_.graph_def());
    }
    if (!visitor_.point) return;
    if (event_.has_tagged_run_metadata()) {
      const tensorflow::TaggedRunMetadata& stored = event_.tagged_run_metadata();
      TakePoint(
          {.tag = stored.tag(), .type = TagType::kProfile, .run_metadata = stored.run_metadata()});
    }
    for (const SummaryValue& value : event_.summary().value()) {
      TakePoint({.tag = value.tag().empty() ? value.node_name() : value.tag(),
                 .type = TypeOfValue(value),
                 .value = &value});
    }
  }

  // FileWriter names a tag's plugin only the first time.
  void TakePoint(Point point) {
    NameId id = names_.Find(point.tag);
    if (id == kNone) {
      id = names_.AddCopy(std::string(point.tag));
      tags_.push_back({point.type});
    }
    point.step = event_.step();
    point.wall_time_s = event_.wall_time();
    Deliver(point, tags_[id]);
  }

  // A stored profile and the hyperparameters are no series that a restart could rewind.
  void Deliver(Point point, Tag& tag) {
    const bool is_series = tag.type != TagType::kProfile && tag.type != TagType::kHparams;
    if (is_series && voids_.IsVoid(row_, point.tag, point.step)) {
      ++summary_.void_values;
      return;
    }
    if (tag.index == kNone) tag.index = delivered_tags_++;
    point.tag_index = tag.index;
    point.type = tag.type;
    visitor_.point(point);
  }

  const LogVisitor& visitor_;
  const VoidValues& voids_;
  RunSummary& summary_;
  uint64_t row_ = 0;
  PlainEvent plain_;
  tensorflow::Event event_;
  Names names_;
  std::vector<Tag> tags_;
  uint32_t delivered_tags_ = 0;
};

void AddToTags(const Point& point, std::vector<TagSummary>& tags) {
  static const DType& float64 = DTypeOf("float64");
  if (point.tag_index == tags.size()) {
    tags.push_back({.name = std::string(point.tag), .type = point.type, .first_step = point.step});
  }
  TagSummary& tag = tags[point.tag_index];
  ++tag.count;
  tag.last_step = point.step;
  if (point.type == TagType::kHparams && point.value != nullptr) {
    tag.hparams = HparamsOf(point.value->metadata().plugin_data().content());
  }
  if (point.type != TagType::kScalar) return;
  if (const std::optional<double> number = point.Scalar()) {
    tag.last_value = number;
    tag.values.Add(float64, {reinterpret_cast<const char*>(&*number), sizeof(double)});
  }
}

}  // namespace

bool StartsLikeEventFile(std::string_view head) {
  const std::optional<uint64_t> length = RecordLength(head);
  if (!length) return false;
  // The version follows the wall time, and perhaps a step.
  const std::string_view start = head.substr(kRecordHeaderSize, std::min<uint64_t>(*length, 40));
  const size_t at = start.find("brain.Event:");
  return at != std::string_view::npos && at >= 2 && start[at - 2] == '\x1a' &&
         (at == 2 || start[0] == '\x09');
}

EventLog::EventLog(Input& input, const std::optional<std::string>& run, OnNote note,
                   Restarts restarts)
    : note_(std::move(note)),
      files_(input.files()),
      name_(input.name()),
      is_folder_(input.is_folder()),
      restarts_(restarts) {
  if (!is_folder_) {
    runs_ = {{.name = ".", .files = {name_}, .source = input.source()}};
    if (runs_[0].source->size() == 0) throw Damaged({.file = name_, .cause = "the file is empty"});
    RefuseStandIn(input.head(), name_);
    return;
  }
  LogFolder folder = ScanLogFolder(*files_, input.path());
  if (folder.event_runs.empty()) {
    throw NotFound({.file = name_, .cause = "no file under it has 'tfevents' in its name"});
  }
  profiler_runs_ = folder.profiler_runs.size();
  runs_ = run ? std::vector{FindRun(folder.event_runs, *run, name_)} : std::move(folder.event_runs);
}

void EventLog::Note(const RunSummary& run) const {
  if (run.void_values > 0) {
    note_(fmt::format("{}: left out {} that a restart made void; --restarts all keeps them",
                      run.name == "." ? name_ : JoinPath(name_, run.name),
                      Counted(run.void_values, "value")));
  }
  if (run.stray_values > 0) {
    note_(fmt::format("{}: left out {} of scalar tags for not being one number", name_,
                      Counted(run.stray_values, "value")));
  }
  for (const std::string& file : run.unfinished_files) {
    note_(file + ": the last record is partial, as it is while a file is being written");
  }
}

RunSummary EventLog::Scan(const LogRun& run, const LogVisitor& visitor) const {
  RunSummary summary = ScanQuietly(run, visitor);
  Note(summary);
  return summary;
}

RunSummary EventLog::ScanQuietly(const LogRun& run, const LogVisitor& visitor) const {
  RunSummary summary{.name = run.name, .files = run.files.size()};
  const auto open = [&](const std::string& file) {
    return run.source ? run.source : files_->Open(file);
  };
  // A file may grow between the two readings, so each has a range of numbers to itself.
  const auto first_row_of = [](uint64_t file) { return file << 40; };
  VoidValues voids(restarts_);
  const bool drops = visitor.point && !visitor.reads_all && restarts_ != Restarts::kAll;
  for (size_t i = 0; drops && i < run.files.size(); ++i) {
    uint64_t number = first_row_of(i);
    ForEachRow(open(run.files[i]), true,
               [&](const dataset::Row& row) { voids.Look(number++, row.bytes); });
  }
  RunScanner scanner(visitor, voids, summary);
  for (size_t i = 0; i < run.files.size(); ++i)
    scanner.ScanFile(open(run.files[i]), first_row_of(i));
  return summary;
}

std::vector<RunSummary> EventLog::Summarize() const {
  std::vector<RunSummary> summaries(runs_.size());
  ParallelFor(runs_.size(), [&](size_t i) {
    std::vector<TagSummary> tags;
    summaries[i] =
        ScanQuietly(runs_[i], {.point = [&](const Point& point) { AddToTags(point, tags); }});
    std::ranges::sort(tags, {}, &TagSummary::name);
    summaries[i].tags = std::move(tags);
  });
  for (const RunSummary& summary : summaries) Note(summary);
  return summaries;
}

std::optional<Bytes> EventLog::FindInOneRun(const std::string& what, const Finder& finder) const {
  std::optional<Bytes> result;
  std::vector<std::string> holders;
  for (const LogRun& run : runs_) {
    std::optional<std::string> found;
    Scan(run, finder(found));
    if (!found) continue;
    holders.push_back(run.name);
    result = Bytes::Own(std::move(*found));
  }
  if (holders.size() > 1) {
    throw Error(ErrorCode::kUsage, {.file = name_,
                                    .cause = "several runs have " + what,
                                    .way_out = "pick one with --run: " + JoinSome(holders)});
  }
  return result;
}

Bytes EventLog::StoredProfile(const std::string& tag) const {
  std::set<std::string> tags;
  const auto profile = FindInOneRun(fmt::format("a profile '{}'", tag), [&](auto& found) {
    return LogVisitor{.point =
                          [&](const Point& point) {
                            if (point.value != nullptr) return;
                            tags.emplace(point.tag);
                            if (point.tag == tag) found = point.run_metadata;
                          },
                      .reads_all = true};
  });
  if (profile) return *profile;
  throw NotFound({.file = name_,
                  .cause = fmt::format("no profile is stored under the tag '{}'", tag),
                  .way_out = tags.empty() ? "it stores none"
                                          : "it has " + JoinSome({tags.begin(), tags.end()})});
}

Bytes EventLog::StoredGraph() const {
  const auto graph = FindInOneRun("a graph", [](auto& found) {
    return LogVisitor{.graph = [&](std::string_view graph_def) { found = graph_def; }};
  });
  if (!graph) throw NotFound({.file = name_, .cause = "it stores no graph"});
  return *graph;
}

std::vector<RunSummary> EventLog::Verify(const OnDamage& on_damage) const {
  const LogVisitor checker{.point = [](const Point& point) { point.Check(); },
                           .on_damage = on_damage,
                           .may_end_early = false,
                           .reads_all = true};
  std::vector<RunSummary> runs;
  runs.reserve(runs_.size());
  for (const LogRun& run : runs_) runs.push_back(Scan(run, checker));
  return runs;
}

}  // namespace tfdig::profile
