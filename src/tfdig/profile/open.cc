#include "tfdig/profile/open.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/profile/event_log.h"
#include "tfdig/profile/log_folder.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {
namespace {

Recording OpenProfileFile(Input& input, const Note& note) {
  if (IsRiegeli(input)) {
    throw Unsupported({.file = input.name(),
                       .cause = "it is a Riegeli file (.xplane.riegeli), which tfdig cannot read",
                       .way_out = "have the profiler write .xplane.pb instead"});
  }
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

Recording OpenProfilerRun(Input& input, const Choice& choice, const Note& note) {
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
                            const Note& note) {
  const Part part{.message = EventLog(input, choice.run, note).StoredProfile(tag),
                  .file = input.name(),
                  .place = fmt::format("tag '{}'", tag)};
  return {input.name(), Format::kRunMetadata, {part}};
}

void IgnoreNote(const std::string& /*note*/) {}

}  // namespace

bool IsRiegeli(Input& input) {
  // The hash in the first block's header, which is the same in every such file.
  return input.path().ends_with(".xplane.riegeli") ||
         input.head().starts_with("\x83\xaf\x70\xd1\x0d\x88\x4a\x3f");
}

Recording OpenRecording(Input& input, const Choice& choice, const Note& note) {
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

}  // namespace tfdig::profile
