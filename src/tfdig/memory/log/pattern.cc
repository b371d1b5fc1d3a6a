#include "tfdig/memory/log/pattern.h"

#include <algorithm>
#include <array>

#include "tfdig/base/strings.h"
#include "tfdig/memory/log/cursor.h"

namespace tfdig::memory {
namespace {

constexpr std::string_view kPatternMarks = "<~";

// XLA prints "4.00G (4294967296 bytes)", "1.0KiB (1025B)" and "2048 (2.0KiB)".
bool TakeSize(Cursor& in, Amount& amount) {
  if (!in.TakeAmount(amount)) return false;
  in.Take("bytes");
  Cursor ahead = in;
  Amount other;
  if (!ahead.Take("(") || !ahead.TakeAmount(other)) return true;
  ahead.Take("bytes");
  if (!ahead.Take(")")) return true;
  if (other.exact()) amount = other;
  in = ahead;
  return true;
}

// The text before `end`, which must be near.
bool TakeUntil(Cursor& in, char end, std::string_view& text) {
  constexpr size_t kLongest = 1000;
  const size_t length = in.rest().substr(0, kLongest).find(end);
  if (length == std::string_view::npos) return false;
  text = in.rest().substr(0, length);
  in = Cursor(in.rest().substr(length));
  return true;
}

// What ends each field that is a word. All others are sizes.
std::optional<std::string_view> StopsOf(std::string_view name) {
  if (name == "allocator" || name == "dtype") return "\"'`\\,;()[]";
  if (name == "op") return "\"'`\\,;()[]{}:";
  if (name == "device") return "\"',;()";
  if (name == "word" || name == "space") return "\"';.";
  if (name == "layout" || name == "argument_layout") return "\"{";
  return std::nullopt;
}

bool TakeField(Cursor& in, Capture& capture) {
  const std::string_view name = capture.name;
  if (name == "dims") return TakeUntil(in, ']', capture.text) && in.Take("]");
  if (name == "source") return TakeUntil(in, ')', capture.text);
  if (name == "quoted_op" || name == "file") return TakeUntil(in, '"', capture.text);
  if (name == "line" || name == "ordinal") return in.TakeInteger(capture.amount.bytes);
  const auto stops = StopsOf(name);
  if (!stops) return TakeSize(in, capture.amount);
  capture.text = in.TakeWord(*stops);
  return !capture.text.empty();
}

bool SkipPast(Cursor& in, std::string_view words) {
  constexpr size_t kFarthest = 80;
  for (size_t skipped = 0; skipped < std::min(kFarthest, in.rest().size()); ++skipped) {
    if (in.rest()[skipped] != words.front()) continue;
    if (Cursor ahead(in.rest().substr(skipped)); ahead.Take(words)) {
      in = ahead;
      return true;
    }
  }
  return false;
}

bool MatchPart(std::string_view part, Cursor& in, std::vector<Capture>& captures) {
  while (!part.empty()) {
    if (part.front() == '<') {
      const size_t end = part.find('>');
      Capture capture{part.substr(1, end - 1)};
      if (!TakeField(in, capture)) return false;
      captures.push_back(capture);
      part.remove_prefix(end + 1);
      continue;
    }
    const bool skips = part.front() == '~';
    if (skips) part.remove_prefix(1);
    const std::string_view words = part.substr(0, part.find_first_of(kPatternMarks));
    if (!(skips ? SkipPast(in, words) : in.Take(words))) return false;
    part.remove_prefix(words.size());
  }
  return true;
}

// A form, taken apart once.
struct Compiled {
  const MessageForm* form = nullptr;
  std::string_view leading_field;
  std::string_view first_word;
  std::vector<std::string_view> parts;
};

const std::vector<Compiled>& FormsStartingWith(char letter) {
  static const auto by_letter = [] {
    std::array<std::vector<Compiled>, 256> forms;
    for (const MessageForm& form : MessageForms()) {
      Compiled compiled{&form};
      std::string_view pattern = form.pattern;
      if (pattern.starts_with('<')) {
        compiled.leading_field = pattern.substr(1, pattern.find('>') - 1);
        pattern.remove_prefix(pattern.find(' ') + 1);
      }
      compiled.first_word = pattern.substr(0, pattern.find_first_of(" <~|"));
      compiled.parts = Split(pattern, '|');
      forms[static_cast<uint8_t>(pattern.front())].push_back(std::move(compiled));
    }
    return forms;
  }();
  return by_letter[static_cast<uint8_t>(letter)];
}

// The word that ends one blank before `at`, with that blank.
std::string_view WordBefore(std::string_view text, size_t at) {
  constexpr size_t kLongest = 64;
  const std::string_view near = text.substr(Excess(at, kLongest), std::min(at, kLongest));
  if (near.size() < 2 || (near.back() != ' ' && near.back() != '\n')) return {};
  return near.substr(near.find_last_of(" \t\n\"", near.size() - 2) + 1);
}

std::optional<Mention> MatchForm(const Compiled& form, std::string_view text, size_t at) {
  Mention mention{form.form};
  Cursor in(text.substr(at));
  if (!MatchPart(form.parts.front(), in, mention.captures)) return std::nullopt;
  if (!form.leading_field.empty()) {
    Cursor before(WordBefore(text, at));
    Capture capture{form.leading_field};
    if (TakeField(before, capture) && Trim(before.rest()).empty()) {
      mention.captures.push_back(capture);
    } else if (!StopsOf(capture.name)) {
      return std::nullopt;  // a name may be lost to the paste, but a size tells the message
    }
  }
  for (const std::string_view part : std::span(form.parts).subspan(1)) {
    const size_t captured = mention.captures.size();
    if (Cursor ahead = in; MatchPart(part, ahead, mention.captures)) {
      in = ahead;
    } else {
      mention.captures.resize(captured);
    }
  }
  mention.whole = text.substr(at, text.size() - at - in.rest().size());
  mention.rest_of_line = in.RestOfLine();
  return mention;
}

}  // namespace

std::string_view Mention::text(std::string_view name) const {
  const auto found = std::ranges::find(captures, name, &Capture::name);
  return found == captures.end() ? std::string_view() : found->text;
}

std::optional<Amount> Mention::amount(std::string_view name) const {
  const auto found = std::ranges::find(captures, name, &Capture::name);
  return found == captures.end() ? std::nullopt : std::optional(found->amount);
}

std::optional<Mention> MatchMention(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  for (const Compiled& form : FormsStartingWith(rest.front())) {
    if (rest.size() < 2 || (form.first_word.size() > 1 && rest[1] != form.first_word[1])) continue;
    if (!rest.starts_with(form.first_word)) continue;
    if (auto mention = MatchForm(form, text, at)) return mention;
  }
  return std::nullopt;
}

}  // namespace tfdig::memory
