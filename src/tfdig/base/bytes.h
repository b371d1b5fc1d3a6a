// Shared, immutable bytes, and fixed-width numbers within them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "tfdig/files.h"

namespace tfdig {

static_assert(std::endian::native == std::endian::little, "tfdig needs a little-endian machine");

// Uninitialized memory to fill and then hand on. Large blocks are recycled, which spares the page
// faults of fresh memory.
class Buffer {
 public:
  explicit Buffer(size_t size);

  char* data() const { return memory_.get(); }
  size_t size() const { return size_; }
  Bytes First(size_t n) const { return {{memory_.get(), n}, memory_}; }
  Bytes All() const { return First(size_); }

 private:
  std::shared_ptr<char> memory_;
  size_t size_;
};

// Little-endian, at any alignment.
template <typename T>
T Load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <typename T>
void Store(char* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

template <typename T>
void AppendFixed(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Reverses the bytes of each word of `width` bytes.
void SwapBytes(char* data, size_t size, size_t width);

void AppendVarint(std::string& out, uint64_t value);

// Removes a varint from the front of `in`. False, with `in` unchanged, if it is cut or too long.
inline bool TakeVarint(std::string_view& in, uint64_t& value) {
  value = 0;
  for (size_t i = 0; i < in.size() && i < 10; ++i) {
    const auto byte = static_cast<uint8_t>(in[i]);
    value |= static_cast<uint64_t>(byte & 0x7f) << (7 * i);
    if (byte < 0x80) {
      in.remove_prefix(i + 1);
      return true;
    }
  }
  return false;
}

}  // namespace tfdig
