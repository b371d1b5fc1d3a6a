#include "tfdig/base/utf8.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "tfdig/base/bytes.h"
#include "tfdig/base/errors.h"

namespace tfdig {

Character FirstCharacter(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {bytes[0], 1, true};
  int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(bytes, std::ssize(text), &code);
  if (size <= 0) return {bytes[0], 1, false};
  return {static_cast<uint32_t>(code), static_cast<size_t>(size), true};
}

size_t Utf8SequenceLength(std::string_view text) {
  if (text.empty()) return 0;
  const Character first = FirstCharacter(text);
  return first.is_valid ? first.size : 0;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const bool ascii = text.size() >= 8 && (Load<uint64_t>(text.data()) & 0x8080808080808080) == 0;
    const size_t length = ascii ? 8 : Utf8SequenceLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

void AppendUtf8(std::string& out, uint32_t code) {
  if (code > 0x10ffff) throw Damaged({.cause = "a string has a character beyond Unicode"});
  std::array<uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<int32_t>(code), bytes.data());
  out.append(bytes.begin(), bytes.begin() + size);
}

bool MovesText(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x061c || code == 0x200e ||
         code == 0x200f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string safe;
  while (!text.empty()) {
    const auto [code, size, is_valid] = FirstCharacter(text);
    if (is_valid && !MovesText(code)) {
      safe += text.substr(0, size);
    } else {
      safe += size == 1 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
    text.remove_prefix(size);
  }
  return safe;
}

size_t DisplayWidth(std::string_view printable) {
  size_t width = 0;
  while (!printable.empty()) {
    const Character first = FirstCharacter(printable);
    width += first.size == 1 ? 1 : utf8proc_charwidth(static_cast<int32_t>(first.code));
    printable.remove_prefix(first.size);
  }
  return width;
}

}  // namespace tfdig
