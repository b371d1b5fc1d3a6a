// Verbs and opened files, as Python calls them.
#pragma once

#include <functional>
#include <mutex>

#include "bridge.h"
#include "files.h"
#include "tfdig/dispatch/invocation.h"

namespace tfdig::python {

using Flags = std::vector<std::pair<std::string, std::string>>;

// A Context whose notes become warnings.
class CallScope {
 public:
  CallScope(std::string verb, const Flags& flags, FileSystemPtr files);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;

  // Needs the GIL.
  void Warn();

  Context context;

 private:
  std::mutex mutex_;
  std::vector<std::string> notes_;
};

struct Opened {
  Opened(const std::string& path, const Flags& flags, FileSystemPtr files);

  CallScope scope;
  Invocation invocation;
  ArtifactPtr artifact;
};
using OpenedPtr = std::shared_ptr<Opened>;

// Where a writer's result goes. `write` takes what goes to the path "-".
struct Destination {
  std::string target;
  std::string path;
  Flags flags;
  Held write;
};

// As `convert` would write what `make` gives, which is called without the GIL.
nb::object WriteArtifact(const Destination& destination,
                         const std::function<ArtifactPtr(Context&)>& make);

void BindCalls(nb::module_& module);
void BindTensors(nb::module_& module);
void BindDatasets(nb::module_& module);
void BindWriters(nb::module_& module);

}  // namespace tfdig::python
