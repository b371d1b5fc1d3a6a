#pragma once

#include <string>
#include <string_view>

namespace tfdig {

// The standard alphabet, with padding.
void AppendBase64(std::string& out, std::string_view bytes);

}  // namespace tfdig
