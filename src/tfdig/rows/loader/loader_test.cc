#include "tfdig/loader.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "tfdig/base/bytes.h"
#include "tfdig/rows/loader/order.h"

namespace tfdig::dataset {
namespace {

using Steps = std::vector<std::vector<int64_t>>;

Dataset Numbers(int64_t count) {
  const DType* int64 = &DTypeOf("int64");
  return Dataset::FromElements({{{"n", int64, Shape()}}}, [=]() -> ElementSource {
    return [=, next = int64_t{0}, element = Element(1)]() mutable -> const Element* {
      if (next == count) return nullptr;
      element[0].Reset(Layout::kDense, 1);
      element[0].tensors[0].dtype = int64;
      AppendFixed(element[0].tensors[0].Own(), next++);
      return &element;
    };
  });
}

Steps StepsOf(const Dataset& dataset, const LoaderOptions& options) {
  Steps steps;
  Loader loader(dataset, options);
  while (const LoadedBatch* batch = loader.Next()) {
    EXPECT_EQ(batch->step, options.start + steps.size());
    std::vector<int64_t>& numbers = steps.emplace_back();
    const Tensor stacked = batch->columns[0].stacked.value_or(Tensor());
    for (size_t i = 0; i < batch->rows; ++i) numbers.push_back(stacked.IntegerAt(i));
  }
  return steps;
}

TEST(Loader, KeepsItsPromisesForAnySizesRanksAndStoppingPoint) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    const uint64_t count = random() % (round % 2 == 0 ? 12 : 150);
    const Dataset dataset = Numbers(static_cast<int64_t>(count));
    LoaderOptions options{.rows = 1 + random() % 7,
                          .epoch = random() % 3,
                          .world = 1 + random() % 5,
                          .drop_remainder = random() % 4 == 0};
    if (random() % 4 != 0) options.shuffle_seed = random();
    SCOPED_TRACE(testing::Message() << count << " rows, " << options.rows << " a batch, "
                                    << options.world << " ranks");
    const uint64_t stride = options.rows * options.world;
    const uint64_t steps = (count + (options.drop_remainder ? 0 : stride - 1)) / stride;

    std::vector<int> times(count);
    for (options.rank = 0; options.rank < options.world; ++options.rank) {
      options.start = 0;
      const Steps all = StepsOf(dataset, options);
      ASSERT_EQ(all.size(), steps);
      for (size_t step = 0; step < steps; ++step) {
        ASSERT_LE(all[step].size(), options.rows);
        ASSERT_TRUE(all[step].size() == options.rows ||
                    (!options.drop_remainder && step + 2 >= steps));
        ASSERT_TRUE(!all[step].empty() || options.rows == 1 || count < options.world);
        for (const int64_t number : all[step]) ++times.at(number);
      }
      options.start = random() % (steps + 1);
      ASSERT_EQ(StepsOf(dataset, options),
                Steps(all.begin() + static_cast<ptrdiff_t>(options.start), all.end()));
    }
    const uint64_t kept = options.drop_remainder ? steps * stride : count;
    ASSERT_EQ(std::ranges::count(times, 1), static_cast<ptrdiff_t>(kept));
    ASSERT_EQ(std::ranges::count(times, 0), static_cast<ptrdiff_t>(count - kept));
  }
}

TEST(Permutation, GivesEveryOrderAsOften) {
  constexpr int kEpochs = 12000;
  std::map<std::vector<uint64_t>, int> times;
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    const Permutation order(4, 7, epoch);
    ++times[{order(0), order(1), order(2), order(3)}];
  }
  ASSERT_EQ(times.size(), 24U);
  for (const auto& [order, count] : times) EXPECT_NEAR(count, kEpochs / 24.0, 100);
}

}  // namespace
}  // namespace tfdig::dataset
