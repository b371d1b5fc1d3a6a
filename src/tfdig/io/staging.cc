#include "tfdig/io/staging.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/platform.h"

namespace tfdig {
namespace {

struct LiveStages {
  std::recursive_mutex mutex;
  std::set<std::string> paths;
};

LiveStages& Live() {
  // A forked child starts afresh: its parent's stages are not its own to remove.
  static LiveStages* live = [] {
    pthread_atfork(nullptr, nullptr, [] { live = new LiveStages; });
    return new LiveStages;
  }();
  return *live;
}

bool IsStillAt(int descriptor, const std::string& path) {
  struct stat held {};
  struct stat named {};
  return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

}  // namespace

Stage::Stage(const std::string& folder, const std::string& name)
    : path_(JoinPath(folder, std::string(kWorkingPrefix) + "partial-XXXXXX")) {
  const auto hold = HoldStages();
  if (mkdtemp(path_.data()) == nullptr) {
    throw SystemError(name, fmt::format("cannot write in the folder '{}'", folder), errno);
  }
  Live().paths.insert(path_);
}

Stage::~Stage() {
  const auto hold = HoldStages();
  if (Live().paths.erase(path_) == 1) RemoveTree(path_);
}

std::string Stage::NewPath() { return JoinPath(path_, std::to_string(count_++)); }

std::unique_lock<std::recursive_mutex> HoldStages() { return std::unique_lock(Live().mutex); }

void AbandonStages() {
  HoldStages().release();
  for (const std::string& path : Live().paths) RemoveTree(path);
}

CommitLock::CommitLock(const std::string& folder)
    : path_(JoinPath(folder, std::string(kWorkingPrefix) + "lock")) {
  while (true) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) return;
    int status = 0;
    while ((status = flock(descriptor_, LOCK_EX)) != 0 && errno == EINTR) continue;
    // The holder before us removes the file as it leaves. Some file systems have no locks.
    if (status != 0 || IsStillAt(descriptor_, path_)) break;
    close(descriptor_);
  }
  const auto hold = HoldStages();
  Live().paths.insert(path_);
}

CommitLock::~CommitLock() {
  if (!is_held()) return;
  const auto hold = HoldStages();
  Live().paths.erase(path_);
  unlink(path_.c_str());
  flock(descriptor_, LOCK_UN);  // a forked child may hold the descriptor too
  close(descriptor_);
}

bool EntryExists(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0;
}

bool IsPlainFolder(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string LinkTarget(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::filesystem::path at = path;
  for (int i = 0; i < kMostLinks; ++i) {
    std::error_code error;
    const std::filesystem::path next = std::filesystem::read_symlink(at, error);
    if (error) return at;
    at = at.parent_path() / (next.has_filename() ? next : next.parent_path());
  }
  throw SystemError(path, "cannot write", ELOOP);
}

void MakeFolders(const std::string& path, const std::string& name) {
  const auto hold = HoldStages();
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw SystemError(name, "cannot make a folder", error.value());
}

void RemoveTree(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

void LinkOrCopy(const std::string& from, const std::string& to, const std::string& name) {
  if (link(from.c_str(), to.c_str()) == 0) return;
  if (std::error_code error; !std::filesystem::copy_file(from, to, error)) {
    throw SystemError(name, "cannot write", error.value());
  }
}

void CopyMode(const std::string& model, const std::string& path) {
  struct stat status {};
  if (stat(model.c_str(), &status) != 0) return;
  mode_t mode = status.st_mode & (S_ISDIR(status.st_mode) ? 07777 : 0777);
  const bool has_group = chown(path.c_str(), status.st_uid, status.st_gid) == 0 ||
                         chown(path.c_str(), -1, status.st_gid) == 0;
  // Another group must get no more than everyone had.
  if (!has_group) mode &= ~070 | (mode & 07) << 3;
  chmod(path.c_str(), mode);  // some file systems have no modes
}

void SyncPath(const std::string& path, const std::string& name) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot sync a folder, and say EINVAL.
  const bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  const int error_number = errno;
  if (descriptor >= 0) close(descriptor);
  if (!synced) throw SystemError(name, "cannot sync", error_number);
}

void SyncTree(const std::string& folder, const std::string& name) {
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(folder, error);
  for (; !error && entry != end(entry); entry.increment(error)) SyncPath(entry->path(), name);
  if (error) throw SystemError(name, "cannot sync", error.value());
}

void Rename(const std::string& from, const std::string& to) {
  if (rename(from.c_str(), to.c_str()) != 0) throw SystemError(to, "cannot put in place", errno);
}

bool RenameIfFree(const std::string& from, const std::string& to) {
  const int outcome = platform::RenameWithoutReplacing(from, to);
  if (outcome == 0 || outcome == EEXIST) return outcome == 0;
  if (outcome != platform::kMissing) throw SystemError(to, "cannot put in place", outcome);
  // A hard link never replaces either, where there are such.
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return true;
  }
  if (EntryExists(to)) return false;
  Rename(from, to);
  return true;
}

bool Exchange(const std::string& a, const std::string& b) {
  return platform::ExchangePaths(a, b) == 0;
}

}  // namespace tfdig
