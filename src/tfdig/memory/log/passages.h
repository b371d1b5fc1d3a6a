// Skims a log for the few stretches that can hold an allocator's messages.
#pragma once

#include <functional>
#include <string_view>

#include "tfdig/io/source.h"

namespace tfdig::memory {

// Gives each run of clues with the text around it, in order. A run of many megabytes comes in parts
// that end with a line, so memory stays bounded.
void ForEachPassage(Stream& text, const std::function<void(std::string_view)>& take);

}  // namespace tfdig::memory
