// Protobuf's wire format, read in place, which is several times faster than building messages.
//
// The Take functions read only the forms that ordinary encoders write, and leave the rest to the
// generated classes. Fields reads any form.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/base/bytes.h"
#include "tfdig/base/errors.h"

namespace tfdig {

constexpr char VarintTag(int field) { return static_cast<char>(field << 3); }
constexpr char BytesTag(int field) { return static_cast<char>(field << 3 | 2); }

// Removes a length-delimited field of that one-byte tag from the front of `in`.
[[gnu::always_inline]] inline bool TakeField(std::string_view& in, char tag,
                                             std::string_view& value) {
  if (in.size() < 2 || in[0] != tag) return false;
  uint64_t size = static_cast<uint8_t>(in[1]);
  size_t header = 2;
  if (size >= 0x80) [[unlikely]] {
    constexpr size_t kLongestSize = 5;
    std::string_view digits = in.substr(1, kLongestSize);
    if (!TakeVarint(digits, size)) return false;
    header = digits.data() - in.data();
  }
  if (size > in.size() - header) return false;
  value = {in.data() + header, size};
  in.remove_prefix(header + size);
  return true;
}

// The same for a varint field, which is 0 if it is absent.
inline bool TakeNumberField(std::string_view& in, char tag, uint64_t& value) {
  value = 0;
  if (in.empty() || in[0] != tag) return true;
  in.remove_prefix(1);
  return TakeVarint(in, value);
}

constexpr size_t VarintSize(uint64_t value) { return (std::bit_width(value | 1) + 6) / 7; }
// Of a length-delimited field, with its tag and length.
constexpr size_t FieldSize(size_t size) { return 1 + VarintSize(size) + size; }

inline void AppendFieldHeader(std::string& out, char tag, size_t size) {
  out += tag;
  AppendVarint(out, size);
}

inline void AppendField(std::string& out, char tag, std::string_view value) {
  AppendFieldHeader(out, tag, value.size());
  out += value;
}

// Cases for Fields::key(). As in protobuf, a field of the wrong wire type is an unknown one.
constexpr uint32_t NumberField(uint32_t number) { return number << 3; }
constexpr uint32_t DoubleField(uint32_t number) { return number << 3 | 1; }
constexpr uint32_t BytesField(uint32_t number) { return number << 3 | 2; }

// The fields of one message. Next skips a value that was not read.
class Fields {
 public:
  explicit Fields(std::string_view message) : reader_(message.data(), message.size()) {}

  [[gnu::always_inline]] bool Next() {
    try {
      if (unread_) Skip();
      return unread_ = reader_.next();
    } catch (const protozero::exception&) {
      ThrowMalformed();
    }
  }
  bool Next(uint32_t wanted) {
    while (Next()) {
      if (key() == wanted) return true;
    }
    return false;
  }
  uint32_t key() const { return reader_.tag_and_type(); }

  int64_t Number() {
    return Read([&] { return reader_.get_int64(); });
  }
  double Double() {
    return Read([&] { return reader_.get_double(); });
  }
  std::string_view Text() {
    const protozero::data_view view = Read([&] { return reader_.get_view(); });
    return {view.data(), view.size()};
  }
  // How many bytes follow the current field, whose value this skips if it is unread.
  size_t Remaining() {
    if (unread_) Read([&] { reader_.skip(); });
    return reader_.length();
  }

 private:
  // Apart, so that Next is small enough to be inlined.
  [[gnu::noinline]] void Skip() { reader_.skip(); }

  template <typename Get>
  auto Read(const Get& get) -> decltype(get()) {
    unread_ = false;
    try {
      return get();
    } catch (const protozero::exception&) {
      ThrowMalformed();
    }
  }
  [[noreturn]] static void ThrowMalformed() {
    throw Damaged({.cause = "a field is malformed, or runs past the end of its message"});
  }

  protozero::pbf_reader reader_;
  bool unread_ = false;
};

// The last value of a field, which is the one that counts.
inline std::string_view TextOf(std::string_view message, uint32_t number) {
  std::string_view text;
  for (Fields field(message); field.Next(BytesField(number));) text = field.Text();
  return text;
}

inline int64_t NumberOf(std::string_view message, uint32_t number) {
  int64_t value = 0;
  for (Fields field(message); field.Next(NumberField(number));) value = field.Number();
  return value;
}

// The start of a message that claims `size` bytes, for recognising a file that may be cut.
struct Prefix {
  std::string_view bytes;
  uint64_t size = UINT64_MAX;

  bool NextIs(uint32_t key) const { return !bytes.empty() && bytes[0] == static_cast<char>(key); }

  std::optional<uint64_t> TakeNumber() {
    const size_t before = bytes.size();
    uint64_t number = 0;
    if (!TakeVarint(bytes, number)) return {};
    size -= before - bytes.size();
    return number;
  }

  std::optional<Prefix> TakeDelimited() {
    const auto length = TakeNumber();
    if (!length || *length > size) return {};
    const Prefix inner{bytes.substr(0, *length), *length};
    bytes.remove_prefix(inner.bytes.size());
    size -= *length;
    return inner;
  }

  std::optional<Prefix> TakeField(uint32_t number) {
    if (!NextIs(BytesField(number))) return {};
    TakeNumber();
    return TakeDelimited();
  }
};

}  // namespace tfdig
