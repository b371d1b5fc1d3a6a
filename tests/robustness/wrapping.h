// Between a file and the bytes behind its checksums.
#pragma once

#include <string>
#include <string_view>

#include "scenarios.h"

namespace tfdig::robustness {

// Joins unwrapped records.
constexpr std::string_view kBetweenRecords = "\xfe-NEXT-\xfe";

std::string ReadUnwrapped(Wrapping wrapping, const std::string& path);
void WriteWrapped(Wrapping wrapping, std::string_view content, const std::string& path);

}  // namespace tfdig::robustness
