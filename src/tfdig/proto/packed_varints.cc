#include "tfdig/proto/packed_varints.h"

#include <algorithm>
#include <array>
#include <bit>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "tfdig/base/bytes.h"

namespace tfdig {
namespace {

constexpr size_t kVarintBlock = 64;
constexpr uint64_t kTopBits = 0x8080'8080'8080'8080;

// A bit for each byte of a block, which is set if the varint goes on after that byte.
[[gnu::always_inline]] inline uint64_t GoesOn(const char* block) {
  uint64_t bits = 0;
#if defined(__x86_64__)
#pragma GCC unroll 4
  for (size_t at = 0; at < kVarintBlock; at += sizeof(__m128i)) {
    bits |= static_cast<uint64_t>(_mm_movemask_epi8(Load<__m128i>(block + at))) << at;
  }
#else
  for (size_t at = 0; at < kVarintBlock; at += sizeof(uint64_t)) {
    bits |= ((Load<uint64_t>(block + at) & kTopBits) * 0x0002'0408'1020'4081 >> 56) << at;
  }
#endif
  return bits;
}

// Calls `take(block, ends)` for blocks that start with a varint and may be read a word past their
// end. `ends` has a bit for each last byte. False where a varint has no end.
template <typename Take>
[[gnu::always_inline]] inline bool ForEachVarintBlock(std::string_view packed, const Take& take) {
  constexpr size_t kReach = kVarintBlock + sizeof(uint64_t);
  std::array<char, 2 * kReach> padded;
  const auto take_while = [&](size_t least) __attribute__((always_inline)) {
    while (packed.size() >= least) {
      uint64_t ends = ~GoesOn(packed.data());
      if (packed.size() < kVarintBlock) ends &= (uint64_t{1} << packed.size()) - 1;
      if (ends == 0) return false;
      take(packed.data(), ends);
      packed.remove_prefix(std::bit_width(ends));
    }
    return true;
  };
  if (!take_while(kReach)) return false;
  padded.fill(0);
  packed = {padded.data(), packed.copy(padded.data(), packed.size())};
  return take_while(1);
}

// `join` gives the value of a word that starts with a varint of so many bytes, eight at most.
template <typename Join>
[[gnu::always_inline]] inline char* UnpackBy(std::string_view packed, char* out, const Join& join) {
  ForEachVarintBlock(
      packed, [&](const char* block, uint64_t ends) __attribute__((always_inline)) {
        for (unsigned start = 0; ends != 0; ends &= ends - 1, out += sizeof(uint64_t)) {
          const unsigned end = std::countr_zero(ends) + 1;
          const auto word = Load<uint64_t>(block + start);
          const unsigned size = end - start;
          if (size <= sizeof word) [[likely]] {
            Store(out, join(word, size));
          } else {
            const auto last = Load<uint16_t>(block + start + sizeof word);
            const uint64_t top = (last & 0x7fU) | (size > 9 ? last >> 1 & 0x80U : 0);
            Store(out, join(word, sizeof word) | top << 56);
          }
          start = end;
        }
      });
  return out;
}

#if defined(__x86_64__)
[[gnu::target("bmi,bmi2")]] char* UnpackWithPext(std::string_view packed, char* out) {
  return UnpackBy(packed, out, [](uint64_t word, unsigned size) {
    // In assembly, since the intrinsic cannot pass through templates that serve any processor.
    uint64_t value = 0;
    asm("pext %2, %1, %0" : "=r"(value) : "r"(word), "r"(~kTopBits >> (64 - 8 * size)));
    return value;
  });
}

// Before Zen 3, AMD's processors have the instruction but take hundreds of cycles for it.
bool HasFastPext() {
  return __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
         !__builtin_cpu_is("amdfam17h");
}
#endif

}  // namespace

bool CountPackedVarints(std::string_view packed, uint32_t& count) {
  count = 0;
  uint64_t too_long = 0;
  const bool all_end = ForEachVarintBlock(packed, [&](const char* /*block*/, uint64_t ends) {
    count += std::popcount(ends);
    // Ten bytes in a row that go on, before the last end.
    uint64_t run = ~ends & (std::bit_floor(ends) - 1);
    for (const int shift : {1, 2, 4, 2}) run &= run >> shift;
    too_long |= run;
  });
  return all_end && too_long == 0;
}

char* UnpackVarintsPortably(std::string_view packed, char* out) {
  return UnpackBy(packed, out, [](uint64_t word, unsigned size) {
    word &= ~kTopBits >> (64 - 8 * size);
    word = (word & 0x007f'007f'007f'007f) | (word & 0x7f00'7f00'7f00'7f00) >> 1;
    word = (word & 0x0000'3fff'0000'3fff) | (word & 0x3fff'0000'3fff'0000) >> 2;
    return (word & 0x0fff'ffff) | (word & 0x0fff'ffff'0000'0000) >> 4;
  });
}

char* UnpackVarints(std::string_view packed, char* out) {
#if defined(__x86_64__)
  static const bool has_fast_pext = HasFastPext();
  if (has_fast_pext) return UnpackWithPext(packed, out);
#endif
  return UnpackVarintsPortably(packed, out);
}

}  // namespace tfdig
