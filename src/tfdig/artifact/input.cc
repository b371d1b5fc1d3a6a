#include "tfdig/artifact/input.h"

#include <stdexcept>
#include <utility>

#include "tfdig/io/sink.h"

namespace tfdig {
namespace {

class RestOfReader final : public Stream {
 public:
  explicit RestOfReader(std::unique_ptr<StreamReader> reader) : reader_(std::move(reader)) {}
  Bytes Next() override { return reader_->TakeSome(SIZE_MAX); }

 private:
  std::unique_ptr<StreamReader> reader_;
};

}  // namespace

Input::Input(FileSystemPtr files, std::string path, int position)
    : files_(std::move(files)),
      path_(std::move(path)),
      name_(path_ == "-" ? "standard input" : path_),
      position_(position),
      type_(files_->TypeOf(path_)) {}

std::string_view Input::head() {
  if (!has_content()) return {};
  if (!head_ && type_ == PathType::kFile) head_ = source()->Read(0, kHeadSize);
  if (!head_) {
    pipe_ = std::make_unique<StreamReader>(files_->OpenStream(path_));
    head_ = Bytes::Own(std::string(pipe_->Peek(kHeadSize)));
  }
  return head_->view;
}

StreamPtr Input::OpenStream() {
  if (source_ || type_ != PathType::kPipe) return StreamOf(source());
  head();
  if (!pipe_) throw std::logic_error("a pipe was read twice");
  return std::make_unique<RestOfReader>(std::move(pipe_));
}

SourcePtr Input::source() {
  if (source_) return source_;
  if (type_ != PathType::kPipe) return source_ = files_->Open(path_);
  ScratchFile copy;
  copy.WriteAll(*OpenStream());
  return source_ = copy.AsSource(name_);
}

}  // namespace tfdig
