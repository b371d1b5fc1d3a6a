#include "tfdig/rows/riegeli/highway_hash.h"

#include <algorithm>
#include <array>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "tfdig/base/bytes.h"

namespace tfdig::riegeli {
namespace {

constexpr size_t kPacketSize = 32;
using Lanes = std::array<uint64_t, 4>;

uint64_t LowHalf(uint64_t lane) { return lane & UINT32_MAX; }

// Where each byte of a pair of lanes comes from when they are shuffled.
constexpr std::array<uint8_t, 16> kSources = {3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7};
constexpr std::string_view kHashKey = "Riegeli/records\nRiegeli/records\n";
constexpr Lanes kFirstMul0 = {0xdbe6d5d5fe4cce2f, 0xa4093822299f31d0, 0x13198a2e03707344,
                              0x243f6a8885a308d3};
constexpr Lanes kFirstMul1 = {0x3bd39e10cb0ef593, 0xc0acf169b5f18a8c, 0xbe5466cf34e90c6c,
                              0x452821e638d01377};
constexpr int kFinalRounds = 4;

// Of 1 to 31 bytes.
[[gnu::always_inline]] inline Lanes TailPacket(std::string_view tail) {
  const size_t size = tail.size();
  std::array<char, kPacketSize> packet{};
  const std::string_view odd = tail.substr(size / 4 * 4);
  std::copy_n(tail.begin(), size - odd.size(), packet.begin());
  if (size >= 16) {
    std::ranges::copy(tail.substr(size - 4), packet.end() - 4);
  } else if (!odd.empty()) {
    packet[16] = odd.front();
    packet[17] = odd[odd.size() / 2];
    packet[18] = odd.back();
  }
  return std::bit_cast<Lanes>(packet);
}

// Adds the bytes of each pair of lanes, shuffled, to the same pair of `sums`.
void AddShuffled(const Lanes& lanes, Lanes& sums) {
  const auto bytes = std::bit_cast<std::array<char, kPacketSize>>(lanes);
  std::array<char, kPacketSize> shuffled;
  for (size_t i = 0; i < kPacketSize; ++i) shuffled[i] = bytes[i / 16 * 16 + kSources[i % 16]];
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += Load<uint64_t>(&shuffled[8 * i]);
}

class Hasher {
 public:
  Hasher() {
    const auto key = Load<Lanes>(kHashKey.data());
    for (size_t i = 0; i < key.size(); ++i) {
      v0_[i] = mul0_[i] ^ key[i];
      v1_[i] = mul1_[i] ^ std::rotl(key[i], 32);
    }
  }

  void Add(const Lanes& packet) {
    for (size_t i = 0; i < packet.size(); ++i) {
      v1_[i] += mul0_[i] + packet[i];
      mul0_[i] ^= LowHalf(v1_[i]) * (v0_[i] >> 32);
      v0_[i] += mul1_[i];
      mul1_[i] ^= LowHalf(v0_[i]) * (v1_[i] >> 32);
    }
    AddShuffled(v1_, v0_);
    AddShuffled(v0_, v1_);
  }

  // Of 1 to 31 bytes.
  void AddTail(std::string_view tail) {
    const uint64_t size = tail.size();
    const auto turn = [size](uint64_t half) -> uint64_t {
      return std::rotl(static_cast<uint32_t>(half), static_cast<int>(size));
    };
    for (uint64_t& lane : v0_) lane += size << 32 | size;
    for (uint64_t& lane : v1_) lane = turn(lane >> 32) << 32 | turn(lane);
    Add(TailPacket(tail));
  }

  uint64_t Finish() {
    for (int round = 0; round < kFinalRounds; ++round) {
      Add({std::rotl(v0_[2], 32), std::rotl(v0_[3], 32), std::rotl(v0_[0], 32),
           std::rotl(v0_[1], 32)});
    }
    return v0_[0] + v1_[0] + mul0_[0] + mul1_[0];
  }

 private:
  Lanes mul0_ = kFirstMul0;
  Lanes mul1_ = kFirstMul1;
  Lanes v0_{};
  Lanes v1_{};
};

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): it is chosen at run time, and Hasher is the fallback.
struct WideState {
  __m256i mul0, mul1, v0, v1;
};

[[gnu::target("avx2"), gnu::always_inline]] inline __m256i LoadWide(const void* at) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(at));
}

[[gnu::target("avx2"), gnu::always_inline]] inline void AddWide(WideState& s, __m256i packet) {
  const __m256i sources = _mm256_broadcastsi128_si256(
      _mm_loadu_si128(reinterpret_cast<const __m128i*>(kSources.data())));
  s.v1 = _mm256_add_epi64(s.v1, _mm256_add_epi64(s.mul0, packet));
  s.mul0 = _mm256_xor_si256(s.mul0, _mm256_mul_epu32(s.v1, _mm256_srli_epi64(s.v0, 32)));
  s.v0 = _mm256_add_epi64(s.v0, s.mul1);
  s.mul1 = _mm256_xor_si256(s.mul1, _mm256_mul_epu32(s.v0, _mm256_srli_epi64(s.v1, 32)));
  s.v0 = _mm256_add_epi64(s.v0, _mm256_shuffle_epi8(s.v1, sources));
  s.v1 = _mm256_add_epi64(s.v1, _mm256_shuffle_epi8(s.v0, sources));
}

// As Hasher, with the four lanes in one register.
[[gnu::target("avx2")]] uint64_t WideHash(std::string_view data) {
  constexpr int kSwapHalves = 0xb1;
  const __m256i key = LoadWide(kHashKey.data());
  WideState s{LoadWide(kFirstMul0.data()), LoadWide(kFirstMul1.data())};
  s.v0 = _mm256_xor_si256(s.mul0, key);
  s.v1 = _mm256_xor_si256(s.mul1, _mm256_shuffle_epi32(key, kSwapHalves));
  for (; data.size() >= kPacketSize; data.remove_prefix(kPacketSize))
    AddWide(s, LoadWide(data.data()));
  if (!data.empty()) {
    const __m256i size = _mm256_set1_epi32(static_cast<int>(data.size()));
    const __m256i rest = _mm256_sub_epi32(_mm256_set1_epi32(32), size);
    s.v0 = _mm256_add_epi64(s.v0, size);
    s.v1 = _mm256_or_si256(_mm256_sllv_epi32(s.v1, size), _mm256_srlv_epi32(s.v1, rest));
    AddWide(s, LoadWide(TailPacket(data).data()));
  }
  for (int round = 0; round < kFinalRounds; ++round)
    AddWide(s, _mm256_permutevar8x32_epi32(s.v0, _mm256_setr_epi32(5, 4, 7, 6, 1, 0, 3, 2)));
  return _mm256_extract_epi64(
      _mm256_add_epi64(_mm256_add_epi64(s.v0, s.v1), _mm256_add_epi64(s.mul0, s.mul1)), 0);
}
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

uint64_t Hash(std::string_view data) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return WideHash(data);
#endif
  return PortableHash(data);
}

uint64_t PortableHash(std::string_view data) {
  Hasher hasher;
  for (; data.size() >= kPacketSize; data.remove_prefix(kPacketSize))
    hasher.Add(Load<Lanes>(data.data()));
  if (!data.empty()) hasher.AddTail(data);
  return hasher.Finish();
}

}  // namespace tfdig::riegeli
