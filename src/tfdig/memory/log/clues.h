// Finds the pieces of text that mark a message about memory, at the speed of memory.
#pragma once

#include <string_view>

namespace tfdig::memory {

// With what must come before it.
constexpr size_t kLongestClue = 32;

// The place of the first clue, or npos.
size_t FindClue(std::string_view text, size_t from = 0);

}  // namespace tfdig::memory
