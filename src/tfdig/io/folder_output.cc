#include "tfdig/io/folder_output.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "tfdig/base/errors.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/set_swap.h"
#include "tfdig/io/staging.h"

namespace tfdig {
namespace {

void SortOut(const std::string& root, const std::string& within,
             const Output::IsEarlier& is_earlier, FolderContent& content) {
  for (const std::string& name : FoldersFirst(JoinPath(root, within))) {
    const std::string relative = JoinPath(within, name);
    const bool is_folder = IsPlainFolder(JoinPath(root, relative));
    if (name.starts_with(kWorkingPrefix) || !is_earlier(is_folder ? relative + "/" : relative)) {
      content.others.push_back(relative);
    } else if (!is_folder) {
      content.earlier.push_back(relative);
      content.an_earlier_file = JoinPath(root, relative);
    } else {
      const size_t earlier = content.earlier.size();
      const size_t others = content.others.size();
      SortOut(root, relative, is_earlier, content);
      if (content.others.size() > others) continue;
      const bool is_empty = content.earlier.size() == earlier;
      content.earlier.resize(earlier);
      (is_empty ? content.others : content.earlier).push_back(relative);
    }
  }
}

void KeepModes(const std::string& staged, const std::string& old, const std::string& usual_file) {
  const bool is_folder = IsPlainFolder(staged);
  const bool has_model = EntryExists(old) && IsPlainFolder(old) == is_folder;
  if (has_model || !is_folder) CopyMode(has_model ? old : usual_file, staged);
  if (!is_folder || usual_file.empty()) return;
  for (const std::string& name : LocalFileSystem()->List(staged)) {
    KeepModes(JoinPath(staged, name), JoinPath(old, name), usual_file);
  }
}

bool HoldsCurrentFolder(const std::string& folder) {
  const FileSystemPtr files = LocalFileSystem();
  return JoinPath(files->Resolve("."), "").starts_with(JoinPath(files->Resolve(folder), ""));
}

// False, with nothing changed, for a mount point or under a folder that cannot be written to.
bool TradePlaces(const std::string& staged, const std::string& folder,
                 const Output::IsEarlier& is_earlier, const std::string& name) {
  std::optional<Stage> beside;
  try {
    beside.emplace(ParentPath(folder), name);
  } catch (const Error&) {
    return false;
  }
  const std::string moved = beside->NewPath();
  if (rename(staged.c_str(), moved.c_str()) != 0) return false;
  if (!Exchange(moved, folder)) {
    Rename(moved, staged);
    return false;
  }
  // What came since the last look is the user's, or another writer's.
  for (const std::string& other : SortOutFolder(moved, is_earlier).others) {
    MakeFolders(ParentPath(JoinPath(folder, other)), name);
    RenameIfFree(JoinPath(moved, other), JoinPath(folder, other));
  }
  return true;
}

}  // namespace

FolderContent SortOutFolder(const std::string& folder, const Output::IsEarlier& is_earlier) {
  FolderContent content;
  SortOut(folder, "", is_earlier, content);
  return content;
}

bool HoldsAnything(const FolderContent& content) {
  return !content.earlier.empty() || std::ranges::any_of(content.others, [](const auto& name) {
    return !name.starts_with(kWorkingPrefix) && name != "lost+found";
  });
}

void ReplaceFolderContent(const std::string& staged, const std::string& folder,
                          const Output::IsEarlier& is_earlier, const std::string& name,
                          bool syncs) {
  FolderContent content = SortOutFolder(folder, is_earlier);
  std::erase(content.others, BaseName(ParentPath(staged)));
  KeepModes(staged, folder, content.an_earlier_file);
  if (content.others.empty() && !HoldsCurrentFolder(folder) &&
      TradePlaces(staged, folder, is_earlier, name)) {
    if (syncs) SyncPath(ParentPath(folder), name);
    return;
  }
  SetSwap swap(folder, "tfdig", name, syncs);
  std::ranges::reverse(content.earlier);
  for (const std::string& old : content.earlier) swap.MoveAside(old);
  for (const std::string& entry : FoldersFirst(staged)) {
    if (swap.MoveIn(JoinPath(staged, entry), entry)) continue;
    throw Error(ErrorCode::kUsage,
                {JoinPath(name, entry), "", "it is in the way, and is no part of an earlier output",
                 "move it away, or name another folder"});
  }
  swap.Finish();
}

}  // namespace tfdig
