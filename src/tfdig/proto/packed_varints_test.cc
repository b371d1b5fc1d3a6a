#include "tfdig/proto/packed_varints.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tfdig/base/bytes.h"

namespace tfdig {
namespace {

TEST(PackedVarints, AgreeWithReadingOneAtATime) {
  std::mt19937_64 random(1);
  int sound = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::string packed;
    const uint64_t widest = 1 + random() % 64;
    for (uint64_t i = random() % 90; i > 0; --i) {
      AppendVarint(packed, random() >> (63 - random() % widest));
    }
    if (trial % 3 == 0) {
      packed.insert(random() % (packed.size() + 1), random() % (trial % 2 ? 12 : 80), '\xff');
    }
    std::string wanted;
    std::string_view rest = packed;
    for (uint64_t value = 0; TakeVarint(rest, value);) AppendFixed(wanted, value);

    uint32_t count = 0;
    ASSERT_EQ(CountPackedVarints(packed, count), rest.empty()) << trial;
    if (!rest.empty()) continue;
    ++sound;
    ASSERT_EQ(count * sizeof(int64_t), wanted.size()) << trial;
    for (const auto unpack : {UnpackVarints, UnpackVarintsPortably}) {
      std::string got(wanted.size(), '?');
      EXPECT_EQ(unpack(packed, got.data()), got.data() + got.size());
      ASSERT_EQ(got, wanted) << trial;
    }
  }
  EXPECT_GT(sound, 2000);
  EXPECT_LT(sound, 3800);
}

}  // namespace
}  // namespace tfdig
