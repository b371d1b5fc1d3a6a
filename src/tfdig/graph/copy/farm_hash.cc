#include "tfdig/graph/copy/farm_hash.h"

#include <bit>
#include <utility>

#include "tfdig/base/bytes.h"

namespace tfdig::graph {
namespace {

using std::rotr;

constexpr uint64_t kPrime0 = 0xc3a5c85c97cb3127;
constexpr uint64_t kPrime1 = 0xb492b66fbe98f273;
constexpr uint64_t kPrime2 = 0x9ae16a3b2f90404f;

uint64_t Word(const char* at) { return Load<uint64_t>(at); }
uint64_t ShiftMix(uint64_t x) { return x ^ (x >> 47); }

uint64_t MixTwo(uint64_t u, uint64_t v, uint64_t factor) {
  return ShiftMix((v ^ ShiftMix((u ^ v) * factor)) * factor) * factor;
}

uint64_t HashUpTo16(const char* s, uint64_t n) {
  const uint64_t factor = kPrime2 + 2 * n;
  if (n >= 8) {
    const uint64_t a = Word(s) + kPrime2;
    const uint64_t b = Word(s + n - 8);
    return MixTwo(rotr(b, 37) * factor + a, (rotr(a, 25) + b) * factor, factor);
  }
  if (n >= 4)
    return MixTwo(n + (uint64_t{Load<uint32_t>(s)} << 3), Load<uint32_t>(s + n - 4), factor);
  if (n == 0) return kPrime2;
  const auto byte = [s](uint64_t at) -> uint64_t { return static_cast<uint8_t>(s[at]); };
  return ShiftMix((byte(0) + (byte(n / 2) << 8)) * kPrime2 ^ (n + (byte(n - 1) << 2)) * kPrime0) *
         kPrime2;
}

uint64_t HashUpTo64(const char* s, uint64_t n) {
  const uint64_t factor = kPrime2 + 2 * n;
  const uint64_t a = Word(s) * (n <= 32 ? kPrime1 : kPrime2);
  const uint64_t b = Word(s + 8);
  const uint64_t c = Word(s + n - 8) * factor;
  const uint64_t y = rotr(a + b, 43) + rotr(c, 30) + Word(s + n - 16) * kPrime2;
  const uint64_t z = MixTwo(y, a + rotr(b + kPrime2, 18) + c, factor);
  if (n <= 32) return z;
  const uint64_t e = Word(s + 16) * factor;
  const uint64_t f = Word(s + 24);
  const uint64_t g = (y + Word(s + n - 32)) * factor;
  const uint64_t h = (z + Word(s + n - 24)) * factor;
  return MixTwo(rotr(e + f, 43) + rotr(g, 30) + h, e + rotr(f + a, 18) + g, factor);
}

using WordPair = std::pair<uint64_t, uint64_t>;

WordPair Mix32Bytes(const char* s, uint64_t a, uint64_t b) {
  const uint64_t start = a + Word(s);
  const uint64_t sum = start + Word(s + 8) + Word(s + 16);
  return {sum + Word(s + 24), rotr(b + start + Word(s + 24), 21) + rotr(sum, 44) + start};
}

}  // namespace

uint64_t Fingerprint64(std::string_view bytes) {
  const char* s = bytes.data();
  const uint64_t n = bytes.size();
  if (n <= 16) return HashUpTo16(s, n);
  if (n <= 64) return HashUpTo64(s, n);
  constexpr uint64_t kSeed = 81;
  uint64_t x = kSeed * kPrime2 + Word(s);
  uint64_t y = kSeed * kPrime1 + 113;
  uint64_t z = ShiftMix(y * kPrime2 + 113) * kPrime2;
  WordPair v;
  WordPair w;
  const auto mix_block = [&](const char* block, uint64_t factor, uint64_t weight) {
    x = (rotr(x + y + v.first + Word(block + 8), 37) * factor) ^ (w.second * weight);
    y = rotr(y + v.second + Word(block + 48), 42) * factor + v.first * weight + Word(block + 40);
    z = rotr(z + w.first, 33) * factor;
    v = Mix32Bytes(block, v.second * factor, x + w.first);
    w = Mix32Bytes(block + 32, z + w.second, y + Word(block + 16));
    std::swap(z, x);
  };
  for (uint64_t block = 0; block < (n - 1) / 64; ++block) mix_block(s + 64 * block, kPrime1, 1);
  const uint64_t factor = kPrime1 + ((z & 0xff) << 1);
  w.first += (n - 1) & 63;
  v.first += w.first;
  w.first += v.first;
  mix_block(s + n - 64, factor, 9);
  return MixTwo(MixTwo(v.first, w.first, factor) + ShiftMix(y) * kPrime0 + z,
                MixTwo(v.second, w.second, factor) + x, factor);
}

uint64_t CombineFingerprints(uint64_t first, uint64_t second) {
  constexpr uint64_t kFactor = 0xc6a4a7935bd1e995;
  const uint64_t mixed = (first ^ kFactor ^ (ShiftMix(second * kFactor) * kFactor)) * kFactor;
  return ShiftMix(ShiftMix(mixed) * kFactor);
}

}  // namespace tfdig::graph
