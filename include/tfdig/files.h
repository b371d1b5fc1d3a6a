// Where inputs come from: the disk, memory, or a file system of the caller's own.
//
// tfdig reads only through these interfaces, from several threads at once, and holds a shared
// pointer to each for as long as it may need it. An implementation throws tfdig::Error.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig {

// A view that keeps its memory alive. With no owner, whoever made it vouches for the memory.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;

  static Bytes Own(std::string text);

  const char* data() const { return view.data(); }
  size_t size() const { return view.size(); }
  bool empty() const { return view.empty(); }
  Bytes Sub(size_t offset, size_t n = std::string_view::npos) const {
    return {view.substr(offset, n), owner};
  }
};

// The size of read that suits files, caches and remote stores alike.
constexpr size_t kChunkSize = size_t{4} << 20;

// What tells one state of a file from another.
struct FileVersion {
  uint64_t identity = 0;  // stays when the file is written to, but not when it is replaced
  uint64_t size = 0;
  int64_t modified_ns = 0;

  bool operator==(const FileVersion&) const = default;
};

// Thread-safe. Make few, large reads, because it may be remote.
class Source {
 public:
  virtual ~Source() = default;
  // For messages.
  virtual const std::string& name() const = 0;
  virtual uint64_t size() const = 0;
  // Short only past size(). The bytes stay valid after the source is gone.
  virtual Bytes Read(uint64_t offset, size_t n) const = 0;
  // As the file is now. Nothing where it cannot change, or the store checks that itself.
  virtual std::optional<FileVersion> version() const { return std::nullopt; }
  // The best size of read for bytes that are looked at once and dropped.
  virtual size_t glance_size() const { return kChunkSize; }

  // Throws damage that says "truncated" if the range goes past the end.
  Bytes ReadExactly(uint64_t offset, uint64_t n) const;
  Bytes ReadAll() const { return Read(0, size()); }
};
using SourcePtr = std::shared_ptr<const Source>;

class Stream {
 public:
  virtual ~Stream() = default;
  // The next piece, which stays valid as long as it is held. Empty at the end, and only then.
  virtual Bytes Next() = 0;
};
using StreamPtr = std::unique_ptr<Stream>;

SourcePtr MemorySource(Bytes bytes, std::string name);

// Up to `n` bytes from `offset`, in pieces of `chunk_size`.
StreamPtr StreamOf(SourcePtr source, uint64_t offset = 0, uint64_t n = UINT64_MAX,
                   size_t chunk_size = kChunkSize);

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

// Files in memory, by path. A folder is any start of a path that a slash follows.
FileSystemPtr MemoryFileSystem(std::map<std::string, Bytes> files);

}  // namespace tfdig
