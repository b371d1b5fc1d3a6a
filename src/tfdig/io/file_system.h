// Where inputs come from. Readers never touch the operating system's files directly.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/source.h"

namespace tfdig {

enum class PathType { kMissing, kFile, kFolder, kPipe };

// Thread-safe.
class FileSystem {
 public:
  virtual ~FileSystem() = default;
  virtual PathType TypeOf(const std::string& path) const = 0;
  virtual SourcePtr Open(const std::string& path) const = 0;
  // The only way to read a pipe.
  virtual StreamPtr OpenStream(const std::string& path) const { return StreamOf(Open(path)); }
  // The names in a folder, sorted bytewise. None if it is no folder.
  virtual std::vector<std::string> List(const std::string& folder) const = 0;
  // With no symbolic link in it. The path itself, if it is missing or the store has no links.
  virtual std::string Resolve(const std::string& path) const { return path; }
  // What Source::version would give.
  virtual std::optional<FileVersion> VersionOf(const std::string& /*path*/) const { return {}; }

  bool IsFile(const std::string& path) const { return TypeOf(path) == PathType::kFile; }
  bool IsFolder(const std::string& path) const { return TypeOf(path) == PathType::kFolder; }
};
using FileSystemPtr = std::shared_ptr<const FileSystem>;

// Mapping is several times faster, but a file that shrinks then raises SIGBUS. So only the command
// maps, and it turns that signal into an error.
enum class ReadMethod { kCopy, kMap };

// The path "-" is standard input, a pipe.
FileSystemPtr LocalFileSystem(ReadMethod method = ReadMethod::kCopy);

std::string JoinPath(std::string_view folder, std::string_view name);
// The parent of a bare name is ".". Final slashes are ignored.
std::string ParentPath(std::string_view path);
std::string BaseName(std::string_view path);

}  // namespace tfdig
