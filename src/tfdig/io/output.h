// Outputs that appear whole or not at all.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/sink.h"

namespace tfdig {

struct OutputOptions {
  bool force = false;  // replace what exists
  bool sync = false;   // sync a new output too; one that replaces something always is
  // Paths that the output must not be or contain, even with `force`.
  std::vector<std::string> inputs;
  Sink* standard_output = nullptr;  // where the path "-" goes
};

// Files are staged in a hidden folder beside the destination, which is removed unless Commit runs.
// Ask for the files before the work starts: that is when an existing one is refused.
class Output {
 public:
  Output(std::string path, OutputOptions options);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  const std::string& path() const;

  // The file at the path. A path of "-" is standard output, written as the work goes.
  Sink& Stream();
  // The file at the path, for writers that need WriteAt. For "-" it is copied out by Commit.
  FileSink& File();
  // A file named `name` in the folder that holds the path.
  FileSink& Sibling(std::string_view name);
  // Makes the path a folder, which replaces an existing one whole, in one step.
  void MakeFolder();
  // A file within that folder. `relative` may have folders of its own, but no "..".
  FileSink& Inside(std::string_view relative);
  // The same in one call. It keeps nothing in memory, so there may be millions.
  void WriteInside(std::string_view relative, std::string_view content);

  // Commit takes its steps in the order in which they were asked for, so ask for an index after its
  // data. These are further steps: giving the file of an earlier Sibling call another name too
  // (before or after it has its own), and deleting a sibling that the new output makes stale.
  void LinkSibling(FileSink& file, std::string_view name);
  void RemoveSibling(std::string_view name);
  // A file that appears only through LinkSibling.
  FileSink& Unnamed();

  // For siblings that are valid only together. Commit then moves all that they replace to the
  // folder PATH.old-PID, last first, so that old and new files never stand side by side. A failure
  // puts them back, and a kill leaves them there.
  void ReplaceAsSet();

  void Commit();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Deletes what every live Output has staged, and blocks them for good. For a process that is
// ending.
void AbandonOutputs();

}  // namespace tfdig
