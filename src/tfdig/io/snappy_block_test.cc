#include "tfdig/io/snappy_block.h"

#include <gtest/gtest.h>
#include <snappy.h>

#include <random>
#include <utility>
#include <vector>

#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

// Noise, and repeats of every length at every distance, near and far.
std::string CompressibleText(std::mt19937& random) {
  std::string text;
  for (size_t parts = random() % 60; parts > 0; --parts) {
    const size_t length = random() % (random() % 8 == 0 ? 300 : 12);
    const size_t distance = 1 + random() % (random() % 2 == 0 ? 20 : 3000);
    const bool repeats = distance <= text.size() && random() % 3 != 0;
    for (size_t i = 0; i < length; ++i) {
      text += repeats ? text[text.size() - distance] : static_cast<char>(random());
    }
  }
  return text;
}

TEST(Snappy, SoundAndDamagedBlocksGiveWhatTheLibraryGives) {
  std::mt19937 random(1);
  int refused = 0;
  constexpr int kBlocks = 6000;
  for (int i = 0; i < kBlocks; ++i) {
    std::string block = Snappy(CompressibleText(random));
    if (i % 3 != 0) block[random() % block.size()] = static_cast<char>(random());
    // In memory of just that size, so that a sanitizer sees a step past either.
    const std::vector<char> exact(block.begin(), block.end());
    const std::optional<size_t> size = SnappySize(block);
    std::vector<char> out(size.value_or(0));
    const bool is_sound = size && UnsnappyInto({exact.data(), exact.size()}, out);
    ASSERT_EQ(is_sound, snappy::IsValidCompressedBuffer(block.data(), block.size())) << i;
    refused += is_sound ? 0 : 1;
    std::string expected;
    if (!is_sound || !snappy::Uncompress(block.data(), block.size(), &expected)) continue;
    ASSERT_EQ(std::string(out.begin(), out.end()), expected) << i;
  }
  EXPECT_GT(refused, kBlocks / 20);
}

TEST(Snappy, ReadsTheFormsThatTheLibraryNeverWrites) {
  using std::string_literals::operator""s;
  // A literal with a length of four bytes, and a copy with a distance of four.
  EXPECT_EQ(Unsnappy("\7\xfc\1\0\0\0ab\x13\2\0\0\0"s).view, "abababa");
}

TEST(Snappy, ACutBlockGivesItsStart) {
  std::mt19937 random(2);
  const std::string text = CompressibleText(random) + CompressibleText(random);
  const std::string block = Snappy(text);
  size_t longest = 0;
  for (size_t cut = 0; cut <= block.size(); ++cut) {
    const std::string start = UnsnappyStart(block.substr(0, cut), SIZE_MAX);
    ASSERT_TRUE(text.starts_with(start));
    ASSERT_GE(start.size(), std::exchange(longest, start.size()));
  }
  EXPECT_EQ(longest, text.size());
  EXPECT_EQ(UnsnappyStart(block, 100), text.substr(0, 100));
}

TEST(Snappy, AClaimedSizeIsNotBelieved) {
  EXPECT_EQ(Unsnappy(Snappy(std::string(100'000, 'x'))).size(), 100'000U);
  EXPECT_EQ(testing::MessageOf([] {
              Unsnappy({"\xff\xff\xff\xff\x0f\0a", 7});
            }),
            "a snappy block is corrupt");
}

}  // namespace
}  // namespace tfdig
