#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "runner.h"

namespace tfdig::robustness {
namespace {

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
  for (int trial = 0; trial < TFDIG_TRIALS_EACH; ++trial) {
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

// Under the sanitizers these fail as they did when they were found.
TEST_P(Damaged, WhatTheFuzzerFoundGivesAnAnswerOrAnError) {
  const auto folder = std::filesystem::path(TFDIG_FINDINGS) / scenario.parser;
  if (!exists(folder)) GTEST_SKIP() << "it found nothing in this parser";
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    SCOPED_TRACE(file.path());
    // The first byte only chose the fuzzer's call.
    EXPECT_NO_THROW(runner.Run(testing::ReadFile(file.path()).substr(1)));
  }
}

std::string NameOf(const ::testing::TestParamInfo<size_t>& info) {
  return std::string(AllScenarios()[info.param].name);
}

INSTANTIATE_TEST_SUITE_P(Every, Damaged, ::testing::Range<size_t>(0, AllScenarios().size()),
                         NameOf);

}  // namespace
}  // namespace tfdig::robustness
