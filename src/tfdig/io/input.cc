#include "tfdig/io/input.h"

#include <stdexcept>
#include <utility>

#include "tfdig/io/codec.h"
#include "tfdig/io/sink.h"

namespace tfdig {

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
  return RestOf(std::move(pipe_));
}

SourcePtr Input::source() {
  if (source_) return source_;
  if (type_ != PathType::kPipe) return source_ = files_->Open(path_);
  ScratchFile copy;
  copy.WriteAll(*OpenStream());
  return source_ = copy.AsSource(name_);
}

std::string Input::inflated_head() {
  if (!StartsLikeGzip(head())) return std::string(head());
  return InflateHead(head(), DeflateWrapper::kGzip, kHeadSize);
}

}  // namespace tfdig
