#include "tfdig/io/text.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/io/sink.h"

namespace tfdig {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

bool HasUtf16Mark(std::string_view head) {
  return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
}

class TextDecoder final : public Stream {
 public:
  explicit TextDecoder(StreamPtr stream) : input_(std::move(stream)) {}
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;
  ~TextDecoder() override {
    if (from_utf16_ != nullptr) iconv_close(from_utf16_);
  }

  Bytes Next() override {
    if (!std::exchange(started_, true)) ReadMark();
    return from_utf16_ != nullptr ? Convert() : input_.TakeSome(SIZE_MAX);
  }

 private:
  void ReadMark() {
    const std::string_view head = input_.Peek(kUtf8Mark.size());
    if (head == kUtf8Mark) {
      input_.Skip(kUtf8Mark.size());
    } else if (HasUtf16Mark(head)) {
      iconv_t converter = iconv_open("UTF-8", head[0] == '\xff' ? "UTF-16LE" : "UTF-16BE");
      if (reinterpret_cast<intptr_t>(converter) == -1) {
        throw SystemError("", "cannot convert UTF-16", errno);
      }
      from_utf16_ = converter;
      input_.Skip(2);
    }
  }

  Bytes Convert() {
    const std::string_view in = input_.Peek(64 * kKiB);
    if (in.empty()) return {};
    const Buffer out(2 * in.size());
    char* in_at = const_cast<char*>(in.data());
    char* out_at = out.data();
    size_t in_left = in.size();
    size_t out_left = out.size();
    iconv(from_utf16_, &in_at, &in_left, &out_at, &out_left);
    if (in_left == in.size()) {
      input_.Skip(2);
      return {"\xef\xbf\xbd"};  // the replacement character, for half a pair or half a unit
    }
    input_.Skip(in.size() - in_left);
    return out.First(out.size() - out_left);
  }

  StreamReader input_;
  bool started_ = false;
  iconv_t from_utf16_ = nullptr;
};

}  // namespace

StreamPtr DecodeText(StreamPtr stream) { return std::make_unique<TextDecoder>(std::move(stream)); }

Bytes DecodeText(Bytes bytes) {
  return ReadToEnd(*DecodeText(StreamOf(std::move(bytes))), "the text");
}

std::string DecodeHead(std::string_view head) {
  StringSink decoded;
  decoded.WriteAll(*DecodeText(StreamOf(Bytes{head})));
  return std::move(decoded.text);
}

LineReader::LineReader(StreamPtr stream) : stream_(DecodeText(std::move(stream))) {}

Bytes LineReader::Keep(std::string_view line) {
  return joined_.empty() ? Bytes{line, piece_.owner} : Bytes::Own(std::exchange(joined_, {}));
}

bool LineReader::Next(std::string_view& line) {
  joined_.clear();
  while (true) {
    if (piece_.empty()) piece_ = stream_->Next();
    if (piece_.empty()) {
      line = joined_;
      line_number_ += line.empty() ? 0 : 1;
      return !line.empty();
    }
    if (std::exchange(after_cr_, false) && piece_.view.front() == '\n') {
      piece_.view.remove_prefix(1);
      continue;
    }
    // In short stretches, so that text with only one kind of line end is not scanned again and
    // again.
    const std::string_view stretch = piece_.view.substr(0, 4 * kKiB);
    const std::string_view before_lf = stretch.substr(0, stretch.find('\n'));
    line = before_lf.substr(0, before_lf.find('\r'));
    const bool ended = line.size() < stretch.size();
    after_cr_ = line.size() < before_lf.size();
    piece_.view.remove_prefix(line.size() + (ended ? 1 : 0));
    if (!ended || !joined_.empty()) {
      CheckItemSize(joined_.size() + line.size(), "a line");
      line = joined_.append(line);
    }
    if (ended) {
      ++line_number_;
      return true;
    }
  }
}

}  // namespace tfdig
