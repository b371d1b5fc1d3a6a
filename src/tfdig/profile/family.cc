#include "tfdig/profile/family.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/profile/events_artifact.h"
#include "tfdig/profile/exports.h"
#include "tfdig/profile/flags.h"
#include "tfdig/profile/layout.h"
#include "tfdig/profile/open.h"
#include "tfdig/profile/present.h"
#include "tfdig/profile/profile_artifact.h"
#include "tfdig/profile/wire.h"

namespace tfdig::profile {
namespace {

// A folder may hold both events and the profiler's files. It means the events unless the call asks
// for what only a profile has.
bool MeansProfiler(const LogFolder& folder, const Options& options) {
  if (folder.profiler_runs.empty() || options.Has("tag")) return false;
  const std::string target = Lower(options.Text("to").value_or(""));
  return !folder.HasRealEvents() || !GivenProfileFlag(options).empty() || target == "trace" ||
         target == "pprof";
}

Match MatchOfFolder(const LogFolder& folder) {
  if (!folder.has_own_logs) return folder.has_other_files ? Match::kPlausible : Match::kLikely;
  return folder.has_other_files ? Match::kCertain : Match::kSpecific;
}

Match SniffProfile(Input& input, const Options& options) {
  if (input.is_folder()) {
    const LogFolder folder = GlanceAtLogFolder(*input.files(), input.path());
    return MeansProfiler(folder, options) ? MatchOfFolder(folder) : Match::kNo;
  }
  if (!input.has_content()) return Match::kNo;
  const std::string_view head = input.head();
  const bool fits =
      StartsLikeGzip(head)
          ? DetectLayout(InflateHead(head, DeflateWrapper::kGzip, Input::kHeadSize)).has_value()
          : DetectLayout(head).has_value();
  if (fits || IsRiegeli(input) || IsMangledProfile(head)) return Match::kCertain;
  return IsXPlaneFileName(input.path()) ? Match::kPlausible : Match::kNo;
}

Match SniffEvents(Input& input, const Options& options) {
  if (input.is_folder()) {
    const LogFolder folder = GlanceAtLogFolder(*input.files(), input.path());
    if (folder.event_runs.empty() || MeansProfiler(folder, options)) return Match::kNo;
    return MatchOfFolder(folder);
  }
  if (!input.has_content()) return Match::kNo;
  const std::string_view head = input.head();
  if (StartsLikeEventFile(head)) return Match::kSpecific;
  if (!IsEventFileName(BaseName(input.path()))) return Match::kNo;
  // Some writers leave out the version. Their first record still starts with the wall time.
  const bool has_wall_time = head.size() > kRecordHeaderSize && head[kRecordHeaderSize] == '\x09';
  return has_wall_time ? Match::kSpecific : Match::kPlausible;
}

// Throws if a flag that picks a profile was given, and none of `used` had a use for it.
void RefuseIdleChoices(const Options& options, std::initializer_list<Choice> used) {
  const auto check = [&](std::string_view flag, auto member, std::string_view needs) {
    const auto uses = [&](const Choice& choice) { return (choice.*member).has_value(); };
    if (options.Has(flag) && std::ranges::none_of(used, uses)) {
      throw Usage(fmt::format("--{} '{}' needs {}", flag, options.All(flag).front(), needs));
    }
  };
  check("tag", &Choice::tag, "an event file, or a folder of them");
  check("run", &Choice::run, "a log folder");
  check("host", &Choice::host, "a profiler's log folder");
}

void ProtectLogs(Input& folder, Context& context) {
  const LogFolder logs = ScanLogFolder(*folder.files(), folder.path());
  for (const auto* runs : {&logs.event_runs, &logs.profiler_runs}) {
    for (const LogRun& run : *runs) {
      context.inputs.insert(context.inputs.end(), run.files.begin(), run.files.end());
    }
  }
}

ArtifactPtr OpenEither(Input& input, Context& context, bool holds_events) {
  if (input.is_folder() && context.options.Has("force")) ProtectLogs(input, context);
  Choice choice = ChoiceOf(context, input.position());
  if (!holds_events) choice.tag.reset();
  if (!input.is_folder()) choice.run.reset();
  if (!input.is_folder() || holds_events) choice.host.reset();
  if (context.verb != "diff") RefuseIdleChoices(context.options, {choice});
  if (!holds_events || choice.tag) {
    return std::make_unique<ProfileArtifact>(input, std::move(choice), context);
  }
  auto events = std::make_unique<EventsArtifact>(input, choice.run, context);
  if (context.verb == "replay") throw events->NeedsProfile("replay");
  if (const std::string_view flag = GivenProfileFlag(context.options); !flag.empty()) {
    throw events->NeedsProfile(fmt::format("--{}", flag));
  }
  return events;
}

ArtifactPtr OpenProfile(Input& input, Context& context) {
  const bool stored = context.options.Has("tag") && StartsLikeEventFile(input.head());
  return OpenEither(input, context, stored);
}

ArtifactPtr OpenEvents(Input& input, Context& context) { return OpenEither(input, context, true); }

bool IsEvents(Artifact& source) { return dynamic_cast<EventsArtifact*>(&source) != nullptr; }
bool IsProfile(Artifact& source) { return dynamic_cast<ProfileArtifact*>(&source) != nullptr; }
// Events are accepted where a profile is needed, so that the error can say how to get one.
bool IsEither(Artifact& source) { return IsProfile(source) || IsEvents(source); }

ProfileArtifact& AsProfile(Artifact& source, std::string_view purpose) {
  if (const auto* events = dynamic_cast<EventsArtifact*>(&source))
    throw events->NeedsProfile(purpose);
  return dynamic_cast<ProfileArtifact&>(source);
}

// `write` says what it wrote.
Findings WriteFile(const std::string& destination, Context& context, bool gzipped,
                   const std::function<std::string(Sink&, Value& data)>& write) {
  Output output(destination, context.output_options());
  Sink& file = output.Stream();
  const auto gzip = gzipped ? Deflate(file, DeflateWrapper::kGzip) : nullptr;
  Findings findings{Value::Object()};
  const std::string written = write(gzip ? *gzip : file, findings.data);
  if (gzip) gzip->Finish();
  output.Commit();
  return findings.Say(fmt::format("Wrote {} to {}.", written, destination));
}

bool NamesGzip(const std::string& destination) { return Lower(destination).ends_with(".gz"); }

Findings ToTrace(Sources sources, const std::string& destination, Context& context) {
  ProfileArtifact& profile = AsProfile(*sources.front(), "a trace");
  const TraceOptions options{.arrows = !context.options.Has("no-arrows"),
                             .memory = !context.options.Has("no-memory"),
                             .all_lists = context.options.Has("all-lists")};
  return WriteFile(destination, context, NamesGzip(destination), [&](Sink& out, Value& data) {
    const TraceCounts counts = WriteTrace(profile.timeline(), options, out);
    if (counts.repeats > 0) {
      context.note(fmt::format(
          "not drawn: {} in lists that repeat work or only wait; --all-lists draws them",
          Counted(counts.repeats, "record")));
    }
    if (counts.unplaced > 0) {
      context.note(
          fmt::format("not drawn: {} with no usable start", Counted(counts.unplaced, "record")));
    }
    data.Set("slices", counts.slices).Set("arrows", counts.arrows).Set("counters", counts.counters);
    return fmt::format("{}, {} and {}", Counted(counts.slices, "slice"),
                       Counted(counts.arrows, "arrow"), Counted(counts.counters, "memory level"));
  });
}

Findings ToCsv(Sources sources, const std::string& destination, Context& context) {
  return WriteFile(destination, context, NamesGzip(destination), [&](Sink& out, Value& data) {
    const auto* events = dynamic_cast<EventsArtifact*>(sources.front().get());
    const uint64_t rows = events != nullptr
                              ? events->WriteScalarsCsv(out)
                              : WriteEventsCsv(AsProfile(*sources.front(), "").timeline(), out);
    data.Set("rows", rows);
    return Counted(rows, events != nullptr ? "scalar" : "event");
  });
}

Findings ToPprof(Sources sources, const std::string& destination, Context& context) {
  ProfileArtifact& profile = AsProfile(*sources.front(), "pprof");
  return WriteFile(destination, context, false, [&](Sink& out, Value& data) {
    const size_t samples = WritePprof(profile.timeline(), out);
    data.Set("samples", samples);
    return Counted(samples, "sample");
  });
}

Findings WriteStored(std::string_view message, std::string_view type,
                     const std::string& destination, Context& context) {
  return WriteFile(destination, context, NamesGzip(destination), [&](Sink& out, Value& data) {
    out.Write(message);
    data.Set("size_bytes", message.size());
    return fmt::format("a {} of {}", type, HumanBytes(message.size()));
  });
}

Findings ToRunMetadata(Sources sources, const std::string& destination, Context& context) {
  ProfileArtifact& profile = AsProfile(*sources.front(), "a RunMetadata");
  if (profile.format() == Format::kXSpace) {
    throw Unsupported({.file = profile.path(),
                       .cause = "an XSpace cannot become a RunMetadata",
                       .way_out = "convert it to trace, csv or pprof"});
  }
  const std::string_view step = profile.OnlyPart().message.view;
  std::string message;
  if (profile.format() == Format::kStepStats) {
    AppendVarint(message, BytesField(1));
    AppendVarint(message, step.size());
  }
  return WriteStored(message += step, "RunMetadata", destination, context);
}

Findings ToGraph(Sources sources, const std::string& destination, Context& context) {
  const Bytes graph = dynamic_cast<EventsArtifact&>(*sources.front()).log().StoredGraph();
  return WriteStored(graph.view, "GraphDef", destination, context);
}

double ThresholdPercent(const Options& options) {
  const std::string text = options.Text("threshold").value_or("0");
  Options bare;
  bare.Add("threshold", text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
  return bare.Number("threshold").value_or(0);
}

Findings CompareProfiles(Artifact& first, Artifact& second, Context& context) {
  const Options& options = context.options;
  ProfileArtifact& a = AsProfile(first, "diff");
  ProfileArtifact& b = AsProfile(second, "diff");
  RefuseIdleChoices(options, {a.choice(), b.choice()});
  const Grouping grouping = GroupingOf(options);
  const double percent = ThresholdPercent(options);
  std::vector<Change> changes = Compare(a.timeline(), b.timeline(), grouping, percent);
  if (a.timeline().Summarize().events + b.timeline().Summarize().events == 0) {
    throw Usage("neither profile has an event to compare",
                FilterOf(options) ? "loosen the filters" : "record steps that run operations");
  }
  const int64_t least = DurationFlag(options, "min-change").value_or(0);
  const bool only_slower = options.Has("slower");
  std::erase_if(changes, [&](const Change& change) {
    const int64_t move = change.b_ps - change.a_ps;
    const bool is_slower = 100.0 * move > percent * change.a_ps;
    return std::abs(move) < least || (only_slower && !is_slower);
  });
  return ChangeFindings(changes, grouping.key);
}

}  // namespace

Family MakeFamily() {
  const std::vector<Flag> trace_flags = {
      {"no-arrows", "", "convert", "leave the dataflow arrows out of a trace"},
      {"no-memory", "", "convert", "leave the memory counters out of a trace"},
      {"all-lists", "", "convert", "also draw the lists of a StepStats that repeat work"}};
  const std::vector<Flag> diff_flags = {
      {"threshold", "PERCENT", "diff", "ignore a change of time up to this share of A's (0)"},
      {"min-change", "TIME", "diff", "ignore any row whose time moves by less than this"},
      {"slower", "", "diff", "report only what takes longer in B"}};
  return {.kinds = {{"profile", SniffProfile, OpenProfile, ProfileFlags()},
                    {"events", SniffEvents, OpenEvents, ProfileFlags()}},
          .targets = {{"trace", {".json", ".json.gz"}, IsEither, ToTrace, trace_flags},
                      {"csv", {".csv", ".csv.gz"}, IsEither, ToCsv},
                      {"pprof", {".pprof"}, IsEither, ToPprof},
                      {"run_metadata", {}, IsEither, ToRunMetadata},
                      {"graph", {}, IsEvents, ToGraph}},
          .comparers = {{[](Artifact& a, Artifact& b) { return IsEither(a) && IsEither(b); },
                         CompareProfiles, diff_flags}}};
}

}  // namespace tfdig::profile
