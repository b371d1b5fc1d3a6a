#include "tfdig/io/set_swap.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "tfdig/base/errors.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/staging.h"

namespace tfdig {

SetSwap::SetSwap(std::string folder, std::string aside_prefix, std::string name, bool syncs)
    : folder_(std::move(folder)),
      aside_prefix_(std::move(aside_prefix)),
      name_(std::move(name)),
      syncs_(syncs) {}

SetSwap::~SetSwap() {
  for (; !moves_.empty(); moves_.pop_back()) {
    // If a step back fails too, the next would mix the sets.
    if (rename(moves_.back().second.c_str(), moves_.back().first.c_str()) != 0) return;
  }
  if (!aside_.empty()) RemoveTree(aside_);
}

void SetSwap::MoveAside(const std::string& relative) {
  if (aside_.empty()) {
    std::string path = JoinPath(folder_, aside_prefix_ + ".old-XXXXXX");
    if (mkdtemp(path.data()) == nullptr) throw SystemError(name_, "cannot replace", errno);
    aside_ = std::move(path);
  }
  const std::string from = JoinPath(folder_, relative);
  const std::string to = JoinPath(aside_, relative);
  if (relative.find('/') != std::string::npos) MakeFolders(ParentPath(to), name_);
  Rename(from, to);
  moves_.emplace_back(from, to);
}

bool SetSwap::MoveIn(const std::string& staged, const std::string& relative) {
  if (!aside_.empty() && !std::exchange(is_aside_synced_, true)) {
    SyncPath(aside_, name_);
    SyncPath(folder_, name_);
  }
  const std::string to = JoinPath(folder_, relative);
  if (RenameIfFree(staged, to)) {
    moves_.emplace_back(staged, to);
    return true;
  }
  return IsPlainFolder(staged) && IsPlainFolder(to) &&
         std::ranges::all_of(FoldersFirst(staged), [&](const std::string& name) {
           return MoveIn(JoinPath(staged, name), JoinPath(relative, name));
         });
}

void SetSwap::Finish() {
  if (syncs_) SyncPath(folder_, name_);
  moves_.clear();
}

std::vector<std::string> FoldersFirst(const std::string& folder) {
  std::vector<std::string> names = LocalFileSystem()->List(folder);
  std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
    return IsPlainFolder(JoinPath(folder, name));
  });
  return names;
}

}  // namespace tfdig
