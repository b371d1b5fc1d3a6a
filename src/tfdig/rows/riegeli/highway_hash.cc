#include "tfdig/rows/riegeli/highway_hash.h"

#include <algorithm>
#include <array>
#include <bit>

#include "tfdig/base/bytes.h"

namespace tfdig::riegeli {
namespace {

constexpr size_t kPacketSize = 32;
using Lanes = std::array<uint64_t, 4>;

uint64_t LowHalf(uint64_t lane) { return lane & UINT32_MAX; }

// Adds the bytes of each pair of lanes, shuffled, to the same pair of `sums`.
void AddShuffled(const Lanes& lanes, Lanes& sums) {
  constexpr size_t kSources[16] = {3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7};
  const auto bytes = std::bit_cast<std::array<char, kPacketSize>>(lanes);
  std::array<char, kPacketSize> shuffled;
  for (size_t i = 0; i < kPacketSize; ++i) shuffled[i] = bytes[i / 16 * 16 + kSources[i % 16]];
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += Load<uint64_t>(&shuffled[8 * i]);
}

class Hasher {
 public:
  Hasher() {
    const auto key = Load<Lanes>("Riegeli/records\nRiegeli/records\n");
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
    Add(std::bit_cast<Lanes>(packet));
  }

  uint64_t Finish() {
    for (int round = 0; round < 4; ++round) {
      Add({std::rotl(v0_[2], 32), std::rotl(v0_[3], 32), std::rotl(v0_[0], 32),
           std::rotl(v0_[1], 32)});
    }
    return v0_[0] + v1_[0] + mul0_[0] + mul1_[0];
  }

 private:
  Lanes mul0_ = {0xdbe6d5d5fe4cce2f, 0xa4093822299f31d0, 0x13198a2e03707344, 0x243f6a8885a308d3};
  Lanes mul1_ = {0x3bd39e10cb0ef593, 0xc0acf169b5f18a8c, 0xbe5466cf34e90c6c, 0x452821e638d01377};
  Lanes v0_{};
  Lanes v1_{};
};

}  // namespace

uint64_t Hash(std::string_view data) {
  Hasher hasher;
  for (; data.size() >= kPacketSize; data.remove_prefix(kPacketSize))
    hasher.Add(Load<Lanes>(data.data()));
  if (!data.empty()) hasher.AddTail(data);
  return hasher.Finish();
}

}  // namespace tfdig::riegeli
