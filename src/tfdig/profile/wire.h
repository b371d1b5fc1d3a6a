// Scanning binary messages in place, which is several times faster than building them.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <cstdint>
#include <string_view>

#include "tfdig/base/errors.h"

namespace tfdig::profile {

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

}  // namespace tfdig::profile
