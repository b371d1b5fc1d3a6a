// A view that slides over a stream, for finding rows.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tfdig/base/errors.h"
#include "tfdig/io/source.h"

namespace tfdig::dataset {

// Unlike StreamReader, it shows all that it holds, hands out no owner for each row, grows in
// amortized time, and takes damage to the stream for its end, so that the rows before it are kept.
class Window {
 public:
  Window(StreamPtr stream, uint64_t offset) : stream_(std::move(stream)), offset_(offset) {}

  std::string_view view() const { return now_.view; }
  const std::shared_ptr<const void>& owner() const { return now_.owner; }
  // Of the view's start.
  uint64_t offset() const { return offset_; }

  // Makes the view at least `n` bytes long. False if the stream ends first.
  bool Ensure(uint64_t n) { return n <= now_.size() || Extend(n); }
  void Drop(size_t n) {
    now_.view.remove_prefix(n);
    offset_ += n;
    joined_ = nullptr;
  }
  // Drops up to `n` bytes, without holding them. False if the stream ends first.
  bool Skip(uint64_t n);

  // What ended the stream early, if anything.
  const std::optional<Problem>& fault() const { return fault_; }

 private:
  bool Extend(uint64_t n);
  Bytes NextPiece();

  StreamPtr stream_;  // null after its end
  Bytes now_;
  Bytes rest_;                     // of the piece whose start was copied into now_
  std::string* joined_ = nullptr;  // the owner of now_, while nothing else points into it
  uint64_t offset_;
  std::optional<Problem> fault_;
};

}  // namespace tfdig::dataset
