// The bytes of a feature's entry that come before its values.
//
// From one record to the next they mostly differ only in their four lengths, which all follow from
// the first. So one comparison can stand for parsing them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tfdig/base/bytes.h"

namespace tfdig::dataset {

class Opening {
 public:
  // How many bytes must be readable where an entry starts.
  static constexpr size_t kReach = 32;

  bool is_known() const { return length_ != 0; }

  // From an entry that has been parsed, with its tag, and whose values start `length` bytes in.
  // False, with no change, if that is out of reach.
  bool Learn(std::string_view entry, size_t length, size_t name_size) {
    if (length > kReach) return false;
    constexpr size_t kTagsAndLengths = 10;
    is_elastic_ = length == name_size + kTagsAndLengths ? 0xff : 0;
    const auto first_length = static_cast<uint8_t>(entry[1] & is_elastic_);
    std::array<char, kReach> bytes{};
    std::array<char, kReach> mask{};
    std::array<char, kReach> lengths{};
    if (is_elastic_ != 0) {
      for (const size_t at : {size_t{1}, length - 5, length - 3, length - 1}) lengths[at] = '\xff';
    }
    for (size_t i = 0; i < length; ++i) {
      mask[i] = '\xff';
      bytes[i] = static_cast<char>(entry[i] - (first_length & lengths[i]));
    }
    bytes_ = std::bit_cast<Halves>(bytes);
    mask_ = std::bit_cast<Halves>(mask);
    lengths_ = std::bit_cast<Halves>(lengths);
    size_ = static_cast<uint32_t>(entry.size() - first_length);
    length_ = static_cast<uint8_t>(length);
    return true;
  }

  // The size of the entry at `start` if it opens in this way, or else 0.
  [[gnu::always_inline]] size_t Measure(const char* start) const {
    const auto first_length = static_cast<uint8_t>(start[1] & is_elastic_);
    const auto difference = [&](size_t i) {
      const Half expected = bytes_[i] + (lengths_[i] & first_length);
      return (Load<Half>(start + i * sizeof(Half)) & mask_[i]) ^ expected;
    };
    const auto words = reinterpret_cast<Words>(difference(0) | difference(1));
    const size_t size = size_ + first_length;
    return (words[0] | words[1] | (first_length & 0x80)) == 0 && size >= length_ ? size : 0;
  }

 private:
  using Half = uint8_t __attribute__((vector_size(kReach / 2)));
  using Words = uint64_t __attribute__((vector_size(sizeof(Half))));
  using Halves = std::array<Half, 2>;

  Halves bytes_{};  // less the first length, where lengths_ is set
  Halves mask_{};
  Halves lengths_{};
  uint32_t size_ = 0;  // of the whole entry, less the first length
  uint8_t length_ = 0;
  uint8_t is_elastic_ = 0;  // a mask: every length takes one byte, and so may vary
};

}  // namespace tfdig::dataset
