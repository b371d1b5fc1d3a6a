#include "tfdig/profile/read/log_folder.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig::profile {
namespace {

// Fewer than the links that the system follows, so that a loop of them is reported.
constexpr int kDeepestLogFolder = 32;

struct FolderWalk {
  const FileSystem& files;
  int deepest;
  size_t names_left;
  LogFolder found;

  void Visit(const std::string& folder, const std::string& name, int depth) {
    if (depth > kDeepestLogFolder) {
      throw Unsupported({.file = folder,
                         .cause = "the folders nest too deep",
                         .way_out = "remove any link that points to a folder above itself"});
    }
    LogRun events{name};
    LogRun planes{name};
    std::vector<std::string> subfolders;
    for (const std::string& entry : files.List(folder)) {
      const bool is_log = IsEventFileName(entry) || IsXPlaneFileName(entry);
      if (entry.starts_with('.') || (!is_log && names_left == 0)) continue;
      names_left -= is_log ? 0 : 1;
      const std::string path = JoinPath(folder, entry);
      const PathType type = files.TypeOf(path);
      if (type == PathType::kFolder) subfolders.push_back(entry);
      if (type != PathType::kFile) continue;
      if (is_log) (IsXPlaneFileName(entry) ? planes : events).files.push_back(path);
      if (depth == 0) (is_log ? found.has_own_logs : found.has_other_files) = true;
    }
    if (!events.files.empty()) found.event_runs.push_back(std::move(events));
    if (!planes.files.empty()) found.profiler_runs.push_back(std::move(planes));
    if (depth == deepest) return;
    for (const std::string& entry : subfolders) {
      Visit(JoinPath(folder, entry), depth == 0 ? entry : JoinPath(name, entry), depth + 1);
    }
  }

  LogFolder From(const std::string& root) && {
    Visit(root, ".", 0);
    std::ranges::sort(found.event_runs, {}, &LogRun::name);
    // The profiler names a run's folder after the time.
    std::ranges::sort(found.profiler_runs, {},
                      [](const LogRun& run) { return BaseName(run.name) + "/" + run.name; });
    return std::move(found);
  }
};

}  // namespace

bool LogFolder::HasRealEvents() const {
  for (const LogRun& run : event_runs) {
    for (const std::string& file : run.files) {
      if (!file.ends_with(".profile-empty")) return true;
    }
  }
  return false;
}

bool IsEventFileName(std::string_view name) {
  return name.find("tfevents") != std::string_view::npos;
}

bool IsXPlaneFileName(std::string_view name) {
  return name.ends_with(".xplane.pb") || name.ends_with(".xplane.pb.gz") ||
         name.ends_with(".xplane.riegeli");
}

LogFolder ScanLogFolder(const FileSystem& files, const std::string& root) {
  return FolderWalk{files, kDeepestLogFolder + 1, SIZE_MAX}.From(root);
}

LogFolder GlanceAtLogFolder(const FileSystem& files, const std::string& root) {
  return FolderWalk{files, 6, 2000}.From(root);
}

LogRun FindRun(const std::vector<LogRun>& runs, const std::string& name, const std::string& root) {
  const std::string wanted = name.substr(0, name.find_last_not_of('/') + 1);
  std::vector<std::string> names;
  std::vector<const LogRun*> by_last_part;
  for (const LogRun& run : runs) {
    if (run.name == wanted) return run;
    if (BaseName(run.name) == wanted) by_last_part.push_back(&run);
    names.push_back(run.name);
  }
  if (by_last_part.size() == 1) return *by_last_part.front();
  throw NotFound(
      {.file = root,
       .cause = fmt::format("{} '{}'",
                            by_last_part.empty() ? "there is no run" : "several runs end in", name),
       .way_out = "the runs are " + JoinSome(names)});
}

}  // namespace tfdig::profile
