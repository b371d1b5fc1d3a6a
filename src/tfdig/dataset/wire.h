// The little of protobuf's wire format that the fast paths need. They read only the forms that
// ordinary encoders write, and leave the rest to the generated classes.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "tfdig/base/bytes.h"

namespace tfdig::dataset {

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

}  // namespace tfdig::dataset
