// Finding event files and the profiler's files under a log folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/file_system.h"

namespace tfdig::profile {

// The files of one folder.
struct LogRun {
  std::string name;  // that folder's path within the log folder, or "."
  std::vector<std::string> files;
  SourcePtr source;  // in place of the only file, which may have been a pipe
};

struct LogFolder {
  std::vector<LogRun> event_runs;     // by name
  std::vector<LogRun> profiler_runs;  // oldest first
  bool has_own_logs = false;          // not in a subfolder
  bool has_other_files = false;       // likewise

  // The profiler leaves an event file with nothing in it, so that TensorBoard sees the folder.
  bool HasRealEvents() const;
};

bool IsEventFileName(std::string_view name);
bool IsXPlaneFileName(std::string_view name);

LogFolder ScanLogFolder(const FileSystem& files, const std::string& root);
// For sniffing: it looks only so deep, and at only so many names.
LogFolder GlanceAtLogFolder(const FileSystem& files, const std::string& root);

// By its path, or else by the last part of that. Throws kNotFound, with the names there are.
LogRun FindRun(const std::vector<LogRun>& runs, const std::string& name, const std::string& root);

}  // namespace tfdig::profile
