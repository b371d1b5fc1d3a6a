#include "tfdig/io/source.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

class BytesSource final : public Source {
 public:
  BytesSource(Bytes bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {}

  const std::string& name() const override { return name_; }
  uint64_t size() const override { return bytes_.size(); }
  Bytes Read(uint64_t offset, size_t n) const override {
    return offset < size() ? bytes_.Sub(offset, n) : Bytes();
  }

 private:
  Bytes bytes_;
  std::string name_;
};

class SourceStream final : public Stream {
 public:
  SourceStream(SourcePtr source, uint64_t offset, uint64_t n, size_t chunk_size)
      : source_(std::move(source)), offset_(offset), left_(n), chunk_size_(chunk_size) {}

  Bytes Next() override {
    if (left_ == 0) return {};
    Bytes piece = source_->Read(offset_, std::min<uint64_t>(left_, chunk_size_));
    offset_ += piece.size();
    left_ -= piece.size();
    return piece;
  }

 private:
  SourcePtr source_;
  uint64_t offset_;
  uint64_t left_;
  size_t chunk_size_;
};

class RestOfReader final : public Stream {
 public:
  explicit RestOfReader(std::unique_ptr<StreamReader> reader) : reader_(std::move(reader)) {}
  Bytes Next() override { return reader_->TakeSome(SIZE_MAX); }

 private:
  std::unique_ptr<StreamReader> reader_;
};

}  // namespace

Bytes Source::ReadExactly(uint64_t offset, uint64_t n) const {
  if (!Within(offset, n, size())) {
    throw Damaged({.file = name(),
                   .cause = fmt::format("truncated: it has {}, but {} are needed at offset {}",
                                        Counted(size(), "byte"), WithCommas(n), offset)});
  }
  return Read(offset, n);
}

SourcePtr MemorySource(Bytes bytes, std::string name) {
  return std::make_shared<BytesSource>(std::move(bytes), std::move(name));
}

StreamPtr StreamOf(Bytes bytes) {
  return StreamOf(MemorySource(std::move(bytes), ""), 0, UINT64_MAX, SIZE_MAX);
}

StreamPtr StreamOf(SourcePtr source, uint64_t offset, uint64_t n, size_t chunk_size) {
  return std::make_unique<SourceStream>(std::move(source), offset, n, chunk_size);
}

Bytes ReadToEnd(Stream& stream, std::string_view what) {
  Bytes first = stream.Next();
  if (first.empty()) return first;
  Bytes piece = stream.Next();
  if (piece.empty()) return first;
  std::string all(first.view);
  for (; !piece.empty(); piece = stream.Next()) {
    CheckItemSize(all.size() + piece.size(), what);
    all.append(piece.view);
  }
  return Bytes::Own(std::move(all));
}

Bytes StreamReader::NextPiece() {
  return after_piece_.empty() ? stream_->Next() : std::exchange(after_piece_, {});
}

std::string_view StreamReader::Gather(size_t n) {
  if (piece_.empty()) piece_ = NextPiece();
  if (piece_.empty() || n <= piece_.size()) return piece_.view.substr(0, n);
  auto joined = std::make_shared<std::string>(piece_.view);
  while (joined->size() < n) {
    const Bytes next = NextPiece();
    if (next.empty()) break;
    const size_t wanted = std::min(next.size(), n - joined->size());
    joined->append(next.data(), wanted);
    if (wanted < next.size()) after_piece_ = next.Sub(wanted);
    // At each turn, so that nothing is lost if the stream throws.
    piece_ = {*joined, joined};
  }
  return piece_.view;
}

Bytes StreamReader::Take(size_t n) {
  const size_t there = Peek(n).size();
  return there == 0 ? Bytes() : TakeSome(there);
}

Bytes StreamReader::TakeSome(size_t n) {
  if (piece_.empty()) piece_ = NextPiece();
  Bytes taken = piece_.Sub(0, n);
  piece_.view.remove_prefix(taken.size());
  offset_ += taken.size();
  return taken;
}

uint64_t StreamReader::Skip(uint64_t n) {
  uint64_t left = n;
  while (left > 0) {
    if (piece_.empty()) piece_ = NextPiece();
    if (piece_.empty()) break;
    const size_t step = std::min<uint64_t>(left, piece_.size());
    piece_.view.remove_prefix(step);
    offset_ += step;
    left -= step;
  }
  return n - left;
}

StreamPtr RestOf(std::unique_ptr<StreamReader> reader) {
  return std::make_unique<RestOfReader>(std::move(reader));
}

}  // namespace tfdig
