#include "tfdig/profile/events/event_log.h"

#include <algorithm>
#include <set>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/messages/event.pb.h"
#include "tfdig/profile/names.h"
#include "tfdig/rows/files/scanner.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/tensor_proto.h"
#include "tfdig/tensor/value_text.h"

namespace tfdig::profile {
namespace {

using SummaryValue = tensorflow::Summary::Value;

TagType TypeOfValue(const SummaryValue& value) {
  const std::string& plugin = value.metadata().plugin_data().plugin_name();
  if (value.has_simple_value()) return TagType::kScalar;
  if (value.has_histo() || plugin == "histograms") return TagType::kHistogram;
  if (value.has_image() || plugin == "images") return TagType::kImage;
  if (value.has_audio() || plugin == "audio") return TagType::kAudio;
  if (plugin == "scalars") return TagType::kScalar;
  return plugin == "text" ? TagType::kText : TagType::kTensor;
}

// As TensorFlow 2 stores it: a row of left edge, right edge and count for each bucket.
Value::Array HistogramRows(const tensorflow::HistogramProto& histogram) {
  Value::Array rows;
  double left = histogram.min();
  for (int i = 0; i < std::min(histogram.bucket_size(), histogram.bucket_limit_size()); ++i) {
    const double right = std::min(histogram.bucket_limit(i), histogram.max());
    if (histogram.bucket(i) != 0) rows.emplace_back(Value::Array{left, right, histogram.bucket(i)});
    left = std::max(left, right);
  }
  return rows;
}

void AppendTensorMembers(std::string& out, const tensorflow::TensorProto& tensor, TagType type) {
  const DType& dtype = DTypeOf(tensor.dtype());
  const Shape shape = ShapeOf(tensor.tensor_shape()).value_or(Shape());
  if (type == TagType::kTensor) {
    out += fmt::format(R"(,"dtype":"{}","shape":{})", dtype.name, ToJson(shape));
  }
  const Bytes canonical = DecodeTensor(tensor);
  if (type == TagType::kImage || type == TagType::kAudio) {
    out += fmt::format(R"(,"size_bytes":{})", canonical.size());
    return;
  }
  // Even a tensor without elements takes a pair of brackets for each row.
  uint64_t cells = 1;
  for (const int64_t size : shape) cells = CheckedMultiply(cells, std::max<int64_t>(size, 1));
  CheckItemSize(cells, "a value");
  std::string_view rest = canonical.view;
  out += R"(,"value":)";
  AppendNested(out, dtype, shape, rest);
}

// The state of one pass over a run.
class RunScanner {
 public:
  RunScanner(const LogVisitor& visitor, RunSummary& summary)
      : visitor_(visitor), summary_(summary) {}

  void ScanFile(const SourcePtr& source) {
    const std::string& file = source->name();
    Progress progress("reading events", source->size());
    const dataset::RowFormat format;
    const dataset::Origin origin{file, "record"};
    dataset::Scanner scanner(StreamOf(source), format, origin, 0);
    for (bool has_more = true; has_more;) {
      dataset::Chunk chunk;
      has_more = scanner.Scan(chunk, dataset::kChunkBytes);
      if (scanner.cut_bytes() > 0 && visitor_.may_end_early && !chunk.rows.empty()) {
        chunk.rows.pop_back();
      }
      for (const dataset::Row& row : chunk.rows) Intact([&] { TakeRow(row); }, visitor_.on_damage);
      progress.Advance(chunk.bytes);
    }
    summary_.partial_tail_bytes += scanner.cut_bytes();
    if (scanner.cut_bytes() > 0) summary_.unfinished_files.push_back(file);
  }

 private:
  void TakeRow(const dataset::Row& row) {
    if (row.damage != nullptr) ThrowDamage(*row.damage);
    const std::string& file = row.origin->file;
    try {
      std::string_view framed = row.bytes;
      const Record record{dataset::TakeRecord(framed), row.index};
      ParseBinary(record.data, event_, file);
      ++summary_.records;
      if (visitor_.event) visitor_.event(record, event_);
      TakeEvent();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::kIo) throw;
      RethrowAt(error, file, row.Place());
    }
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
      Deliver(
          {.tag = stored.tag(), .type = TagType::kProfile, .run_metadata = stored.run_metadata()});
    }
    for (const SummaryValue& value : event_.summary().value()) {
      Deliver({.tag = value.tag().empty() ? value.node_name() : value.tag(),
               .type = TypeOfValue(value),
               .value = &value});
    }
  }

