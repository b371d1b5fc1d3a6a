#include "tfdig/io/pinned_files.h"

#include <map>
#include <mutex>
#include <optional>

#include "tfdig/base/errors.h"
#include "tfdig/io/crc.h"

namespace tfdig {
namespace {

Error ChangedSinceOpened(const std::string& path) {
  return {ErrorCode::kIo, {path, "", "it has changed since it was opened", "open it again"}};
}

// Of the two ends of the first `size` bytes, which tell a file that grew from one written anew.
uint32_t SumOfEnds(const Source& source, uint64_t size) {
  const uint64_t n = std::min(size, 4 * kKiB);
  return Crc32c(source.Read(size - n, n).view, Crc32c(source.Read(0, n).view));
}

struct Pin {
  FileVersion version;
  std::optional<uint32_t> ends;  // known once the file has been opened

  bool Allows(const Source& source) const {
    const FileVersion now = source.version().value_or(version);
    if (now == version) return true;
    return now.identity == version.identity && now.size > version.size &&
           (!ends || *ends == SumOfEnds(source, version.size));
  }
};

class PinnedSource final : public Source {
 public:
  PinnedSource(SourcePtr source, Pin pin, bool checks_each_read = true)
      : source_(std::move(source)), pin_(pin), checks_each_read_(checks_each_read) {}

  const std::string& name() const override { return source_->name(); }
  uint64_t size() const override { return pin_.version.size; }

  Bytes Read(uint64_t offset, size_t n) const override {
    Bytes bytes = source_->Read(offset, std::min(n, size() - std::min(offset, size())));
    if (checks_each_read_) Check();
    return bytes;
  }

  void Check() const {
    if (!pin_.Allows(*source_)) throw ChangedSinceOpened(name());
  }
  SourcePtr Unchecked() const { return std::make_shared<PinnedSource>(source_, pin_, false); }

  size_t glance_size() const override { return source_->glance_size(); }

 private:
  SourcePtr source_;
  Pin pin_;
  bool checks_each_read_;
};

class PinnedFiles final : public FileSystem {
 public:
  explicit PinnedFiles(FileSystemPtr files) : files_(std::move(files)) {}

  PathType TypeOf(const std::string& path) const override {
    if (const auto known = Recall(types_, path)) return *known;
    const PathType type = files_->TypeOf(path);
    if (const auto version = type == PathType::kFile ? files_->VersionOf(path) : std::nullopt) {
      Remember(pins_, path, Pin{*version});
    }
    return Remember(types_, path, type);
  }

  SourcePtr Open(const std::string& path) const override {
    if (const auto kept = Recall(kept_, path)) return *kept;
    TypeOf(path);
    std::optional<Pin> pin = Recall(pins_, path);
    if (!pin) return files_->Open(path);
    SourcePtr source = files_->IsFile(path) ? files_->Open(path) : nullptr;
    if (!source || !pin->Allows(*source)) throw ChangedSinceOpened(path);
    if (!pin->ends) pin->ends = SumOfEnds(*source, pin->version.size);
    source = std::make_shared<PinnedSource>(std::move(source), *pin);
    const std::lock_guard lock(mutex_);
    pins_[path] = *pin;
    if (kept_.size() < kMostKept) kept_[path] = source;
    return source;
  }

  StreamPtr OpenStream(const std::string& path) const override {
    return IsFile(path) ? StreamOf(Open(path)) : files_->OpenStream(path);
  }

  std::vector<std::string> List(const std::string& folder) const override {
    if (auto known = Recall(listings_, folder)) return std::move(*known);
    return Remember(listings_, folder, files_->List(folder));
  }

  std::string Resolve(const std::string& path) const override { return files_->Resolve(path); }

 private:
  // An open file outlasts its replacement, but a program may hold hundreds of these views.
  static constexpr size_t kMostKept = 4;

  // The lock is never held while the store is asked, which may be slow.
  template <typename T>
  std::optional<T> Recall(const std::map<std::string, T>& known, const std::string& path) const {
    const std::lock_guard lock(mutex_);
    const auto found = known.find(path);
    return found == known.end() ? std::nullopt : std::optional(found->second);
  }

  template <typename T>
  T Remember(std::map<std::string, T>& known, const std::string& path, T answer) const {
    const std::lock_guard lock(mutex_);
    return known.try_emplace(path, std::move(answer)).first->second;
  }

  FileSystemPtr files_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, PathType> types_;
  mutable std::map<std::string, Pin> pins_;
  mutable std::map<std::string, SourcePtr> kept_;
  mutable std::map<std::string, std::vector<std::string>> listings_;
};

}  // namespace

FileSystemPtr PinFiles(FileSystemPtr files) {
  return std::make_shared<PinnedFiles>(std::move(files));
}

void ReadWithOneCheck(const SourcePtr& source, const std::function<void(const SourcePtr&)>& read) {
  const auto* pinned = dynamic_cast<const PinnedSource*>(source.get());
  if (pinned == nullptr) return read(source);
  try {
    read(pinned->Unchecked());
  } catch (const Error&) {
    pinned->Check();  // a change is the cause of whatever then looks like damage
    throw;
  }
  pinned->Check();
}

}  // namespace tfdig
