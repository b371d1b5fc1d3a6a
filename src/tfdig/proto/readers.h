// The readers behind ParseMessage. They take UTF-8, and their errors name no file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/proto/encoding.h"

namespace tfdig {

void ReadText(std::string_view text, Message& message, std::vector<std::string>* skipped);
void ReadJson(std::string_view text, Message& message, std::vector<std::string>* skipped);

// Other than tab, CR and LF.
bool HasControlByte(std::string_view bytes);

// "line 12", for the byte at `offset`.
std::string LineAt(std::string_view text, size_t offset);

// dev_stats for devStats.
std::string SnakeCase(std::string_view name);

}  // namespace tfdig
