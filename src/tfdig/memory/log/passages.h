// Skims a log for the few stretches that can hold an allocator's messages.
#pragma once

#include <functional>
#include <string_view>

#include "tfdig/io/source.h"

namespace tfdig::memory {

// The place of the first clue, a piece of text that most of the messages have, or npos.
size_t FindClue(std::string_view text, size_t from = 0);

// Gives each run of clues with the text around it, in order. A run of many megabytes comes in parts
// that end with a line, so memory stays bounded.
void ForEachPassage(Stream& text, const std::function<void(std::string_view)>& take);

}  // namespace tfdig::memory
