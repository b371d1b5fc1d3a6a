#include "tfdig/io/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/base64.h"

namespace tfdig {
namespace {

template <typename Number>
std::string_view AppendDigits(std::string& out, Number number) {
  std::array<char, 32> digits;
  const size_t size =
      std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr - digits.data();
  out.append(digits.data(), size);
  return std::string_view(out).substr(out.size() - size);
}

template <typename Real>
void AppendReal(std::string& out, Real number) {
  if (std::isnan(number)) {
    out += "\"NaN\"";
  } else if (std::isinf(number)) {
    out += number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  } else if (AppendDigits(out, number).find_first_of(".e") == std::string_view::npos) {
    out += ".0";
  }
}

// Appends the character that starts `text`, which is not plain ASCII, and returns its length.
size_t AppendSpecial(std::string& out, std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = Utf8SequenceLength(text);
  const size_t named = std::string_view("\"\\\n\r\t").find(text[0]);
  if (named != std::string_view::npos) {
    out.append({'\\', "\"\\nrt"[named]});
  } else if (length == 0) {
    out += fmt::format("\\\\x{:02x}", lead);
  } else if (length == 1 || (lead == 0xc2 && static_cast<uint8_t>(text[1]) < 0xa0)) {
    out += fmt::format("\\u{:04x}", static_cast<uint8_t>(text[length - 1]));
  } else {
    out += text.substr(0, length);
  }
  return std::max<size_t>(length, 1);
}

struct JsonWriter {
  std::string& out;

  void operator()(std::monostate /*null*/) const { out += "null"; }
  void operator()(bool truth) const { out += truth ? "true" : "false"; }
  void operator()(const std::string& text) const { AppendJsonString(out, text); }
  void operator()(const Value::Array& items) const {
    out += '[';
    for (const Value& item : items) {
      if (&item != items.data()) out += ", ";
      AppendJson(out, item);
    }
    out += ']';
  }
  void operator()(const Value::Members& members) const {
    out += '{';
    for (const Value::Member& member : members) {
      if (&member != members.data()) out += ", ";
      AppendJsonString(out, member.first);
      out += ": ";
      AppendJson(out, member.second);
    }
    out += '}';
  }
  void operator()(const auto& number) const { AppendJsonNumber(out, number); }
};

}  // namespace

void AppendJsonString(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  out += '"';
  while (!text.empty()) {
    const size_t plain = std::find_if_not(text.begin(), text.end(), is_plain) - text.begin();
    out.append(text.data(), plain);
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(AppendSpecial(out, text));
  }
  out += '"';
}

void AppendJsonBytes(std::string& out, std::string_view bytes) {
  // The same string to any reader of JSON, but no longer the word that stands for a number.
  if (bytes == "NaN" || bytes == "Infinity" || bytes == "-Infinity") {
    out += fmt::format("\"\\u{:04x}{}\"", int{bytes[0]}, bytes.substr(1));
    return;
  }
  if (IsUtf8(bytes)) return AppendJsonString(out, bytes);
  out += R"({"base64": ")";
  AppendBase64(out, bytes);
  out += "\"}";
}

void AppendJsonNumber(std::string& out, double number) { AppendReal(out, number); }
void AppendJsonNumber(std::string& out, float number) {
  // From here on, a float's shortest digits would stand for another whole number.
  constexpr float kFirstWithGaps = 1 << 24;
  std::abs(number) < kFirstWithGaps ? AppendReal(out, number) : AppendReal<double>(out, number);
}
void AppendJsonNumber(std::string& out, int64_t number) { AppendDigits(out, number); }
void AppendJsonNumber(std::string& out, uint64_t number) { AppendDigits(out, number); }

void AppendJson(std::string& out, const Value& value) {
  std::visit(JsonWriter{out}, value.variant());
}

std::string ToJson(const Value& value) {
  std::string text;
  AppendJson(text, value);
  return text;
}

}  // namespace tfdig
