// File objects and fsspec behind the core's interfaces.
#pragma once

#include "bridge.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/sink.h"

namespace tfdig::python {

// `files` is a tfdig._files.Files. A path that starts with none of its prefixes is local.
FileSystemPtr PythonFileSystem(nb::handle files);

// Hands bytes to a Python function, in large pieces. The last are lost without a Flush.
class PythonSink final : public Sink {
 public:
  explicit PythonSink(nb::handle write) : write_(Hold(write)) {}

  void Write(std::string_view data) override;
  void Flush() override;

 private:
  Held write_;
  std::string buffer_;
};

}  // namespace tfdig::python
