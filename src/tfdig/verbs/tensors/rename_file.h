// The table of --rename-file.
#pragma once

#include <map>
#include <set>
#include <string>

#include "tfdig/verbs/context.h"

namespace tfdig {

// From old names, which must be among `known`, to new ones.
std::map<std::string, std::string> ReadRenameFile(const std::string& path,
                                                  const std::set<std::string>& known,
                                                  const Context& context);

}  // namespace tfdig
