// Replacing several files that are valid only together.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace tfdig {

// Moves old entries aside, and then new ones in, so that the two never stand side by side. Unless
// Finish is reached every move is undone, and a kill leaves the old entries in the folder aside.
class SetSwap {
 public:
  // The folder aside is `aside_prefix` and ".old-*", within `folder`. `name` is for messages.
  SetSwap(std::string folder, std::string aside_prefix, std::string name, bool syncs);
  SetSwap(const SetSwap&) = delete;
  SetSwap& operator=(const SetSwap&) = delete;
  ~SetSwap();

  // Paths are relative to the folder. All that goes aside comes first.
  void MoveAside(const std::string& relative);
  // A folder is merged with one that is there. False if something else is in the way.
  [[nodiscard]] bool MoveIn(const std::string& staged, const std::string& relative);
  void Finish();

 private:
  std::string folder_;
  std::string aside_prefix_;
  std::string name_;
  bool syncs_;
  std::string aside_;
  bool is_aside_synced_ = false;
  std::vector<std::pair<std::string, std::string>> moves_;
};

// The entries of a folder, with its folders first: what describes data lies above that data.
std::vector<std::string> FoldersFirst(const std::string& folder);

}  // namespace tfdig
