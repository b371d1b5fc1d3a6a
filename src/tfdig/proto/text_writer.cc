#include "tfdig/proto/text_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/proto/fields.h"

namespace tfdig {
namespace {

template <typename T>
void AppendDecimal(std::string& out, T number) {
  char digits[24];
  out.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

// As %g with the digits that the type always keeps, or with all if those do not read back.
template <typename T>
void AppendReal(std::string& out, T number) {
  if (std::isnan(number)) {
    out += "nan";
    return;
  }
  char digits[32];
  const auto print = [&](int precision) {
    return std::to_chars(digits, std::end(digits), number, std::chars_format::general, precision);
  };
  char* end = print(std::numeric_limits<T>::digits10).ptr;
  T back = 0;
  std::from_chars(digits, end, back);
  if (back != number) end = print(std::numeric_limits<T>::max_digits10).ptr;
  out.append(digits, end);
}

struct ByteSpelling {
  char text[4];
  uint8_t size;
};

constexpr ByteSpelling SpellByte(int byte) {
  const auto c = static_cast<char>(byte);
  if (c == '\n') return {{'\\', 'n'}, 2};
  if (c == '\r') return {{'\\', 'r'}, 2};
  if (c == '\t') return {{'\\', 't'}, 2};
  if (c == '"' || c == '\'' || c == '\\') return {{'\\', c}, 2};
  if (byte >= 0x20 && byte < 0x7f) return {{c}, 1};
  const auto octal = [byte](int shift) { return static_cast<char>('0' + ((byte >> shift) & 7)); };
  return {{'\\', octal(6), octal(3), octal(0)}, 4};
}

constexpr auto kByteSpellings = [] {
  std::array<ByteSpelling, 256> table{};
  for (int byte = 0; byte < 256; ++byte) table[byte] = SpellByte(byte);
  return table;
}();

void AppendEscapedBytes(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  out.resize(start + 4 * bytes.size());
  char* at = out.data() + start;
  for (const char byte : bytes) {
    const ByteSpelling& spelling = kByteSpellings[static_cast<uint8_t>(byte)];
    std::memcpy(at, spelling.text, 4);
    at += spelling.size;
  }
  out.resize(at - out.data());
}

void AppendEscapedString(std::string& out, std::string_view text) {
  while (true) {
    const auto wide = std::ranges::find_if(text, [](char c) { return (c & 0x80) != 0; });
    AppendEscapedBytes(out, {text.begin(), wide});
    text = {wide, text.end()};
    if (text.empty()) return;
    const Character first = FirstCharacter(text);
    const std::string_view character = text.substr(0, first.size);
    if (!first.is_valid || MovesText(first.code)) {
      AppendEscapedBytes(out, character);
    } else {
      out += character;
    }
    text.remove_prefix(character.size());
  }
}

// Python lists string keys by falling bytes, yet a key before those that it is a prefix of.
bool ComesFirstInPython(const Message* entry, const Message* other) {
  const std::string& a = KeyOf(*entry).String();
  const std::string& b = KeyOf(*other).String();
  const int order = std::memcmp(a.data(), b.data(), std::min(a.size(), b.size()));
  return order != 0 ? order > 0 : a.size() < b.size();
}

class TextWriter {
 public:
  explicit TextWriter(Sink& out) : out_(out) {}

  void Write(const Message& message) {
    Fields(message);
    out_.Write(text_);
  }

 private:
  static constexpr size_t kPiece = 64 * kKiB;

  void Fields(const Message& message) {
    for (const FieldDescriptor* field : FieldsOf(message)) {
      if (field->is_map()) {
        Map(message, *field);
        continue;
      }
      for (auto [i, end] = IndexesOf(message, *field); i < end; ++i) Field({message, *field, i});
    }
  }

  void Map(const Message& message, const FieldDescriptor& map) {
    std::vector<const Message*> entries = SortedEntries(message, map);
    const FieldDescriptor::CppType key_type = map.message_type()->map_key()->cpp_type();
    if (key_type == FieldDescriptor::CPPTYPE_STRING) {
      std::ranges::sort(entries, ComesFirstInPython);
    } else if (key_type == FieldDescriptor::CPPTYPE_INT64) {
      // Python orders these as unsigned.
      std::stable_partition(entries.begin(), entries.end(),
                            [](const Message* entry) { return KeyOf(*entry).Signed() >= 0; });
    }
    for (const Message* entry : entries) {
      Open(map);
      Field(KeyOf(*entry));
      Field(ValueOf(*entry));
      Close();
    }
  }

  void Field(const FieldValue& value) {
    const FieldDescriptor::Type type = value.field.type();
    if (type == FieldDescriptor::TYPE_MESSAGE) {
      Open(value.field);
      Fields(value.Child());
      Close();
    } else {
      text_.append(indent_, ' ').append(value.field.name()).append(": ");
      if (type == FieldDescriptor::TYPE_BYTES) {
        BytesInPieces(value.String());
      } else {
        AppendScalarText(text_, value);
      }
      text_ += '\n';
    }
    HandOn();
  }

  void BytesInPieces(std::string_view bytes) {
    text_ += '"';
    for (size_t at = 0; at < bytes.size(); at += kPiece) {
      AppendEscapedBytes(text_, bytes.substr(at, kPiece));
      HandOn();
    }
    text_ += '"';
  }

  void Open(const FieldDescriptor& field) {
    text_.append(indent_, ' ').append(field.name()).append(" {\n");
    indent_ += 2;
  }

  void Close() {
    indent_ -= 2;
    text_.append(indent_, ' ').append("}\n");
  }

  void HandOn() {
    if (text_.size() < kPiece) return;
    out_.Write(text_);
    text_.clear();
  }

  Sink& out_;
  std::string text_;
  size_t indent_ = 0;
};

}  // namespace

void AppendScalarText(std::string& out, const FieldValue& value) {
  switch (value.field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_ENUM:
      if (const auto* known = value.field.enum_type()->FindValueByNumber(value.Signed())) {
        out += known->name();
        return;
      }
      [[fallthrough]];
    case FieldDescriptor::CPPTYPE_INT32:
    case FieldDescriptor::CPPTYPE_INT64:
      return AppendDecimal(out, value.Signed());
    case FieldDescriptor::CPPTYPE_UINT32:
    case FieldDescriptor::CPPTYPE_UINT64:
      return AppendDecimal(out, value.Unsigned());
    case FieldDescriptor::CPPTYPE_BOOL:
      out += value.Unsigned() != 0 ? "true" : "false";
      return;
    case FieldDescriptor::CPPTYPE_FLOAT:
      return AppendReal(out, value.Float());
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return AppendReal(out, value.Double());
    default:
      out += '"';
      if (value.field.type() == FieldDescriptor::TYPE_BYTES) {
        AppendEscapedBytes(out, value.String());
      } else {
        AppendEscapedString(out, value.String());
      }
      out += '"';
  }
}

void WriteText(const Message& message, Sink& out) { TextWriter(out).Write(message); }

}  // namespace tfdig
