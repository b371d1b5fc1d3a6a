#include <gtest/gtest.h>

#include <map>
#include <random>

#include "tfdig/base/bytes.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile.h"
#include "tfdig/profile/export/exports.h"
#include "tfdig/profile/export/lanes.h"
#include "tfdig/profile/view.h"
#include "tfdig/testing/files.h"

namespace tfdig::profile {
namespace {

std::string Field(int number, std::string_view bytes) {
  std::string out;
  AppendVarint(out, number << 3 | 2);
  AppendVarint(out, bytes.size());
  return out.append(bytes);
}

// A DeviceStepStats.node_stats that takes one microsecond.
std::string NodeRecord(const std::string& node, const std::string& input, uint64_t start_us) {
  std::string record = Field(1, node) + "\x10";
  AppendVarint(record, start_us);
  return Field(2, record + "\x28\x01" + Field(8, fmt::format("{} = Op({})", node, input)));
}

std::string OneDevice(const std::string& records) { return Field(1, Field(1, "/cpu:0") + records); }

TEST(Timeline, OutlivesItsSourceAndFiltersAddUp) {
  const Timeline late = [] {
    const std::string records =
        NodeRecord("a", "", 10) + NodeRecord("b", "a", 12) + NodeRecord("c", "b", 20);
    return Timeline::Parse(OneDevice(records)).Filtered({.start_ps = 2 * kPicosPerMicro});
  }();
  EXPECT_EQ(late.Summarize().wall_ps, 9 * kPicosPerMicro);
  EXPECT_EQ(late.IdleGaps(5).at(0).before.node, "c");
  EXPECT_TRUE(late.IdleGaps(0).empty());
  const Timeline last = late.Filtered({.exclude = {"b"}});
  ASSERT_EQ(last.CriticalPath().size(), 1U);
  EXPECT_EQ(last.CriticalPath()[0].start_ps, 10 * kPicosPerMicro);
  EXPECT_EQ(Compare(late, last, {Key::kNode}).at(0).name, "b");
}

TEST(Timeline, OpensWhatTheCommandDoes) {
  const Timeline stored = Timeline::Open(testing::Fixture("profile/logs"), {.tag = "step8"});
  const Timeline step = Timeline::Open(testing::Fixture("profile/steps.pb"), {.step = 2});
  EXPECT_GT(step.Summarize().events, 20U);
  EXPECT_TRUE(Compare(stored, step, {Key::kNode}).empty());
  EXPECT_EQ(Timeline::Open(testing::Fixture("profile/profiler")).Summarize().format,
            Format::kXSpace);
  EXPECT_THROW(Timeline::Open(testing::Fixture("profile/steps.pb"), {.run = "a"}), Error);
}

TEST(Timeline, FollowsChainsDeeperThanAnyStack) {
  constexpr size_t kDepth = 200'000;
  std::string records;
  std::string graph;
  // A chain of events, which hangs from the first through as long a chain of nodes that never ran.
  for (size_t i = 0; i < kDepth; ++i) {
    const std::string input = i == 1 ? "silent0" : fmt::format("n{}", i - 1);
    records += NodeRecord(fmt::format("n{}", i), input, 1 + i);
    const std::string next = i + 1 == kDepth ? "n0" : fmt::format("silent{}", i + 1);
    graph += Field(1, Field(1, fmt::format("silent{}", i)) + Field(3, next));
  }
  const Timeline timeline = Timeline::Parse(Field(1, OneDevice(records)) + Field(3, graph));
  EXPECT_EQ(timeline.CriticalPath().size(), kDepth);
}

TEST(Timeline, DamageGivesAResultOrAnError) {
  std::mt19937 random(1);
  for (const char* name : {"run_metadata.pb", "steps.pb",
                           "profiler/plugins/profile/2026_01_05_12_00_00/host.xplane.pb"}) {
    const std::string whole = testing::ReadFile(testing::Fixture(std::string("profile/") + name));
    int refused = 0;
    constexpr int kRounds = 150;
    for (int round = 0; round < kRounds; ++round) {
      std::string bytes = whole;
      for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
      const auto use = [&] {
        const Timeline timeline = Timeline::Parse(bytes).Filtered({.min_duration_ps = 1});
        timeline.CriticalPath();
        timeline.Peaks();
        View::Of(timeline).KeptRecording();
        StringSink out;
        WriteTrace(timeline, {.all_lists = true}, out);
        WritePprof(timeline, out);
      };
      refused += testing::ErrorOf(use).has_value();
    }
    EXPECT_GT(refused, 0) << name;
    EXPECT_LT(refused, kRounds) << name;
  }
}

TEST(DealLanes, TakesTheFirstFreeLane) {
  std::mt19937 random(2);
  std::vector<profile::Run> runs(500);
  std::vector<const profile::Run*> order;
  for (size_t i = 0; i < runs.size(); ++i) {
    runs[i] = {.start = static_cast<int64_t>(i / 2),
               .duration = static_cast<int64_t>(random() % 9)};
    order.push_back(&runs[i]);
  }
  const std::vector<uint32_t> lanes = DealLanes(order, false);
  std::map<uint32_t, int64_t> ends;
  for (size_t i = 0; i < runs.size(); ++i) {
    uint32_t first_free = 0;
    while (ends[first_free] > runs[i].start) ++first_free;
    ASSERT_EQ(lanes[i], first_free);
    ends[first_free] = runs[i].end();
  }
}

}  // namespace
}  // namespace tfdig::profile
