// A Python process that reads or writes Parquet for the command, since only pyarrow can.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/io/sink.h"

namespace tfdig {

// What the process prints first. The number changes with the form of what follows.
constexpr std::string_view kPythonGreeting = "tfdig frames 2\n";

// As a Stream it is the process's standard output, which ends with its error if it fails. One
// thread may write while another reads. Destroying it ends the process.
class PythonProcess final : public Stream {
 public:
  // Runs tfdig._parquet in the first interpreter that has it. If none has, it throws what to
  // install, naming `file`.
  static std::unique_ptr<PythonProcess> Start(const std::vector<std::string>& arguments,
                                              const std::string& file);

  PythonProcess(const std::vector<std::string>& words, std::string file);
  PythonProcess(const PythonProcess&) = delete;
  PythonProcess& operator=(const PythonProcess&) = delete;
  ~PythonProcess() override;

  Bytes Next() override;
  // It throws PipeClosed once the process has ended.
  Sink& input() { return *input_; }
  void CloseInput() { input_.reset(); }
  void Kill() const;

 private:
  bool Greets();
  void Wait();

  std::string file_;
  pid_t id_ = -1;
  bool has_ended_ = false;
  int output_ = -1;
  int errors_ = -1;
  std::unique_ptr<FileSink> input_;
};

// How the process tells of an error, on its standard error.
std::string PackError(const Error& error);

}  // namespace tfdig
