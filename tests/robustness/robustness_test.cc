#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "runner.h"

namespace tfdig::robustness {
namespace {

constexpr int kTrialsEach = 150;

std::string Damage(std::string bytes, std::mt19937& random) {
  const size_t at = random() % bytes.size();
  switch (random() % 4) {
    case 0:
      return bytes.substr(0, at);
    case 1:
      bytes[at] = static_cast<char>(bytes[at] ^ (1 + random() % 255));
      return bytes;
    default:
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
      return bytes;
  }
}

class Damaged : public ::testing::TestWithParam<size_t> {
 protected:
  const Scenario& scenario = AllScenarios()[GetParam()];
  Runner runner{scenario};
};

TEST_P(Damaged, FlipsAndCutsGiveNoCrashAndNoWrongValue) {
  const std::vector<Runner::Outcome> sound = runner.Run(runner.original());
  for (size_t i = 0; i < sound.size() && scenario.name != "unknown"; ++i) {
    ASSERT_FALSE(sound[i].error) << scenario.calls[i] << ": " << sound[i].error->what();
  }
  std::mt19937 random(GetParam());
  for (int trial = 0; trial < kTrialsEach; ++trial) {
    const std::string damaged = Damage(runner.original(), random);
    const Runner::Outcome first = runner.Run(damaged).front();
    if (first.error || scenario.promise == Promise::kNothing) continue;
    const bool may_be_short =
        scenario.promise == Promise::kStartOfOutput && damaged.size() < runner.original().size();
    ASSERT_TRUE(may_be_short ? sound.front().printed.starts_with(first.printed)
                             : sound.front().printed == first.printed)
        << "trial " << trial;
  }
}

std::string NameOf(const ::testing::TestParamInfo<size_t>& info) {
  return std::string(AllScenarios()[info.param].name);
}

INSTANTIATE_TEST_SUITE_P(Every, Damaged, ::testing::Range<size_t>(0, AllScenarios().size()),
                         NameOf);

// Each is named SCENARIO-cause, and once crashed, hung or took too much memory.
TEST(Findings, OfTheFuzzerStayMended) {
  int replayed = 0;
  for (const auto& file : std::filesystem::directory_iterator(testing::Fixture("findings"))) {
    const std::string name = file.path().filename();
    const auto scenario = std::find_if(
        AllScenarios().begin(), AllScenarios().end(),
        [&](const Scenario& s) { return name.starts_with(std::string(s.name) + "-"); });
    ASSERT_NE(scenario, AllScenarios().end()) << name;
    EXPECT_NO_THROW(Runner(*scenario).Run(testing::ReadFile(file.path()))) << name;
    ++replayed;
  }
  EXPECT_GT(replayed, 0);
}

}  // namespace
}  // namespace tfdig::robustness
