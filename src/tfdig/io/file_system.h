// Where inputs come from. Readers never touch the operating system's files directly.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/files.h"
#include "tfdig/io/source.h"

namespace tfdig {

std::string JoinPath(std::string_view folder, std::string_view name);
// The parent of a bare name is ".". Final slashes are ignored.
std::string ParentPath(std::string_view path);
std::string BaseName(std::string_view path);

}  // namespace tfdig
