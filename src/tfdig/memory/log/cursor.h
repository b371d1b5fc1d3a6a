// Takes words and numbers from the front of a log's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tfdig/heap.h"

namespace tfdig::memory {

// Each call first passes over blanks and line ends. One that fails takes nothing.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  // What remains of this line, up to a few hundred characters.
  std::string_view RestOfLine() const;

  // A blank in `words` stands for any number of them.
  bool Take(std::string_view words);
  // These two refuse a number that ends the text, which may have been cut, and the start of a date
  // or a time, which belongs to the next line.
  bool TakeInteger(uint64_t& number, int base = 10);
  // "4096", "512B", "8.58MiB" or "19.25G"
  bool TakeAmount(Amount& amount);
  // Up to a blank or one of `stops`.
  std::string_view TakeWord(std::string_view stops = "");

 private:
  std::string_view AfterBlanks() const;

  std::string_view rest_;
};

}  // namespace tfdig::memory
