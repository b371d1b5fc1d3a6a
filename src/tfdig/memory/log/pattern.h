// Matches text against the patterns of messages.cc.
//
// A blank stands for any number of blanks and line ends. `<name>` captures a field. `~` skips a
// little text, up to the words after it. `|` begins a part that may be absent. A pattern may open
// with a field, which is then the word before the match.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/memory/log/messages.h"

namespace tfdig::memory {

struct Capture {
  std::string_view name;
  std::string_view text;
  Amount amount;  // of a field that is a size or a number
};

// Its views point into the text.
struct Mention {
  const MessageForm* form = nullptr;
  std::vector<Capture> captures;
  std::string_view whole;
  std::string_view rest_of_line;

  // Empty or absent if the field was not captured.
  std::string_view text(std::string_view name) const;
  std::optional<Amount> amount(std::string_view name) const;
};

// The message whose first words are at `at`.
std::optional<Mention> MatchMention(std::string_view text, size_t at);

}  // namespace tfdig::memory
