// What surrounds one call of a verb.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/io/file_system.h"
#include "tfdig/io/output.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/common_flags.h"
#include "tfdig/verbs/options.h"

namespace tfdig {

// It outlives the artifacts opened with it.
struct Context {
  std::string verb;
  Options options;
  FileSystemPtr files = LocalFileSystem();
  Sink* out = nullptr;  // standard output, for `cat` and the path "-"
  // Tells the user something beside the result. The command prints it on standard error.
  OnNote note = IgnoreNote;
  std::vector<std::string> inputs;  // the paths opened so far

  // Keeps outputs from replacing these files.
  void Protect(const std::vector<std::string>& paths) {
    inputs.insert(inputs.end(), paths.begin(), paths.end());
  }
  // From --select and --exclude.
  Selection selection() const { return Selection(options[kSelectFlag], options[kExcludeFlag]); }
  bool json() const { return options[kJsonFlag]; }
  // From --force and --sync, with the inputs protected.
  OutputOptions output_options() const;
};

}  // namespace tfdig
