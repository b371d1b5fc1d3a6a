// The steps from which Output builds its commits.
#pragma once

#include <mutex>
#include <string>

namespace tfdig {

// How every name starts that tfdig makes for its own use beside an output.
constexpr std::string_view kWorkingPrefix = ".tfdig-";

// A hidden folder for unfinished files. It is removed with this object, or by AbandonStages.
class Stage {
 public:
  // `name` is that of the output, for messages.
  Stage(const std::string& folder, const std::string& name);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  const std::string& path() const { return path_; }
  // A number, so that nothing left by a kill looks like a finished file.
  std::string NewPath();

 private:
  std::string path_;
  size_t count_ = 0;
};

// Held while anything is staged or committed, so that an interrupt finds neither half done.
[[nodiscard]] std::unique_lock<std::recursive_mutex> HoldStages();

// Deletes every stage of this process, and blocks them for good. For a process that is ending.
void AbandonStages();

// Makes commits into one folder take turns, across processes. It locks a file of its own, since
// scripts lock the folder itself around their commands.
class CommitLock {
 public:
  explicit CommitLock(const std::string& folder);
  CommitLock(const CommitLock&) = delete;
  CommitLock& operator=(const CommitLock&) = delete;
  ~CommitLock();

  // False in a folder that cannot be written to.
  bool is_held() const { return descriptor_ >= 0; }

 private:
  std::string path_;
  int descriptor_ = -1;
};

// A symbolic link is an entry, wherever it leads.
bool EntryExists(const std::string& path);
bool IsPlainFolder(const std::string& path);
// Where the path leads if it is a link, even to nothing; else the path itself.
std::string LinkTarget(const std::string& path);

void MakeFolders(const std::string& path, const std::string& name);
void RemoveTree(const std::string& path);
void LinkOrCopy(const std::string& from, const std::string& to, const std::string& name);
// Gives `path` the mode of `model`, and its owner as far as that is allowed.
void CopyMode(const std::string& model, const std::string& path);

void SyncPath(const std::string& path, const std::string& name);
void SyncTree(const std::string& folder, const std::string& name);

void Rename(const std::string& from, const std::string& to);
// False, with nothing changed, if `to` exists.
bool RenameIfFree(const std::string& from, const std::string& to);
// False, with nothing changed, where the two cannot trade places in one step.
bool Exchange(const std::string& a, const std::string& b);

}  // namespace tfdig
