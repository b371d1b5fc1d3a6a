// Reading: at any offset from a Source, or once through from a Stream.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/base/bytes.h"
#include "tfdig/base/sizes.h"
#include "tfdig/files.h"

namespace tfdig {

StreamPtr StreamOf(Bytes bytes);
// All that is left, under the item size limit. `what` is for that message, such as "the profile".
Bytes ReadToEnd(Stream& stream, std::string_view what);

// Cuts a stream where the caller wants. It copies only what straddles two pieces.
class StreamReader {
 public:
  explicit StreamReader(StreamPtr stream) : stream_(std::move(stream)) {}

  // How many bytes have been taken or skipped.
  uint64_t offset() const { return offset_; }
  bool AtEnd() { return Peek(1).empty(); }
  // The next `n` bytes, fewer only at the end. Memory grows with what is there, not with `n`.
  Bytes Take(size_t n);
  // As Take, but it leaves the bytes, and the view lasts only until the next call.
  std::string_view Peek(size_t n) {
    return n <= piece_.size() ? piece_.view.substr(0, n) : Gather(n);
  }
  // At most `n` bytes, without copying. Empty only at the end.
  Bytes TakeSome(size_t n);
  // Returns how many there were.
  uint64_t Skip(uint64_t n);

 private:
  std::string_view Gather(size_t n);
  Bytes NextPiece();

  StreamPtr stream_;
  Bytes piece_;
  Bytes after_piece_;  // the rest of a piece whose start was copied into piece_
  uint64_t offset_ = 0;
};

// What a reader has left.
StreamPtr RestOf(std::unique_ptr<StreamReader> reader);

}  // namespace tfdig
