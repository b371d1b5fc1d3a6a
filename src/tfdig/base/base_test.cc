#include <gtest/gtest.h>

#include <atomic>
#include <numeric>

#include "tfdig/base/errors.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/selection.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

using testing::MessageOf;

TEST(Errors, AtAddsWhatInnerCodeDoesNotKnow) {
  const auto inner = [] {
    throw Damaged({.place = "offset 3", .cause = "bad", .way_out = "mend it"});
  };
  EXPECT_EQ(MessageOf([&] { At("f", "record 1", inner); }), "f: record 1, offset 3: bad; mend it");
}

TEST(Errors, IntactLetsOtherErrorsPass) {
  EXPECT_EQ(MessageOf([] { Intact([] { throw Usage("wrong"); }, [](const Problem&) {}); }),
            "wrong");
}

TEST(Sizes, OverflowIsDamage) {
  EXPECT_EQ(CheckedMultiply(kGiB, kGiB), uint64_t{1} << 60);
  EXPECT_THROW(CheckedMultiply(uint64_t{1} << 32, uint64_t{1} << 31), Error);
  EXPECT_THROW(CheckedAdd(INT64_MAX, 1), Error);
  EXPECT_FALSE(Within(UINT64_MAX, 2, 10));
}

TEST(Strings, SizesAreReadAsPeopleTypeThem) {
  EXPECT_EQ(ParseSize("4096"), 4096U);
  EXPECT_EQ(ParseSize(" 1.5 gib"), 3 * kGiB / 2);
  EXPECT_EQ(ParseSize("5GB"), 5'000'000'000U);
  for (const char* bad : {"", "-1", "1.5", "1,5G", "MiB", "3 apples", "99999999999T"})
    EXPECT_FALSE(ParseSize(bad)) << bad;
}

TEST(Strings, Utf8IsStrict) {
  EXPECT_TRUE(IsUtf8("plain text, é and 😀"));
  for (const char* bad : {"\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "12345678\xe2\x82"})
    EXPECT_FALSE(IsUtf8(bad));
}

TEST(Strings, NearNamesFindTyposAndScopes) {
  const std::vector<std::string> names = {"dense/bias", "dense/kernel", "model/conv/filter",
                                          "step"};
  EXPECT_EQ(NearNames("dense/kernal", names, 1), std::vector<std::string>{"dense/kernel"});
  EXPECT_EQ(NearNames("conv/filter", names), std::vector<std::string>{"model/conv/filter"});
  EXPECT_TRUE(NearNames("embedding", names).empty());
}

TEST(Pattern, ExcludeWinsOverSelect) {
  const Selection selection({"^a", "z$"}, {"b"});
  EXPECT_TRUE(selection.Keeps("quiz"));
  EXPECT_FALSE(selection.Keeps("abz"));
  EXPECT_FALSE(selection.Keeps("other"));
  EXPECT_THROW(Pattern("(", "--select"), Error);
}

TEST(Parallel, TheErrorOfTheLowestIndexWins) {
  const auto fail_from_50 = [](size_t i) {
    if (i >= 50) throw Usage(std::to_string(i));
  };
  EXPECT_EQ(MessageOf([&] { ParallelFor(1000, fail_from_50); }), "50");
}

TEST(Parallel, APipelineFinishesInOrderUpToItsError) {
  int next = 0;
  std::vector<int> finished;
  const auto run = [&] {
    OrderedPipeline([&]() -> Work {
      return [&, item = next++]() -> Finish {
        if (item == 500) throw Usage("stop");
        return [&, item] { finished.push_back(item); };
      };
    });
  };
  EXPECT_EQ(MessageOf(run), "stop");
  std::vector<int> wanted(500);
  std::iota(wanted.begin(), wanted.end(), 0);
  EXPECT_EQ(finished, wanted);
}

}  // namespace
}  // namespace tfdig
