// Characters of UTF-8, and which of them a terminal may be shown.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tfdig {

struct Character {
  uint32_t code;  // the first byte itself, if the sequence is not valid
  size_t size;    // at least 1
  bool is_valid;
};
// `text` is not empty.
Character FirstCharacter(std::string_view text);

// The length of the valid sequence that starts `text`, or 0.
size_t Utf8SequenceLength(std::string_view text);
bool IsUtf8(std::string_view text);
// Throws damage for a code beyond Unicode.
void AppendUtf8(std::string& out, uint32_t code);

// Whether it could move the cursor or reorder the line.
bool MovesText(uint32_t code);
// Spells such characters, and bytes that are none, as \xNN or \uNNNN. All text from a file passes
// through this before a terminal sees it.
std::string Printable(std::string_view text);
// In the columns of a terminal.
size_t DisplayWidth(std::string_view printable);

}  // namespace tfdig
