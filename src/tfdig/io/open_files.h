// The files of a set that are open at the moment.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "tfdig/io/file_system.h"

namespace tfdig {

// Keeps a few open, so that a set of any size fits the limit on descriptors. Thread-safe.
class OpenFiles {
 public:
  explicit OpenFiles(FileSystemPtr files) : files_(std::move(files)) {}

  // `open` is called for a file that is not open, and may check it.
  template <typename Open>
  SourcePtr Get(const std::string& path, const Open& open) const {
    constexpr size_t kMostOpen = 64;
    const std::lock_guard lock(mutex_);
    if (const auto found = open_.find(path); found != open_.end()) return found->second;
    SourcePtr source = open(*files_);
    if (open_.size() == kMostOpen) open_.clear();
    return open_[path] = std::move(source);
  }

  SourcePtr Get(const std::string& path) const {
    return Get(path, [&](const FileSystem& files) { return files.Open(path); });
  }

 private:
  FileSystemPtr files_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, SourcePtr> open_;
};

}  // namespace tfdig
