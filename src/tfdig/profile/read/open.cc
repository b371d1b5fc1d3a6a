#include "tfdig/profile/read/open.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/profile/events/event_log.h"
#include "tfdig/profile/read/layout.h"
#include "tfdig/profile/read/log_folder.h"
#include "tfdig/profile/view.h"
#include "tfdig/rows/riegeli/reader.h"

namespace tfdig::profile {
namespace {

// Other Riegeli files are datasets.
bool IsRiegeli(Input& input) {
  if (input.path().ends_with(".xplane.riegeli")) return true;
  if (!riegeli::HasSignature(input.head())) return false;
  const std::optional<Layout> layout = DetectLayout(riegeli::FirstRecord(input.source()));
  return layout && layout->format == Format::kXSpace;
}

// A folder may hold both events and the profiler's files. It means the events unless the call asks
// for what only a profile has.
bool MeansProfiler(const LogFolder& folder, const Hints& hints) {
  if (folder.profiler_runs.empty() || hints.has_tag) return false;
  return !folder.HasRealEvents() || hints.wants_profile;
}

Match MatchOfFolder(const LogFolder& folder) {
  if (!folder.has_own_logs) return folder.has_other_files ? Match::kPlausible : Match::kLikely;
  return folder.has_other_files ? Match::kCertain : Match::kSpecific;
}

Recording OpenProfileFile(Input& input, const OnNote& note) {
  const SourcePtr source = input.source();
  if (StartsLikeEventFile(input.head())) {
    throw Error(ErrorCode::kUsage, {.file = input.name(),
                                    .cause = "it is an event file",
                                    .way_out = "pick a stored profile by its tag, with --tag"});
  }
  return Unpack(source->ReadAll(), input.name(), note);
}

std::string HostOf(const std::string& path) {
  const std::string name = BaseName(path);
  return name.substr(0, name.rfind(".xplane."));
}

// One file for each host. Of x.xplane.pb, its gzipped copy and x.xplane.riegeli, that is the first.
std::vector<std::string> HostFiles(const LogRun& run, const Choice& choice,
                                   const std::string& root) {
  std::vector<std::string> files;
  std::vector<std::string> hosts;
  for (const std::string& file : run.files) {
    if (std::ranges::find(hosts, HostOf(file)) != hosts.end()) continue;
    hosts.push_back(HostOf(file));
    if (!choice.host || *choice.host == hosts.back()) files.push_back(file);
  }
  if (files.empty()) {
    throw NotFound({.file = root,
                    .cause = fmt::format("there is no host '{}'", choice.host.value_or("")),
                    .way_out = "the hosts are " + JoinSome(hosts)});
  }
  return files;
}

Recording OpenProfilerRun(Input& input, const Choice& choice, const OnNote& note) {
  const std::vector<LogRun> runs = ScanLogFolder(*input.files(), input.path()).profiler_runs;
  if (runs.empty())
    throw NotFound({.file = input.name(), .cause = "no .xplane.pb file is under it"});
  const LogRun run = choice.run ? FindRun(runs, *choice.run, input.name()) : runs.back();
  if (!choice.run && runs.size() > 1) {
    note(fmt::format("{}: reading {}, the latest of {} runs; --run picks another", input.name(),
                     run.name, runs.size()));
  }
  Recording recording{input.name(), Format::kXSpace};
  for (const std::string& path : HostFiles(run, choice, input.name())) {
    Input file(input.files(), path);
    Recording one = OpenProfileFile(file, note);
    if (one.format != Format::kXSpace) throw Damaged({.file = path, .cause = "it is no XSpace"});
    one.parts.front().host = HostOf(path);
    recording.parts.push_back(std::move(one.parts.front()));
  }
  return recording;
}

Recording OpenStoredProfile(Input& input, const std::string& tag, const Choice& choice,
                            const OnNote& note) {
  const Part part{.message = EventLog(input, choice.run, note).StoredProfile(tag),
                  .file = input.name(),
                  .place = fmt::format("tag '{}'", tag)};
  return {input.name(), Format::kRunMetadata, {part}};
}

}  // namespace

Recording OpenRecording(Input& input, const Choice& choice, const OnNote& note) {
  Recording recording = choice.tag          ? OpenStoredProfile(input, *choice.tag, choice, note)
                        : input.is_folder() ? OpenProfilerRun(input, choice, note)
                                            : OpenProfileFile(input, note);
  if (choice.step) KeepStep(recording, *choice.step);
  return recording;
}

Timeline Timeline::Open(const std::string& path, const Choice& choice) {
  Input input(LocalFileSystem(), path);
  if ((choice.run || choice.host) && input.has_content()) {
    throw Usage(fmt::format("a run or a host is chosen in a log folder, and '{}' is a file", path));
  }
  return View::Read(OpenRecording(input, choice, IgnoreNote));
}

Timeline Timeline::Parse(std::string content) {
  return View::Read(Unpack(Bytes::Own(std::move(content)), "the profile", IgnoreNote));
}

Match SniffProfile(Input& input, const Hints& hints) {
  if (input.is_folder()) {
    const LogFolder folder = GlanceAtLogFolder(*input.files(), input.path());
    return MeansProfiler(folder, hints) ? MatchOfFolder(folder) : Match::kNo;
  }
  if (!input.has_content()) return Match::kNo;
  const std::string_view head = input.head();
  const bool fits = DetectLayout(input.inflated_head()).has_value();
  if (fits || IsRiegeli(input) || IsMangledProfile(head)) return Match::kCertain;
  return IsXPlaneFileName(input.path()) ? Match::kPlausible : Match::kNo;
}

Match SniffEvents(Input& input, const Hints& hints) {
  if (input.is_folder()) {
    const LogFolder folder = GlanceAtLogFolder(*input.files(), input.path());
    if (folder.event_runs.empty() || MeansProfiler(folder, hints)) return Match::kNo;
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

std::vector<std::string> LogFilesOf(Input& input) {
  if (!input.is_folder()) return {input.path()};
  const LogFolder logs = ScanLogFolder(*input.files(), input.path());
  std::vector<std::string> files;
  for (const auto* runs : {&logs.event_runs, &logs.profiler_runs}) {
    for (const LogRun& run : *runs) files.insert(files.end(), run.files.begin(), run.files.end());
  }
  return files;
}

}  // namespace tfdig::profile
