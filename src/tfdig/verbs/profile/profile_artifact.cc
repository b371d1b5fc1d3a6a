#include "tfdig/verbs/profile/profile_artifact.h"

#include <google/protobuf/message.h>

#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/profile/export/exports.h"
#include "tfdig/profile/read/open.h"
#include "tfdig/profile/read/step_stats.h"
#include "tfdig/profile/view.h"
#include "tfdig/tensor/number_stats.h"
#include "tfdig/verbs/profile/flags.h"
#include "tfdig/verbs/profile/present.h"
#include "tfdig/verbs/profile/present_steps.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::profile {
namespace {

struct StepRun {
  const Step* step;
  const Run* run;

  std::vector<NodeOutput> Outputs() const {
    return step->format == Format::kXSpace ? std::vector<NodeOutput>() : OutputsOf(run->record);
  }
};

Value RowWithOutputs(const StepRun& event) {
  Value::Array outputs;
  for (const NodeOutput& output : event.Outputs()) {
    outputs.push_back(
        Value::Object({{"slot", output.slot},
                       {"dtype", output.dtype == 0 ? Value() : DTypeName(output.dtype)},
                       {"shape", output.shape},
                       {"bytes", output.requested_bytes}}));
  }
  return std::move(EventRow(event.step->EventOf(*event.run)).Set("outputs", std::move(outputs)));
}

Table TableWithOutputs(const std::vector<StepRun>& runs) {
  std::vector<Event> events;
  events.reserve(runs.size());
  for (const auto& [step, run] : runs) events.push_back(step->EventOf(*run));
  Table table = EventTable(events);
  std::erase_if(table.columns, [](const Column& column) { return column.key == "node"; });
  table.columns.push_back({"outputs"});
  for (size_t i = 0; i < runs.size(); ++i) {
    std::vector<std::string> outputs;
    for (const NodeOutput& output : runs[i].Outputs()) {
      outputs.push_back(DTypeName(output.dtype) + ShapeText(output.shape));
    }
    if (!outputs.empty()) table.rows[i].Set("outputs", Join(outputs));
  }
  return table;
}

// A node that the filters hide is still known.
void RequireNode(const View& view, const std::string& node) {
  std::set<std::string_view> nodes;
  for (const Step& step : view.steps()) {
    for (const Run& run : step.runs) nodes.insert(step.names[run.node]);
  }
  if (nodes.contains(node)) return;
  const std::string near = DidYouMean(node, {nodes.begin(), nodes.end()});
  throw NotFound({.file = view.recording().name,
                  .cause = fmt::format("there is no node '{}'", node),
                  .way_out = near.empty() ? "`tfdig ls --by node` lists them" : near});
}

bool KeepsAnyRecord(const View& view) {
  for (const Step& step : view.steps()) {
    for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
      for (const Run& run : *runs) {
        if (view.Keeps(step, run)) return true;
      }
    }
  }
  return false;
}

}  // namespace

ProfileArtifact::ProfileArtifact(Input& input, Choice choice, Context& context)
    : Artifact("profile", input.path(), context),
      choice_(std::move(choice)),
      recording_(OpenRecording(input, choice_, context.note)) {
  skipped_fields = recording_.skipped_fields;
}

ProfileArtifact::~ProfileArtifact() = default;

const Timeline& ProfileArtifact::timeline() {
  if (timeline_) return *timeline_;
  const std::optional<Filter> filter = FilterOf(context().options);
  const Timeline whole = View::Read(recording_);
  for (const Step& step : View::Of(whole).steps()) {
    for (const std::string& flaw : step.flaws) context().note(recording_.name + ": " + flaw);
    for (const std::string& warning : step.warnings) {
      context().note(fmt::format("{}: the profiler said: {}", recording_.name, warning));
    }
  }
  if (!filter) return timeline_.emplace(whole);
  const Timeline kept = whole.Filtered(*filter);
  NoteFiltering(whole, kept, *filter);
  return timeline_.emplace(kept);
}

