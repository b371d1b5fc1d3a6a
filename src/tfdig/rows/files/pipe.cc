// A pipe as a file of rows.
#include "tfdig/rows/files/file_dataset.h"

namespace tfdig::dataset {
namespace {

// A pipe's first pieces are kept, so that looking at its start does not use it up.
class RewindablePipe {
 public:
  RewindablePipe(StreamPtr stream, std::string name)
      : stream_(std::move(stream)), name_(std::move(name)) {}

  Bytes Piece(size_t number) {
    constexpr uint64_t kMostKept = 64 * kMiB;
    if (number < kept_.size()) return kept_[number];
    if (number < count_) {
      throw Unsupported({name_, "", "a pipe cannot be read twice", "save it to a file first"});
    }
    Bytes piece = stream_->Next();
    if (piece.empty()) return piece;
    ++count_;
    bytes_ += piece.size();
    // A copy, since a small piece may be the start of a large buffer.
    if (bytes_ <= kMostKept) kept_.push_back(Bytes::Own(std::string(piece.view)));
    return piece;
  }

 private:
  StreamPtr stream_;
  std::string name_;
  std::vector<Bytes> kept_;
  size_t count_ = 0;
  uint64_t bytes_ = 0;
};

class PipeStream final : public Stream {
 public:
  explicit PipeStream(std::shared_ptr<RewindablePipe> pipe) : pipe_(std::move(pipe)) {}

  Bytes Next() override {
    Bytes piece = pipe_->Piece(number_);
    if (!piece.empty()) ++number_;
    return piece;
  }

 private:
  std::shared_ptr<RewindablePipe> pipe_;
  size_t number_ = 0;
};

}  // namespace

DataFile DataFileOf(Input& input, bool reads_once) {
  if (input.type() != PathType::kPipe) return {input.path()};
  if (!reads_once) {
    const SourcePtr source = input.source();
    return {.path = input.name(),
            .open_pipe = [source] { return StreamOf(source, 0, UINT64_MAX, kChunkBytes); },
            .content = source};
  }
  auto pipe = std::make_shared<RewindablePipe>(input.OpenStream(), input.name());
  return {input.name(), {}, [pipe] { return std::make_unique<PipeStream>(pipe); }};
}

}  // namespace tfdig::dataset
