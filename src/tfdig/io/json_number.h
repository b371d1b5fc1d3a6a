// Reading the numbers of a long JSON list, several digits at a step.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

#include "tfdig/base/bytes.h"

namespace tfdig {

// A cursor in text that has a ']' somewhere ahead, at which every loop stops.
class NumberScanner {
 public:
  enum class Found { kOther, kInteger, kReal };

  NumberScanner(const char* at, const char* end) : at_(at), end_(end) {}

  const char* at() const { return at_; }
  bool Take(char wanted) {
    const bool is_there = *at_ == wanted;
    if (is_there) ++at_;
    return is_there;
  }
  void SkipSpace() {
    Take(' ');
    while (*at_ <= ' ' && (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t')) ++at_;
  }

  // kOther for what is no number or a rare one, after which the cursor is of no use.
  [[gnu::always_inline]] Found TakeNumber(int64_t& integer, double& real) {
    const char* const start = at_;
    const bool is_negative = *at_ == '-';
    at_ += is_negative ? 1 : 0;
    const bool has_zero_first = *at_ == '0';
    uint64_t digits = 0;
    const size_t whole = TakeDigits(digits);
    if (whole == 0 || (has_zero_first && whole > 1)) return Found::kOther;
    if (*at_ != '.' && (*at_ | 0x20) != 'e') {
      integer = static_cast<int64_t>(is_negative ? -digits : digits);
      return whole <= kMostDigits ? Found::kInteger : Found::kOther;
    }
    size_t fraction = 0;
    if (Take('.') && (fraction = TakeDigits(digits)) == 0) return Found::kOther;
    if ((*at_ | 0x20) != 'e' && whole + fraction <= kMostDigits && digits >> 53 == 0) {
      // Both are exact as doubles, so the quotient is rounded once.
      real = static_cast<double>(static_cast<int64_t>(digits)) /
             static_cast<double>(kPowersOfTen[fraction]);
      real = is_negative ? -real : real;
      return Found::kReal;
    }
    const auto [after, error] = std::from_chars(start, end_, real);
    at_ = after;
    return error == std::errc() ? Found::kReal : Found::kOther;
  }

 private:
  static constexpr size_t kMostDigits = 18;  // that always fit in int64
  static constexpr std::array<int64_t, kMostDigits + 1> kPowersOfTen = [] {
    std::array<int64_t, kMostDigits + 1> powers{1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();

  // Appends them to `value`, which may wrap around, and returns their count.
  [[gnu::always_inline]] size_t TakeDigits(uint64_t& value) {
    constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
    for (size_t total = 0;; total += 8) {
      uint64_t word = NextWord() ^ (kOnes * '0');
      const uint64_t others = ((word + kOnes * (0x80 - 10)) | word) & (kOnes * 0x80);
      const size_t count = std::countr_zero(others) / 8;
      if (count == 0) return total;
      word <<= 64 - 8 * count;
      word = (word * 10 + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
      word = (word * 100 + (word >> 16)) & 0x0000'ffff'0000'ffff;
      value = value * kPowersOfTen[count] + ((word * 10000 + (word >> 32)) & 0xffff'ffff);
      at_ += count;
      if (count < 8) return total + count;
    }
  }

  uint64_t NextWord() const {
    if (end_ - at_ >= 8) return Load<uint64_t>(at_);
    uint64_t word = 0;
    for (const char* byte = end_; byte != at_;) word = word << 8 | static_cast<uint8_t>(*--byte);
    return word;
  }

  const char* at_;
  const char* end_;
};

}  // namespace tfdig
