#include "tfdig/memory/log/paste.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/memory/log/clues.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::memory {
namespace {

constexpr std::array<std::pair<std::string_view, char>, 13> kSpellings = {{
    {"\r\n", '\n'},
    {"\r", '\n'},
    {"\xc2\xa0", ' '},  // the no-break space of a web page
    {"\\r\\n", '\n'},
    {"\\n", '\n'},
    {"\\r", '\n'},
    {"\\t", '\t'},
    {"\\u0009", '\t'},
    {"\\u003c", '<'},
    {"\\u003e", '>'},
    {"\\/", '/'},
    {"\\\"", '"'},
    {"\\'", '\''},
}};

// The length of the ANSI control sequence that starts `text`, or 0.
size_t ColourCodeLength(std::string_view text) {
  for (const std::string_view opening : {"\x1b[", "\\u001b[", "\\u001B["}) {
    if (!text.starts_with(opening)) continue;
    const size_t last = text.find_first_not_of("0123456789;?", opening.size());
    return last == std::string_view::npos ? 0 : last + 1;
  }
  return 0;
}

// With LF for every line end, and without JSON's escapes and colour codes.
std::string PlainText(std::string_view text) {
  const auto is_special = [](char c) {
    return c == '\r' || c == '\\' || c == '\x1b' || c == '\xc2';
  };
  std::string plain;
  plain.reserve(text.size());
  while (true) {
    const size_t ordinary = std::ranges::find_if(text, is_special) - text.begin();
    plain += text.substr(0, ordinary);
    text.remove_prefix(ordinary);
    if (text.empty()) return plain;
    if (const size_t length = ColourCodeLength(text)) {
      text.remove_prefix(length);
      continue;
    }
    const auto* spelling = std::ranges::find_if(
        kSpellings, [&](const auto& known) { return text.starts_with(known.first); });
    const bool is_known = spelling != kSpellings.end();
    plain += is_known ? spelling->second : text[0];
    text.remove_prefix(is_known ? spelling->first.size() : 1);
  }
}

size_t CountColumns(std::string_view row, size_t tab_stop) {
  size_t columns = 0;
  for (const char c : row) {
    if (c == '\t') {
      columns += tab_stop - columns % tab_stop;
    } else if ((c & 0xc0) != 0x80) {
      ++columns;
    }
  }
  return columns;
}

// In `form`, 9 stands for any digit and I for any severity.
bool StartsLike(std::string_view row, std::string_view form) {
  return std::ranges::equal(row.substr(0, form.size()), form, [](char c, char wanted) {
    if (wanted == '9') return c >= '0' && c <= '9';
    return wanted == 'I' ? c == 'I' || c == 'W' || c == 'E' : c == wanted;
  });
}

bool StartsEntry(std::string_view row) {
  return StartsLike(row, "9999-99-99") || StartsLike(row, "I9999 99:");
}

struct Unwrapped {
  std::string text;        // empty if there is nothing to join
  bool is_likely = false;  // different rows fill the width, and none is wider
};

size_t WidestRow(const std::vector<std::string_view>& rows, bool with_clue) {
  size_t width = 0;
  for (const std::string_view row : rows) {
    if (row.size() > width && (!with_clue || FindClue(row) != std::string_view::npos)) {
      width = std::max(width, CountColumns(row, 1));
    }
  }
  return width;
}

// Joins each row that fills a terminal of this width to the next.
Unwrapped Unwrap(const std::vector<std::string_view>& rows, size_t width) {
  constexpr size_t kWidestLikely = 160;
  std::string joined;
  std::string_view full_row;
  bool full_rows_differ = false;
  bool has_wider = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    joined += rows[i];
    if (i + 1 == rows.size()) break;
    const bool continues = !StartsEntry(rows[i + 1]) &&
                           (CountColumns(rows[i], 1) == width || CountColumns(rows[i], 8) == width);
    if (!continues) joined += '\n';
    has_wider |= rows[i].size() > width && CountColumns(rows[i], 1) > width;
    full_rows_differ |= continues && !full_row.empty() && full_row != rows[i];
    if (continues) full_row = rows[i];
  }
  if (full_row.empty()) return {};
  return {std::move(joined), full_rows_differ && !has_wider && width <= kWidestLikely};
}

// How much of the text was understood. Any name grows by joining, so names count for nothing.
size_t Coverage(const std::vector<LogLine>& lines) {
  size_t total = 0;
  for (const LogLine& line : lines) {
    total += line.length;
    const auto* mention = line.as<MentionLine>();
    if (mention == nullptr) continue;
    total -= std::ranges::count(mention->whole, '\n');
    for (const Capture& capture : mention->captures) {
      const bool is_known = capture.name == "dtype" && FindDType(capture.text) != nullptr;
      if (capture.text.empty() || capture.text.data() < mention->whole.data() || is_known) continue;
      total -= capture.text.size() - std::ranges::count(capture.text, '\n');
    }
  }
  return total;
}

}  // namespace

Paste::Paste(std::string_view passage) : plain_(PlainText(passage)), lines_(ParseLogLines(plain_)) {
  constexpr size_t kShortPassage = 32 << 10;
  const std::vector<std::string_view> rows = Split(plain_, '\n');
  const size_t width = WidestRow(rows, true);
  TryWidth(rows, width, unwrapped_[0]);
  // In a short message, wrapping may have left no clue in any full row.
  if (plain_.size() > kShortPassage) return;
  if (const size_t widest = WidestRow(rows, false); widest != width) {
    TryWidth(rows, widest, unwrapped_[1]);
  }
}

void Paste::TryWidth(const std::vector<std::string_view>& rows, size_t width, std::string& store) {
  auto [text, is_likely] = Unwrap(rows, width);
  store = std::move(text);
  // Rows may be equally long by chance, so the joined text must prove itself.
  std::vector<LogLine> joined = ParseLogLines(store);
  if (Coverage(joined) + (is_likely ? 1 : 0) > Coverage(lines_)) lines_ = std::move(joined);
}

}  // namespace tfdig::memory
