// `ls --variables`: the variables that a checkpoint's .meta declares.
#pragma once

#include <string>

#include "tfdig/base/findings.h"
#include "tfdig/base/pattern.h"
#include "tfdig/io/file_system.h"

namespace tfdig::checkpoint {

Table ListVariables(const FileSystem& files, const std::string& prefix, const Selection& selection);

}  // namespace tfdig::checkpoint
