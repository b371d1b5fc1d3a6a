// What surrounds one call of a verb.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/artifact/options.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/output.h"

namespace tfdig {

// It outlives the artifacts opened with it.
struct Context {
  std::string verb;
  Options options;
  FileSystemPtr files = LocalFileSystem();
  Sink* out = nullptr;  // standard output, for `cat` and the path "-"
  // Tells the user something beside the result. The command prints it on standard error.
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::vector<std::string> inputs;  // the paths opened so far

  bool json() const { return options.Has("json"); }
  // From --force and --sync, with the inputs protected.
  OutputOptions output_options() const;
};

}  // namespace tfdig
