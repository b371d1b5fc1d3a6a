#include "tfdig/memory/log/clues.h"

#include <array>
#include <bit>
#include <cstdint>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace tfdig::memory {
namespace {

// The search looks for the first letters of `text`, so they should be rare, and shared with other
// clues. `before` keeps a program's own talk of sizes and allocations from being parsed.
struct Clue {
  std::string_view before;
  std::string_view text;
};
constexpr std::array kClues = {
    Clue{"", "llocator.c"},
    Clue{"", "llocator ("},
    Clue{"BFCA", "llocator"},
    Clue{"to a", "llocate "},
    Clue{"not a", "llocate pinned"},
    Clue{"when a", "llocating"},
    Clue{"", "llocating tensor"},
    Clue{"", "llocated for chunks"},
    Clue{"", "llocated_bytes_"},
    Clue{"", "llocation_bytes_"},
    Clue{"una", "llocated bytes"},
    Clue{", a", "llocator: "},
    Clue{"] A", "llocation of "},
    Clue{"total a", "llocation:"},
    Clue{"Chunks o", "f size "},
    Clue{"region o", "f size "},
    Clue{"ut o", "f memory"},
    Clue{"bottom o", "f memory"},
    Clue{"ResourceE", "xhausted"},
    Clue{"esource e", "xhausted"},
    Clue{"_E", "XHAUSTED"},
    Clue{"CUDNN", "_STATUS_"},
    Clue{"CUBLAS", "_STATUS_"},
    Clue{"", "Dst tensor is"},
    Clue{"cumulati", "ve_size;"},
    Clue{"b", "y remat"},
    Clue{" M", "B memory:"},
    Clue{" M", "B memory)"},
    Clue{"OUT_O", "F_MEMORY"},
    Clue{"Memo", "ryError"},
    Clue{"ba", "d_alloc"},
    Clue{"OO", "MKilled"},
    Clue{"oo", "m-kill"},
    Clue{"% of syste", "m memory"},
    Clue{"of free syste", "m memory"},
    Clue{"Out O", "f Memory"},
    Clue{"the ba", "se limit"},
};

constexpr size_t kAnchor = 6;

// For each character, a bit for each clue whose anchor has it at `place`.
constexpr std::array<uint64_t, 256> CluesByLetter(size_t place) {
  std::array<uint64_t, 256> clues{};
  for (size_t i = 0; i < kClues.size(); ++i) {
    clues[static_cast<uint8_t>(kClues[i].text[place])] |= uint64_t{1} << i;
  }
  return clues;
}
constexpr std::array kCluesByLetter = {CluesByLetter(0), CluesByLetter(kAnchor - 1)};

bool IsClueAt(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.size() < kAnchor) return false;
  const std::string_view before = text.substr(0, at);
  // In a chunk's line, an address or a handle comes before the size.
  const bool follows_number = at >= 3 && text[at - 3] >= '0' && text[at - 3] <= '9';
  if (follows_number && rest.starts_with("f size ")) return true;
  uint64_t clues = kCluesByLetter[0][static_cast<uint8_t>(rest[0])] &
                   kCluesByLetter[1][static_cast<uint8_t>(rest[kAnchor - 1])];
  for (; clues != 0; clues &= clues - 1) {
    const Clue& clue = kClues[std::countr_zero(clues)];
    if (rest.starts_with(clue.text) && before.ends_with(clue.before)) return true;
  }
  return false;
}

// For each place in an anchor and the low four bits of a letter, a bit for each of eight groups of
// anchors that has such a letter there. So the search costs the same for any number of clues.
using Sieve = std::array<std::array<uint8_t, 16>, kAnchor>;

constexpr bool SiftAlike(std::string_view a, std::string_view b) {
  for (size_t place = 0; place < kAnchor; ++place) {
    if (a[place] % 16 != b[place] % 16) return false;
  }
  return true;
}

constexpr Sieve MakeSieve() {
  Sieve sieve{};
  size_t anchors = 0;
  for (size_t i = 0; i < kClues.size(); ++i) {
    bool is_new = true;
    for (size_t k = 0; k < i; ++k) is_new &= !SiftAlike(kClues[k].text, kClues[i].text);
    if (!is_new) continue;
    for (size_t place = 0; place < kAnchor; ++place) {
      sieve[place][kClues[i].text[place] % 16] |= 1 << anchors % 8;
    }
    ++anchors;
  }
  return sieve;
}
constexpr Sieve kSieve = MakeSieve();

// The same for a whole letter, with one byte for each place.
constexpr auto kSieveByLetter = [] {
  std::array<uint64_t, 256> rows{};
  for (size_t letter = 0; letter < 128; ++letter) {
    for (size_t place = 0; place < kAnchor; ++place) {
      rows[letter] |= uint64_t{kSieve[place][letter % 16]} << (8 * place);
    }
  }
  return rows;
}();

// Each of these gives the first place that passes the sieve, or else the last place.
size_t SiftBytes(std::string_view text, size_t from) {
  uint64_t groups = 0;  // byte n has those that the last n + 1 letters begin
  for (size_t at = from; at < text.size(); ++at) {
    groups = (groups << 8 | 0xff) & kSieveByLetter[static_cast<uint8_t>(text[at])];
    if (groups >> (8 * (kAnchor - 1)) != 0) return at + 1 - kAnchor;
  }
  return text.size() - 1;
}

#if defined(__x86_64__)
__attribute__((target("avx2"))) size_t SiftVectors(std::string_view text, size_t from) {
  constexpr size_t kWidth = sizeof(__m256i);
  for (; text.size() - from > kWidth + kAnchor; from += kWidth) {
    __m256i groups = _mm256_set1_epi8(-1);
#pragma GCC unroll 6
    for (size_t place = 0; place < kAnchor; ++place) {
      const auto* table = reinterpret_cast<const __m128i*>(kSieve[place].data());
      const auto* letters = reinterpret_cast<const __m256i*>(text.data() + from + place);
      groups &= _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128(table)),
                                    _mm256_loadu_si256(letters));
    }
    const uint32_t misses = _mm256_movemask_epi8(_mm256_cmpeq_epi8(groups, _mm256_setzero_si256()));
    if (misses != UINT32_MAX) return from + std::countr_one(misses);
  }
  return SiftBytes(text, from);
}
#endif

size_t SkipToCandidate(std::string_view text, size_t from) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return SiftVectors(text, from);
#endif
  return SiftBytes(text, from);
}

}  // namespace

size_t FindClue(std::string_view text, size_t from) {
  for (; from < text.size(); ++from) {
    from = SkipToCandidate(text, from);
    if (IsClueAt(text, from)) return from;
  }
  return std::string_view::npos;
}

}  // namespace tfdig::memory
