// Putting a staged folder in the place of one that may hold the user's own files too.
#pragma once

#include <string>
#include <vector>

#include "tfdig/io/output.h"

namespace tfdig {

struct FolderContent {
  // Relative paths. A folder stands for all that is in it.
  std::vector<std::string> earlier;
  std::vector<std::string> others;
  std::string an_earlier_file;  // a whole path, or empty
};

FolderContent SortOutFolder(const std::string& folder, const Output::IsEarlier& is_earlier);

// Whether it has anything but tfdig's working files and what a new file system starts with.
bool HoldsAnything(const FolderContent& content);

// `staged` lies in a stage, which is beside `folder` or inside it. The change is one step if the
// folder holds nothing else and can be renamed.
void ReplaceFolderContent(const std::string& staged, const std::string& folder,
                          const Output::IsEarlier& is_earlier, const std::string& name, bool syncs);

}  // namespace tfdig
