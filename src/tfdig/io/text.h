// Text as people save it.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/io/source.h"

namespace tfdig {

// Drops a UTF-8 byte order mark, and turns UTF-16 that has a mark into UTF-8. Other bytes, valid
// UTF-8 or not, pass as they are, and so do line ends.
StreamPtr DecodeText(StreamPtr stream);
Bytes DecodeText(Bytes bytes);
// The same for the first bytes of a file, which no limit applies to.
std::string DecodeHead(std::string_view head);

// Lines, which end with LF, CRLF or CR, of a stream that DecodeText has not yet seen.
class LineReader {
 public:
  explicit LineReader(StreamPtr stream);

  // The view, without its line end, lasts until the next call. False at the end.
  bool Next(std::string_view& line);
  // Makes the line that Next has just given last, with no copy.
  Bytes Keep(std::string_view line);
  // Of the last line read, from 1.
  uint64_t line_number() const { return line_number_; }

 private:
  StreamPtr stream_;
  Bytes piece_;
  std::string joined_;
  bool after_cr_ = false;
  uint64_t line_number_ = 0;
};

}  // namespace tfdig
