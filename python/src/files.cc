#include "files.h"

#include <algorithm>
#include <mutex>

namespace tfdig::python {
namespace {

// Small reads are widened, and the more so the longer they follow one another.
class PythonSource final : public Source {
 public:
  PythonSource(Held files, std::string path, uint64_t size)
      : files_(std::move(files)), path_(std::move(path)), size_(size) {}

  const std::string& name() const override { return path_; }
  uint64_t size() const override { return size_; }

  Bytes Read(uint64_t offset, size_t n) const override {
    n = std::min<uint64_t>(n, size_ - std::min(offset, size_));
    if (n == 0) return {};
    if (n >= kChunkSize) return Fetch(offset, n);
    std::unique_lock lock(mutex_);
    if (offset >= start_ && Within(offset - start_, n, block_.size())) {
      return block_.Sub(offset - start_, n);
    }
    const bool goes_on =
        !block_.empty() && offset >= start_ && offset - start_ <= 2 * block_.size();
    const size_t ahead = goes_on ? std::min(4 * block_.size(), kChunkSize) : kLeastRead;
    lock.unlock();
    const Bytes block = Fetch(offset, std::min<uint64_t>(std::max(n, ahead), size_ - offset));
    lock.lock();
    start_ = offset;
    block_ = block;
    return block.Sub(0, n);
  }

 private:
  static constexpr size_t kLeastRead = 64 * kKiB;

  // A copy, so that whoever drops the bytes needs no GIL.
  Bytes Fetch(uint64_t offset, size_t n) const {
    const Buffer buffer(n);
    WithPython([&] {
      const auto bytes = nb::cast<nb::bytes>(files_->attr("read")(path_, offset, n));
      if (bytes.size() != n) {
        throw Error(ErrorCode::kIo, {.file = path_,
                                     .cause = "its size changed while it was being read",
                                     .way_out = "try again when nothing is writing it"});
      }
      std::memcpy(buffer.data(), bytes.c_str(), n);
    });
    return buffer.All();
  }

  Held files_;
  std::string path_;
  uint64_t size_;
  mutable std::mutex mutex_;
  mutable uint64_t start_ = 0;
  mutable Bytes block_;
};

class RoutedFileSystem final : public FileSystem {
 public:
  RoutedFileSystem(nb::handle files, std::vector<std::string> prefixes)
      : files_(Hold(files)), prefixes_(std::move(prefixes)) {}

  PathType TypeOf(const std::string& path) const override {
    if (IsLocal(path)) return local_->TypeOf(path);
    const std::string type = WithPython([&] { return FromText(files_->attr("type_of")(path)); });
    if (type == "missing") return PathType::kMissing;
    return type == "directory" ? PathType::kFolder : PathType::kFile;
  }

  SourcePtr Open(const std::string& path) const override {
    if (IsLocal(path)) return local_->Open(path);
    const auto size = WithPython([&] { return nb::cast<uint64_t>(files_->attr("size")(path)); });
    return std::make_shared<PythonSource>(files_, path, size);
  }

  StreamPtr OpenStream(const std::string& path) const override {
    return IsLocal(path) ? local_->OpenStream(path) : StreamOf(Open(path));
  }

  std::vector<std::string> List(const std::string& folder) const override {
    if (IsLocal(folder)) return local_->List(folder);
    std::vector<std::string> names = WithPython(
        [&] { return nb::cast<std::vector<std::string>>(files_->attr("names_in")(folder)); });
    std::ranges::sort(names);
    return names;
  }

  std::string Resolve(const std::string& path) const override {
    return IsLocal(path) ? local_->Resolve(path) : path;
  }

 private:
  bool IsLocal(const std::string& path) const {
    return std::ranges::none_of(prefixes_,
                                [&](const auto& start) { return path.starts_with(start); });
  }

  FileSystemPtr local_ = LocalFileSystem();
  Held files_;
  std::vector<std::string> prefixes_;
};

}  // namespace

FileSystemPtr PythonFileSystem(nb::handle files) {
  auto prefixes = nb::cast<std::vector<std::string>>(files.attr("prefixes")());
  if (prefixes.empty()) return LocalFileSystem();
  return std::make_shared<RoutedFileSystem>(files, std::move(prefixes));
}

void PythonSink::Write(std::string_view data) {
  buffer_ += data;
  if (buffer_.size() >= kChunkSize) Flush();
}

void PythonSink::Flush() {
  if (buffer_.empty()) return;
  WithPython([&] { (*write_)(ToBytes(buffer_)); });
  buffer_.clear();
}

}  // namespace tfdig::python
