// Outputs that appear whole or not at all, and replace nothing but their earlier selves.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/sink.h"

namespace tfdig {

struct OutputOptions {
  bool force = false;  // replace an earlier output
  bool sync = false;   // sync a new output too; one that replaces something always is
  // Paths that the output must not replace, even with `force`.
  std::vector<std::string> inputs;
  Sink* standard_output = nullptr;  // where the path "-" goes
};

// "-", or a name such as /dev/stdout.
bool IsStandardOutput(std::string_view path);

// Files are staged in a hidden folder, which is removed unless Commit runs. What is in the way is
// refused when a file is asked for, so ask before the work starts; Commit looks again. A
// replacement keeps the mode of what it replaces. If the path is a symbolic link, its target is
// written.
class Output {
 public:
  // Whether an entry is part of an earlier output of this kind and name.
  using IsEarlier = std::function<bool(const std::string& name)>;

  Output(std::string path, OutputOptions options);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  const std::string& path() const;
  bool IsInput(const std::string& path) const;

  // The file at the path. A path of "-" is standard output, written as the work goes.
  Sink& Stream();
  // The file at the path, for writers that need WriteAt. For "-" it is copied out by Commit.
  FileSink& File();

  // A file named `name` in the folder that holds the path.
  FileSink& Sibling(std::string_view name);
  // Has Commit remove the siblings that belong to an earlier output, such as shards of another
  // count. They need `force`, as any replacement does.
  void Supersede(IsEarlier is_earlier);
  // For siblings that are valid only together, which Commit then replaces as SetSwap does.
  void ReplaceAsSet();

  // Commit takes its steps in the order in which they were asked for, so ask for an index after its
  // data. These are further steps: giving the file of an earlier call another name too, and
  // deleting a sibling that was needed only on the way.
  void LinkSibling(FileSink& file, std::string_view name);
  void RemoveSibling(std::string_view name);
  // A file that appears only through LinkSibling.
  FileSink& Unnamed();

  // Makes the path a folder. In one that exists, only what `is_earlier` accepts is replaced. It is
  // asked about relative paths; those of folders end with a slash, and true means "look inside".
  void MakeFolder(IsEarlier is_earlier);
  // A file within that folder. `relative` may have folders of its own, but no "..".
  FileSink& Inside(std::string_view relative);
  // The same in one call. It keeps nothing in memory, so there may be millions.
  void WriteInside(std::string_view relative, std::string_view content);

  // The same with the content of a file that exists.
  void LinkInside(std::string_view relative, const std::string& file);

  void Commit();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tfdig