  // FileWriter names a tag's plugin only the first time.
  void Deliver(Point point) {
    point.tag_index = tags_.Find(point.tag);
    if (point.tag_index == kNone) {
      point.tag_index = tags_.AddCopy(std::string(point.tag));
      types_.push_back(point.type);
    }
    point.type = types_[point.tag_index];
    point.step = event_.step();
    point.wall_time_s = event_.wall_time();
    visitor_.point(point);
  }

  const LogVisitor& visitor_;
  RunSummary& summary_;
  tensorflow::Event event_;
  Names tags_;
  std::vector<TagType> types_;
};

void AddToTags(const Point& point, std::vector<TagSummary>& tags) {
  static const DType& float64 = DTypeOf("float64");
  if (point.tag_index == tags.size()) {
    tags.push_back({.name = std::string(point.tag), .type = point.type, .first_step = point.step});
  }
  TagSummary& tag = tags[point.tag_index];
  ++tag.count;
  tag.last_step = point.step;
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

std::string_view TagTypeName(TagType type) {
  constexpr std::string_view kNames[] = {"scalar", "histogram", "image", "audio",
                                         "text",   "profile",   "tensor"};
  return kNames[static_cast<int>(type)];
}

void Point::Check() const {
  if (value != nullptr && value->has_tensor()) CheckTensor(value->tensor());
}

std::optional<double> Point::Scalar() const {
  if (value == nullptr) return {};
  if (value->has_simple_value()) return value->simple_value();
  const DType* dtype = FindDType(value->tensor().dtype());
  if (dtype == nullptr || !dtype->is_real()) return {};
  for (const auto& dim : value->tensor().tensor_shape().dim()) {
    if (dim.size() != 1) return {};
  }
  double number = 0;
  ToDoubles(*dtype, DecodeTensor(value->tensor()).data(), 1, &number);
  return number;
}

void Point::AppendJsonMembers(std::string& out) const {
  const std::optional<double> number = type == TagType::kTensor ? std::nullopt : Scalar();
  if (value == nullptr) {
    out += fmt::format(R"(,"size_bytes":{})", run_metadata.size());
  } else if (number || value->has_simple_value()) {
    out += R"(,"value":)";
    AppendJsonNumber(out, number.value_or(value->simple_value()));
  } else if (value->has_tensor()) {
    AppendTensorMembers(out, value->tensor(), type);
  } else if (value->has_histo()) {
    out += R"(,"value":)" + ToJson(HistogramRows(value->histo()));
  } else if (value->has_image()) {
    out += fmt::format(R"(,"size_bytes":{})", value->image().encoded_image_string().size());
  } else if (value->has_audio()) {
    out += fmt::format(R"(,"size_bytes":{})", value->audio().encoded_audio_string().size());
  }
}

EventLog::EventLog(Input& input, const std::optional<std::string>& run, OnNote note)
    : note_(std::move(note)),
      files_(input.files()),
      name_(input.name()),
      is_folder_(input.is_folder()) {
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

void EventLog::NoteUnfinished(const RunSummary& run) const {
  for (const std::string& file : run.unfinished_files) {
    note_(file + ": the last record is partial, as it is while a file is being written");
  }
}

RunSummary EventLog::Scan(const LogRun& run, const LogVisitor& visitor) const {
  RunSummary summary = ScanQuietly(run, visitor);
  NoteUnfinished(summary);
  return summary;
}

RunSummary EventLog::ScanQuietly(const LogRun& run, const LogVisitor& visitor) const {
  RunSummary summary{.name = run.name, .files = run.files.size()};
  RunScanner scanner(visitor, summary);
  for (const std::string& file : run.files) {
    scanner.ScanFile(run.source ? run.source : files_->Open(file));
  }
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
  for (const RunSummary& summary : summaries) NoteUnfinished(summary);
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
    return LogVisitor{.point = [&](const Point& point) {
      if (point.value != nullptr) return;
      tags.emplace(point.tag);
      if (point.tag == tag) found = point.run_metadata;
    }};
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
                           .may_end_early = false};
  std::vector<RunSummary> runs;
  runs.reserve(runs_.size());
  for (const LogRun& run : runs_) runs.push_back(Scan(run, checker));
  return runs;
}

}  // namespace tfdig::profile
