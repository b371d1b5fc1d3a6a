#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/proto/fields.h"
#include "tfdig/proto/readers.h"

namespace tfdig {
namespace {

bool IsWordLetter(char c) { return std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '_'; }

// Returns the offset past the string that opens at `at`, or that of the line end that breaks it.
size_t EndOfQuoted(std::string_view text, size_t at) {
  const char quote = text[at++];
  while (at < text.size() && text[at] != '\n') {
    if (text[at] == quote) return at + 1;
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at, text.size());
}

// One pass before protobuf's parser, which knows no older names, does not limit the nesting of Any,
// and ends a comment only at LF.
class TextSurvey {
 public:
  explicit TextSurvey(std::string_view text) : text_(text) {
    for (size_t at = 0; at < text.size();) at = Step(at);
    if (copied_ > 0) respelled_.append(text.substr(copied_));
  }

  std::string_view text() const { return copied_ > 0 ? respelled_ : text_; }
  bool is_unclosed() const { return depth_ > 0; }

 private:
  size_t Step(size_t at) {
    const char c = text_[at];
    if (c == ' ') return at + 1;
    if (c == '"' || c == '\'') return EndOfQuoted(text_, at);
    if (c == '#') return std::min(text_.find_first_of("\r\n", at), text_.size());
    if (IsWordLetter(c)) return Word(at);
    if (c == '\r' && text_.substr(at + 1, 1) != "\n") Replace(at, 1, "\n");
    if (c == '}' || c == '>' || c == ']') depth_ = std::max(0, depth_ - 1);
    // A message within a list takes two brackets.
    if ((c == '{' || c == '<' || c == '[') && ++depth_ > 2 * MaxNesting()) {
      RethrowAt(Damaged(NestedTooDeeply("messages")), "", LineAt(text_, at));
    }
    return at + 1;
  }

  size_t Word(size_t at) {
    size_t end = at;
    while (end < text_.size() && IsWordLetter(text_[end])) ++end;
    if (const auto now = PresentSpelling(text_.substr(at, end - at))) Replace(at, end - at, *now);
    return end;
  }

  void Replace(size_t at, size_t size, std::string_view with) {
    respelled_.append(text_.substr(copied_, at - copied_)).append(with);
    copied_ = at + size;
  }

  std::string_view text_;
  std::string respelled_;
  size_t copied_ = 0;
  int depth_ = 0;
};

// The text between the last pair of double quotes.
std::string LastQuoted(std::string_view sentence) {
  const size_t close = sentence.rfind('"');
  const size_t open = sentence.rfind('"', close - 1);
  return std::string(sentence.substr(open + 1, close - open - 1));
}

class TextComplaints final : public google::protobuf::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int /*column*/, std::string_view text) override { Fail(line, text); }
  void RecordWarning(int /*line*/, int /*column*/, std::string_view text) override { Warn(text); }
#else
  void AddError(int line, int /*column*/, const std::string& text) override { Fail(line, text); }
  void AddWarning(int /*line*/, int /*column*/, const std::string& text) override { Warn(text); }
#endif

  void Fail(int line, std::string_view sentence) {
    if (!cause.empty()) return;
    line_number = line + 1;
    cause = sentence;
    if (cause.ends_with('.')) cause.pop_back();
    cause[0] = static_cast<char>(std::tolower(static_cast<uint8_t>(cause[0])));
  }

  void Warn(std::string_view sentence) {
    if (sentence.find("has no field named") != std::string::npos ||
        sentence.starts_with("Ignoring extension")) {
      unknown_names.insert(LastQuoted(sentence));
    }
  }

  int line_number = 0;
  std::string cause;
  std::set<std::string> unknown_names;
};

Problem TextProblem(const TextSurvey& survey, const TextComplaints& complaints) {
  const std::string_view text = survey.text();
  Problem problem{.cause = complaints.cause};
  if (complaints.line_number > 0) problem.place = fmt::format("line {}", complaints.line_number);
  if (survey.is_unclosed() && complaints.line_number > std::ranges::count(text, '\n')) {
    problem.cause = "truncated: the text ends within a message";
  }
  return problem;
}

}  // namespace

void ReadText(std::string_view text, Message& message, std::vector<std::string>* skipped) {
  const TextSurvey survey(text);
  text = survey.text();
  TextComplaints complaints;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&complaints);
  parser.SetRecursionLimit(MaxNesting());
  parser.AllowUnknownField(skipped != nullptr);
  google::protobuf::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  if (!parser.Parse(&stream, &message) || !complaints.cause.empty()) {
    throw Damaged(TextProblem(survey, complaints));
  }
  if (text.find('\\') != std::string_view::npos || !IsUtf8(text)) {
    if (const auto path = FindBadUtf8(message)) {
      throw Damaged({.place = *path,
                     .cause = "the string is not valid UTF-8",
                     .way_out = "save the file as UTF-8"});
    }
  }
  if (skipped != nullptr) {
    skipped->insert(skipped->end(), complaints.unknown_names.begin(),
                    complaints.unknown_names.end());
  }
}

}  // namespace tfdig
