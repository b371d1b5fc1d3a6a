// Undoes what terminals, notebooks and log collectors do to a log's text.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/memory/log/lines.h"

namespace tfdig::memory {

// The messages of one passage, in the order of the text.
class Paste {
 public:
  explicit Paste(std::string_view passage);
  Paste(const Paste&) = delete;
  Paste& operator=(const Paste&) = delete;

  // They point into this object.
  std::vector<LogLine>& lines() { return lines_; }

 private:
  void TryWidth(const std::vector<std::string_view>& rows, size_t width, std::string& store);

  std::string plain_;
  std::array<std::string, 2> unwrapped_;
  std::vector<LogLine> lines_;
};

}  // namespace tfdig::memory
