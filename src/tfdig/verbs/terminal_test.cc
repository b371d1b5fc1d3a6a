#include "tfdig/verbs/terminal.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tfdig/base/utf8.h"
#include "tfdig/io/json_writer.h"

namespace tfdig {
namespace {

TEST(Json, NumbersAreExactAndKeepTheirKind) {
  EXPECT_EQ(
      ToJson(Value::Array{UINT64_MAX, INT64_MIN, 1.0, 0.1, 1e100, double{NAN}, -double{INFINITY},
                          true, nullptr}),
      R"([18446744073709551615, -9223372036854775808, 1.0, 0.1, 1e+100, "NaN", "-Infinity", true, null])");
}

TEST(Json, AnyBytesGiveValidJson) {
  EXPECT_EQ(ToJson("a\"\\\n\x1b\xc2\x9b\xffé"), R"("a\"\\\n\u001b\u009b\\xffé")");
  std::string out;
  AppendJsonBytes(out, "\xff\xfe\xfd\x01");
  EXPECT_EQ(out, R"({"base64": "//79AQ=="})");
}

TEST(Terminal, TextCannotMoveTheCursor) {
  EXPECT_EQ(Printable("a\x1b[2J\r\xc2\x9b\x9b é"), R"(a\x1b[2J\x0d\u009b\x9b é)");
  EXPECT_EQ(Printable(std::string{'\xe2', '\x80', '\xae'}), "\\u202e");
}

TEST(Terminal, TablesAlignAndHideEmptyColumns) {
  const Table table{.columns = {{"name"}, {"none"}, {"size", Unit::kBytes}},
                    .rows = {Value::Object({{"name", "日本"}, {"size", 1536}}),
                             Value::Object({{"name", "longer\n"}, {"size", 1}})}};
  StringSink out;
  PrintFindings(Findings::Listing(table), {}, out);
  EXPECT_EQ(out.text, "name            size\n日本        1.50 KiB\nlonger\\x0a       1 B\n");
}

}  // namespace
}  // namespace tfdig