void ProfileArtifact::NoteFiltering(const Timeline& whole, const Timeline& kept,
                                    const Filter& filter) const {
  const size_t events = kept.Summarize().events;
  // For `diff`, a name may well be missing from one side.
  if (events == 0 && context().verb != "diff") {
    const Filter by_name{
        .select = filter.select, .exclude = filter.exclude, .devices = filter.devices};
    if (KeepsAnyRecord(View::Of(whole)) && !KeepsAnyRecord(View::Of(whole.Filtered(by_name)))) {
      std::vector<std::string> given;
      for (const Flag& flag : {kSelectFlag, kExcludeFlag, kDeviceFlag}) {
        for (const std::string& text : context().options.All(flag)) {
          given.push_back(fmt::format("--{} '{}'", flag.name, text));
        }
      }
      throw NotFound({.file = recording_.name,
                      .cause = "no event is left by " + Join(given, " "),
                      .way_out = "`tfdig ls` lists the names, with --by node or --by device"});
    }
  }
  context().note(fmt::format("{}: the filters keep {} of {}", recording_.name, WithCommas(events),
                             Counted(whole.Summarize().events, "event")));
}

const Recording& ProfileArtifact::kept_recording() {
  if (!FilterOf(context().options) && !recording_.marked_step) return recording_;
  if (!kept_recording_) kept_recording_ = View::Of(timeline()).KeptRecording();
  return *kept_recording_;
}

const Part& ProfileArtifact::OnlyPart() {
  const size_t parts = recording_.parts.size();
  if (parts == 1) return kept_recording().parts.front();
  std::vector<std::string> hosts;
  for (const Part& part : recording_.parts) hosts.push_back(part.host);
  const bool by_host = recording_.format == Format::kXSpace;
  throw Error(ErrorCode::kUsage,
              {.file = recording_.name,
               .cause = fmt::format("it holds {}, and this needs one",
                                    Counted(parts, by_host ? "host" : "step")),
               .way_out = by_host ? "pick it with --host: " + JoinSome(hosts)
                                  : fmt::format("pick it with --{}, from 0 to {}",
                                                StepFlag(context()).name, parts - 1)});
}

const Message* ProfileArtifact::message() {
  if (!message_) message_ = ParsePart(OnlyPart(), recording_.format);
  return message_.get();
}

Findings ProfileArtifact::Show() { return ShowTimeline(timeline(), context().options[kTopFlag]); }

size_t ProfileArtifact::RowsWanted(size_t rows) const {
  return std::min<size_t>(rows, context().options[kTopFlag].value_or(INT64_MAX));
}

Table ProfileArtifact::List() {
  const Options& options = context().options;
  if (options[kByFlag] == "step" && !options.Has(kDepthFlag) && !options[kCriticalPathFlag]) {
    std::vector<StepTime> steps = timeline().Steps();
    if (format() == Format::kXSpace && View::Of(timeline()).steps().front().marked.empty()) {
      throw NotFound({.file = recording_.name,
                      .cause = "it marks no steps",
                      .way_out = "wrap each in tf.profiler.experimental.Trace('train', step_num=i, "
                                 "_r=1) or jax.profiler.StepTraceAnnotation"});
    }
    steps.resize(RowsWanted(steps.size()));
    return StepTable(steps);
  }
  const Grouping grouping = GroupingOf(options);
  if (!options[kCriticalPathFlag]) {
    if (grouping.key == Key::kHost && format() != Format::kXSpace) {
      throw Unsupported({.file = recording_.name,
                         .cause = "only an XSpace records what the host did besides operations",
                         .way_out = "--by device gives the host's share of those"});
    }
    const std::vector<Group> groups = timeline().Groups(grouping);
    if (grouping.key == Key::kHost) return HostTable(groups, RowsWanted(groups.size()));
    if (groups.empty() && !options.Has(kByFlag)) {
      const std::vector<Group> host = timeline().Groups({Key::kHost});
      if (!host.empty()) {
        context().note(recording_.name + ": no operation is recorded, so this lists --by host");
        return HostTable(host, RowsWanted(host.size()));
      }
    }
    return GroupTable(groups, grouping.key, RowsWanted(groups.size()));
  }
  if (options.Has(kByFlag))
    throw Usage("--critical-path lists single events, and so takes no --by");
  if (recording_.format == Format::kXSpace) {
    throw Unsupported({.file = recording_.name,
                       .cause = "an XSpace records no dependencies, and so has no critical path",
                       .way_out = "`tfdig show` gives its longest idle gaps"});
  }
  std::vector<Event> path = timeline().CriticalPath();
  path.resize(RowsWanted(path.size()));
  return EventTable(path);
}

