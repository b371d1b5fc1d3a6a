// The man page and shell completion, made from the same tables as --help.
#pragma once

#include <string>
#include <string_view>

namespace tfdig::cli {

std::string ManPage();
std::string CompletionScript(std::string_view shell);

}  // namespace tfdig::cli
