// `ls --variables`: the variables that a checkpoint's .meta declares.
#pragma once

#include <string>

#include "tfdig/io/file_system.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

Table ListVariables(const FileSystem& files, const std::string& prefix, const Selection& selection);

}  // namespace tfdig