void ProfileArtifact::Cat(const std::optional<std::string>& name, Sink& out) {
  if (context().options[kRawFlag]) {
    if (name) throw Usage("a node's events have no raw form", "use --json");
    out.Write(OnlyPart().message.view);
  } else if (name || context().json()) {
    CatEvents(name, out);
  } else {
    CatMessages(out);
  }
}

void ProfileArtifact::CatMessages(Sink& out) {
  const Recording& recording = kept_recording();
  for (const Part& part : recording.parts) {
    if (recording.parts.size() > 1) {
      out.Write(fmt::format("# {}\n", part.host.empty() ? part.place : Printable(part.host)));
    }
    WriteMessage(*ParsePart(part, recording.format), Encoding::kText, out);
  }
}

void ProfileArtifact::CatEvents(const std::optional<std::string>& node, Sink& out) {
  const View& view = View::Of(timeline());
  std::vector<StepRun> runs;
  view.ForEachEvent([&](const Step& step, const Run& run) {
    if (!node || step.names[run.node] == *node) runs.push_back({&step, &run});
  });
  if (node && runs.empty()) RequireNode(view, *node);
  const auto append = [&](std::string& text, size_t i) {
    AppendJson(text, RowWithOutputs(runs[i]));
    text += '\n';
  };
  At(recording_.name, "", [&] {
    if (context().json()) return WriteEach(runs.size(), append, out);
    PrintFindings(Findings::Listing(TableWithOutputs(runs)), {}, out);
  });
}

Findings ProfileArtifact::Verify(const OnDamage& on_damage) {
  if (FilterOf(context().options)) context().note("verify checks every record, whatever is kept");
  const size_t records = VerifyRecording(recording_, on_damage);
  Findings findings{Value::Object({{"records", records}})};
  return findings.Say(fmt::format("Checked the structure of {}; a profile has no checksum.",
                                  Counted(records, "record")));
}

// Of the durations, in microseconds.
Findings ProfileArtifact::Stats() {
  const Grouping grouping = GroupingOf(context().options);
  if (grouping.key == Key::kHost) throw Usage("--by host is only for `ls` and `diff`");
  const DType& float64 = DTypeOf("float64");
  std::map<std::pair<std::string_view, std::string_view>, NumberStats> durations;  // and by program
  View::Of(timeline()).ForEachEvent([&](const Step& step, const Run& run) {
    const Event event = step.EventOf(run);
    const std::string_view program =
        grouping.key == Key::kNode ? step.provenances[run.provenance].program : "";
    const double micros = Micros(event.duration_ps);
    durations[{GroupNameOf(event, grouping), program}].Add(
        float64, {reinterpret_cast<const char*>(&micros), sizeof micros});
  });
  Table table{.columns = {{"name"},
                          {"program"},
                          {"count", Unit::kCount},
                          {"min", Unit::kMicros},
                          {"max", Unit::kMicros},
                          {"mean", Unit::kMicros},
                          {"std", Unit::kMicros}}};
  const std::vector<Group> groups = timeline().Groups(grouping);
  for (size_t i = 0; i < RowsWanted(groups.size()); ++i) {
    table.rows.push_back(Value::Object({{"name", groups[i].name}}));
    if (!groups[i].program.empty()) table.rows.back().Set("program", groups[i].program);
    durations[{groups[i].name, groups[i].program}].AddTo(table.rows.back());
  }
  return Findings::Listing(std::move(table));
}

}  // namespace tfdig::profile
