#include "tfdig/verbs/profile/family.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/profile/export/exports.h"
#include "tfdig/profile/read/layout.h"
#include "tfdig/profile/read/open.h"
#include "tfdig/profile/view.h"
#include "tfdig/proto/wire.h"
#include "tfdig/verbs/profile/events_artifact.h"
#include "tfdig/verbs/profile/events_commands.h"
#include "tfdig/verbs/profile/flags.h"
#include "tfdig/verbs/profile/present.h"
#include "tfdig/verbs/profile/profile_artifact.h"
#include "tfdig/verbs/rows/flags.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig::profile {
namespace {

// Throws if a flag that picks a profile was given, and none of `used` had a use for it.
void RefuseIdleChoices(const Options& options, std::initializer_list<Choice> used) {
  const auto check = [&](const Flag& flag, auto member, std::string_view needs) {
    const auto uses = [&](const Choice& choice) { return (choice.*member).has_value(); };
    if (options.Has(flag) && std::ranges::none_of(used, uses)) {
      throw Usage(fmt::format("--{} '{}' needs {}", flag.name, options.All(flag).front(), needs));
    }
  };
  check(kTagFlag, &Choice::tag, "an event file, or a folder of them");
  check(kRunFlag, &Choice::run, "a log folder");
  check(kHostFlag, &Choice::host, "a profiler's log folder");
}

ArtifactPtr OpenEither(Input& input, Context& context, bool holds_events) {
  if (context.options[kForceFlag]) context.Protect(LogFilesOf(input));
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
  const bool stored = context.options.Has(kTagFlag) && StartsLikeEventFile(input.head());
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
  const TraceOptions options{.arrows = !context.options[kNoArrowsFlag],
                             .memory = !context.options[kNoMemoryFlag],
                             .all_lists = context.options[kAllListsFlag]};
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
  profile.RefuseSkippedFields();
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
  Given bare = options.All(kThresholdFlag);
  for (std::string& text : bare) text = WithoutSuffix(text, "%");
  return kThresholdFlag.Read(bare).value_or(0);
}

Findings CompareProfiles(Artifact& first, Artifact& second, Context& context) {
  const Options& options = context.options;
  ProfileArtifact& a = AsProfile(first, "diff");
  ProfileArtifact& b = AsProfile(second, "diff");
  RefuseIdleChoices(options, {a.choice(), b.choice()});
  const Grouping grouping = GroupingOf(options);
  const double percent = ThresholdPercent(options);
  std::vector<Change> changes = Compare(a.timeline(), b.timeline(), grouping, percent);
  const auto has_content = [&](const Timeline& timeline) {
    if (grouping.key == Key::kHost) return !timeline.Groups(grouping).empty();
    const Summary summary = timeline.Summarize();
    return summary.events > 0 ||
           (summary.format == Format::kXSpace && View::Of(timeline).keeps_whole_step() &&
            !options.Has(kDeviceFlag) && !timeline.Steps().empty());
  };
  if (!has_content(a.timeline()) && !has_content(b.timeline())) {
    throw Usage("neither profile has an event to compare",
                FilterOf(options) ? "loosen the filters" : "record steps that run operations");
  }
  const int64_t least = DurationFlag(options, kMinChangeFlag).value_or(0);
  const bool only_slower = options[kSlowerFlag];
  std::erase_if(changes, [&](const Change& change) {
    const double move = change.b_step_ps() - change.a_step_ps();
    const bool is_slower = 100.0 * move > percent * change.a_step_ps();
    return std::abs(move) < static_cast<double>(least) || (only_slower && !is_slower);
  });
  return ChangeFindings(changes, grouping.key);
}

Findings CompareLogs(Artifact& a, Artifact& b, Context& context) {
  GroupingOf(context.options);  // refuses --by run
  const auto& first = dynamic_cast<EventsArtifact&>(a);
  const auto& second = dynamic_cast<EventsArtifact&>(b);
  if (!first.log().is_folder() && !second.log().is_folder()) RefuseIdleChoices(context.options, {});
  return CompareEvents(first, second, ThresholdPercent(context.options));
}

}  // namespace

Family MakeFamily() {
  const std::vector<Flag> trace_flags = {kNoArrowsFlag, kNoMemoryFlag, kAllListsFlag};
  const std::vector<Flag> diff_flags = {kThresholdFlag, kMinChangeFlag, kSlowerFlag};
  return {.kinds = {{"profile", OpenProfile, ProfileFlags()},
                    {"events", OpenEvents, ProfileFlags() + std::vector<Flag>{kRestartsFlag}}},
          .targets = {{"trace", {".json", ".json.gz"}, IsEither, ToTrace, trace_flags},
                      {"csv", {".csv", ".csv.gz"}, IsEither, ToCsv},
                      {"pprof", {".pprof"}, IsEither, ToPprof},
                      {"run_metadata", {}, IsEither, ToRunMetadata, {kDropUnknownFlag}},
                      {"graph", {}, IsEvents, ToGraph},
                      {"events", {}, IsEvents, ToEvents, {kRenameFlag}},
                      {"parquet",
                       FindFormat("parquet")->row_extensions,
                       IsEvents,
                       ScalarsToParquet,
                       {dataset::kPageCompressionFlag}}},
          .comparers = {{[](Artifact& a, Artifact& b) { return IsEvents(a) && IsEvents(b); },
                         CompareLogs,
                         {kThresholdFlag}},
                        {[](Artifact& a, Artifact& b) { return IsEither(a) && IsEither(b); },
                         CompareProfiles, diff_flags}}};
}

}  // namespace tfdig::profile
