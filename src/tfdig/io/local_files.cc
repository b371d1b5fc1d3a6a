#include "tfdig/io/local_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "tfdig/base/errors.h"

namespace tfdig {
namespace {

// Below this, a copy is cheaper than a mapping.
constexpr size_t kSmallestMapping = 256 * kKiB;
constexpr size_t kPipeChunkSize = 256 * kKiB;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ != STDIN_FILENO) close(number_);
  }

  int number() const { return number_; }

 private:
  int number_;
};

int OpenToRead(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | flags);
  if (descriptor < 0) throw SystemError(path, "cannot open", errno);
  return descriptor;
}

FileVersion VersionFrom(const struct stat& status) {
  return {status.st_ino, static_cast<uint64_t>(status.st_size),
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

class FileSource final : public Source {
 public:
  FileSource(int descriptor, std::string name, ReadMethod method)
      : file_(descriptor), name_(std::move(name)), method_(method) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0) throw SystemError(name_, "cannot read", errno);
    if (!S_ISREG(status.st_mode)) {
      throw Unsupported({.file = name_,
                         .cause = S_ISDIR(status.st_mode) ? "it is a folder, not a file"
                                                          : "it is no regular file"});
    }
    size_ = status.st_size;
  }

  const std::string& name() const override { return name_; }
  uint64_t size() const override { return size_; }

  Bytes Read(uint64_t offset, size_t n) const override {
    if (offset >= size_) return {};
    n = std::min<uint64_t>(n, size_ - offset);
    if (method_ == ReadMethod::kMap && n >= kSmallestMapping) {
      if (Bytes mapped = Map(offset, n); !mapped.empty()) return mapped;
    }
    return Copy(offset, n);
  }

  std::optional<FileVersion> version() const override {
    struct stat status {};
    return fstat(file_.number(), &status) == 0 ? std::optional(VersionFrom(status)) : std::nullopt;
  }

  // A copy through a buffer that stays in the processor's cache. Mapping costs more when the system
  // holds the file in small pages, and saves only a fifth otherwise.
  size_t glance_size() const override { return kSmallestMapping - 4 * kKiB; }

 private:
  // A window for each read keeps the resident size small, whatever the size of the file.
  Bytes Map(uint64_t offset, size_t n) const {
    // Whole huge pages of the file, which the kernel can map in one step each.
    constexpr uint64_t kHugePage = 2 * kMiB;
    const uint64_t lead = offset % kHugePage;
    const size_t length = (lead + n + kHugePage - 1) / kHugePage * kHugePage;
    void* start = mmap(nullptr, length, PROT_READ, MAP_SHARED, file_.number(), offset - lead);
    if (start == MAP_FAILED) return {};
    Bytes mapped{{static_cast<const char*>(start) + lead, n},
                 std::shared_ptr<void>(start, [length](void* at) { munmap(at, length); })};
    // Past a new end within the last page, a mapping gives zeros and no signal.
    struct stat status {};
    if (fstat(file_.number(), &status) == 0 && !Within(offset, n, status.st_size)) ThrowShrank();
    madvise(start, length, MADV_SEQUENTIAL);
    return mapped;
  }

  Bytes Copy(uint64_t offset, size_t n) const {
    const Buffer buffer(n);
    for (size_t done = 0; done < n;) {
      const ssize_t got = pread(file_.number(), buffer.data() + done, n - done, offset + done);
      if (got == 0) ThrowShrank();
      if (got < 0 && errno != EINTR) throw SystemError(name_, "cannot read", errno);
      done += std::max<ssize_t>(got, 0);
    }
    return buffer.All();
  }

  [[noreturn]] void ThrowShrank() const {
    throw Error(ErrorCode::kIo, {.file = name_,
                                 .cause = "it shrank while it was being read",
                                 .way_out = "try again when nothing is writing it"});
  }

  Descriptor file_;
  std::string name_;
  ReadMethod method_;
  uint64_t size_ = 0;
};

class PipeStream final : public Stream {
 public:
  PipeStream(int descriptor, std::string name) : pipe_(descriptor), name_(std::move(name)) {}

  Bytes Next() override {
    if (ended_) return {};
    // Short reads share a buffer, so that holding many pieces does not hold many buffers.
    if (buffer_.size() - used_ < kPipeChunkSize / 4) {
      buffer_ = Buffer(kPipeChunkSize);
      used_ = 0;
    }
    ssize_t got = 0;
    while ((got = read(pipe_.number(), buffer_.data() + used_, buffer_.size() - used_)) < 0) {
      if (errno != EINTR) throw SystemError(name_, "cannot read", errno);
    }
    ended_ = got == 0;
    used_ += got;
    return buffer_.First(used_).Sub(used_ - got);
  }

 private:
  Descriptor pipe_;
  std::string name_;
  Buffer buffer_{0};
  size_t used_ = 0;
  bool ended_ = false;
};

class LocalFiles final : public FileSystem {
 public:
  explicit LocalFiles(ReadMethod method) : method_(method) {}

  PathType TypeOf(const std::string& path) const override {
    if (path == "-") return PathType::kPipe;
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
      if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return PathType::kMissing;
      throw SystemError(path, "cannot open", errno);
    }
    if (S_ISDIR(status.st_mode)) return PathType::kFolder;
    return S_ISREG(status.st_mode) ? PathType::kFile : PathType::kPipe;
  }

  SourcePtr Open(const std::string& path) const override {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return SourceOfDescriptor(OpenToRead(path, O_NONBLOCK), path, method_);
  }

  StreamPtr OpenStream(const std::string& path) const override {
    if (path == "-") return std::make_unique<PipeStream>(STDIN_FILENO, "standard input");
    if (TypeOf(path) != PathType::kPipe) return StreamOf(Open(path));
    return std::make_unique<PipeStream>(OpenToRead(path, 0), path);
  }

  std::vector<std::string> List(const std::string& folder) const override {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    if (!listing) {
      if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return {};
      throw SystemError(folder, "cannot list", errno);
    }
    std::vector<std::string> names;
    errno = 0;
    for (const dirent* entry = nullptr; (entry = readdir(listing.get())) != nullptr; errno = 0) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    if (errno != 0) throw SystemError(folder, "cannot list", errno);
    std::sort(names.begin(), names.end());
    return names;
  }

  std::string Resolve(const std::string& path) const override {
    const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
    return real ? real.get() : path;
  }

  std::optional<FileVersion> VersionOf(const std::string& path) const override {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? std::optional(VersionFrom(status)) : std::nullopt;
  }

 private:
  ReadMethod method_;
};

}  // namespace

SourcePtr SourceOfDescriptor(int descriptor, std::string name, ReadMethod method) {
  return std::make_shared<FileSource>(descriptor, std::move(name), method);
}

FileSystemPtr LocalFileSystem(ReadMethod method) { return std::make_shared<LocalFiles>(method); }

}  // namespace tfdig
