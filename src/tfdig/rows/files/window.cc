#include "tfdig/rows/files/window.h"

#include <algorithm>
#include <utility>

namespace tfdig::dataset {

Bytes Window::NextPiece() {
  if (!rest_.empty()) return std::exchange(rest_, {});
  rest_ = {};
  Bytes piece;
  if (stream_) Intact([&] { piece = stream_->Next(); }, [&](const Problem& p) { fault_ = p; });
  if (piece.empty()) stream_.reset();
  return piece;
}

bool Window::Extend(uint64_t n) {
  if (now_.empty()) {
    now_ = {};
    joined_ = nullptr;
    now_ = NextPiece();
    if (now_.size() >= n) return true;
  }
  if (!stream_) return false;
  if (!joined_) {
    auto joined = std::make_shared<std::string>(now_.view);
    joined_ = joined.get();
    now_.owner = std::move(joined);
  }
  // Some room is left for the next part of the row, so that a large row is not copied for it.
  if (n > joined_->capacity()) joined_->reserve(n + n / 8);
  while (joined_->size() < n) {
    const Bytes piece = NextPiece();
    if (piece.empty()) break;
    const size_t count = std::min<uint64_t>(piece.size(), n - joined_->size());
    joined_->append(piece.data(), count);
    if (count < piece.size()) rest_ = piece.Sub(count);
  }
  now_.view = *joined_;
  return now_.size() >= n;
}

bool Window::Skip(uint64_t n) {
  while (n > 0 && Ensure(1)) {
    const size_t count = std::min<uint64_t>(n, now_.size());
    Drop(count);
    n -= count;
  }
  return n == 0;
}

}  // namespace tfdig::dataset
