#include "tfdig/io/json.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "tfdig/base/errors.h"

namespace tfdig {
namespace {

// The type and bits of each number of a list, or "refused".
std::string NumbersOf(const std::string& text) {
  std::string seen;
  const auto read = [&] {
    JsonDocument document;
    document.Parse(text).ForEachItem([&](Json item) {
      if (item.is_null()) return;
      seen += fmt::format("{} {} {:a}, ", static_cast<int>(item.type()), item.integer().value_or(0),
                          item.number().value_or(-1));
    });
  };
  return Intact(read, [](const Problem&) {}) ? seen : "refused";
}

// A null at its start leaves the whole list to RapidJSON.
void ExpectAsRapidJson(const std::string& items) {
  EXPECT_EQ(NumbersOf("[" + items + "]"), NumbersOf("[null," + items + "]")) << items;
}

TEST(JsonNumberLists, OddItemsAreReadOrRefusedAsByRapidJson) {
  for (const std::string item : {"0",
                                 "-0",
                                 "-0.0",
                                 "01",
                                 "-",
                                 "1.",
                                 ".5",
                                 "1.e2",
                                 "1e",
                                 "1e+",
                                 "1E+2",
                                 "1e-400",
                                 "1e999",
                                 "+1",
                                 "1 2",
                                 "1,",
                                 "0x10",
                                 "1.5.2",
                                 "NaN",
                                 "-Infinity",
                                 "2147483648",
                                 "-2147483648",
                                 "999999999999999999",
                                 "9223372036854775808",
                                 "18446744073709551616",
                                 "9007199254740993.0",
                                 "0.000000000000000000001",
                                 "\"]\"",
                                 "1\n",
                                 "\t1",
                                 "1\xff"}) {
    ExpectAsRapidJson(item);
    ExpectAsRapidJson("7, " + item + ", 12345678");
  }
  EXPECT_EQ(NumbersOf("[1, 2"), "refused");
}

TEST(JsonNumberLists, RandomNumbersHaveRapidJsonsValues) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string items = "0";
    for (uint64_t i = random() % (trial == 0 ? 5000 : 40); i > 0; --i) {
      const auto integer = static_cast<int64_t>(random()) >> (5 + random() % 59);
      const double real = static_cast<double>(integer) / static_cast<double>(1 + random() % 9999);
      const uint64_t form = random() % 4;
      items += form == 0   ? fmt::format(",{}", integer)
               : form == 1 ? fmt::format(", {}", real)
               : form == 2 ? fmt::format(", {:e}", real)
                           : fmt::format(", {:.{}f}", real, 1 + random() % 12);
    }
    ExpectAsRapidJson(items);
  }
}

TEST(JsonNumberLists, RunsSayWhatAllTheirItemsAre) {
  JsonDocument document;
  EXPECT_EQ(document.Parse("[1, 2]").run(), Json::Run::kShortNaturals);
  EXPECT_EQ(document.Parse("[1.5, 2.0]").run(), Json::Run::kReals);
  EXPECT_EQ(document.Parse("[1.5, 2]").run(), Json::Run::kUnknown);
  EXPECT_EQ(document.Parse("[1, 2147483648]").run(), Json::Run::kUnknown);
  const Json list = document.Parse("[1, -2]");
  EXPECT_EQ(list.run(), Json::Run::kShortIntegers);
  std::vector<double> values(list.size());
  list.StoreRun<double>(reinterpret_cast<char*>(values.data()));
  EXPECT_EQ(values, std::vector<double>({1, -2}));
}

}  // namespace
}  // namespace tfdig
