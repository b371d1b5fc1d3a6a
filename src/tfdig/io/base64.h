// Base64, by the library that protobuf itself uses.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tfdig {

void AppendBase64(std::string& out, std::string_view bytes);
// In the usual alphabet or in that of URLs. Nothing if it is neither.
std::optional<std::string> DecodeBase64(std::string_view digits);

}  // namespace tfdig
