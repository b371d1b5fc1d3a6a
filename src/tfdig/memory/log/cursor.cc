#include "tfdig/memory/log/cursor.h"

#include <cctype>
#include <charconv>

namespace tfdig::memory {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\n'; }

void DropBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

bool TakeDigits(std::string_view& text, uint64_t& number, int base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc()) return false;
  text.remove_prefix(end - text.data());
  return true;
}

// 0 if there is none.
uint64_t TakeUnit(std::string_view& text) {
  uint64_t unit = 1;
  for (const std::string_view name : {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}) {
    if (text.starts_with(name)) {
      text.remove_prefix(name.size());
      return unit;
    }
    unit <<= 10;
  }
  // The TPU's compiler and the CUDA driver's wrapper print "19.25G".
  const size_t power = text.empty() ? 0 : std::string_view("KMGT").find(text[0]) + 1;
  const bool ends_word = text.size() > 1 && std::isalpha(static_cast<uint8_t>(text[1])) == 0;
  if (power == 0 || !ends_word) return 0;
  text.remove_prefix(1);
  return uint64_t{1} << (10 * power);
}

// The one or two decimals that TensorFlow prints, as a count of 1 / `scale`.
uint64_t TakeDecimals(std::string_view& text, uint64_t& scale) {
  uint64_t decimals = 0;
  if (!text.starts_with('.')) return decimals;
  text.remove_prefix(1);
  for (; scale < 100 && !text.empty() && text[0] >= '0' && text[0] <= '9'; scale *= 10) {
    decimals = decimals * 10 + (text[0] - '0');
    text.remove_prefix(1);
  }
  return decimals;
}

}  // namespace

std::string_view Cursor::AfterBlanks() const {
  std::string_view text = rest_;
  DropBlanks(text);
  return text;
}

std::string_view Cursor::RestOfLine() const {
  const std::string_view near = rest_.substr(0, 300);
  return near.substr(0, near.find('\n'));
}

bool Cursor::Take(std::string_view words) {
  std::string_view text = AfterBlanks();
  for (const char c : words) {
    if (c == ' ') {
      DropBlanks(text);
    } else if (text.starts_with(c)) {
      text.remove_prefix(1);
    } else {
      return false;
    }
  }
  rest_ = text;
  return true;
}

bool Cursor::TakeInteger(uint64_t& number, int base) {
  std::string_view text = AfterBlanks();
  uint64_t read = 0;
  if (!TakeDigits(text, read, base) || text.empty() || text[0] == '-') return false;
  if (text[0] == ':' && !text.starts_with(": ")) return false;
  number = read;
  rest_ = text;
  return true;
}

bool Cursor::TakeAmount(Amount& amount) {
  Cursor ahead = *this;
  uint64_t whole = 0;
  if (!ahead.TakeInteger(whole)) return false;
  std::string_view text = ahead.rest_;
  uint64_t scale = 1;
  const uint64_t decimals = TakeDecimals(text, scale);
  uint64_t unit = TakeUnit(text);
  if (unit == 0) {
    if (scale > 1) return false;
    text = ahead.rest_;
    unit = 1;
  }
  const __uint128_t bytes = ((__uint128_t{whole} * scale + decimals) * unit + scale - 1) / scale;
  if (whole > kMaxBytes / unit || bytes > kMaxBytes) return false;
  // TensorFlow cuts a size to 1024ths of the unit, and then rounds it to the last decimal.
  amount = {static_cast<uint64_t>(bytes), unit == 1 ? 0 : unit / scale / 2 + unit / 1024 + 1};
  rest_ = text;
  return true;
}

std::string_view Cursor::TakeWord(std::string_view stops) {
  constexpr size_t kLongestWord = 4096;
  const std::string_view text = AfterBlanks();
  size_t n = 0;
  while (n < text.size() && n < kLongestWord && !IsBlank(text[n]) &&
         stops.find(text[n]) == std::string_view::npos) {
    ++n;
  }
  if (n > 0) rest_ = text.substr(n);
  return text.substr(0, n);
}

}  // namespace tfdig::memory
