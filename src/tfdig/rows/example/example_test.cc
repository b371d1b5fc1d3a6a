#include "tfdig/rows/example/example.h"

#include <gtest/gtest.h>

#include <random>

#include "tfdig/messages/example.pb.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::dataset {
namespace {

// Writes SequenceExamples in every form that protobuf allows, and then sometimes breaks them.
class WireMaker {
 public:
  explicit WireMaker(uint64_t seed) : random_(seed) {}

  std::string Record() {
    // Records mostly resemble the one before, which the parser makes use of.
    if (Below(4) == 0) {
      is_usual_ = Below(2) == 0;
      sound_ = Repeat(3, [&] { return Map(Below(3) == 0); });
    }
    // The same names and kinds, with values of other sizes.
    if (Below(4) == 0) sound_ = Resized(sound_);
    std::string record = sound_;
    if (!record.empty() && Below(4) == 0) record[Below(record.size())] = char(random_());
    if (Below(20) == 0) record.resize(Below(record.size() + 1));
    return record;
  }

 private:
  size_t Below(size_t n) { return random_() % n; }
  bool Oddly() { return !is_usual_ && Below(6) == 0; }

  std::string Repeat(size_t most, const std::function<std::string()>& make) {
    std::string all;
    for (size_t n = Below(most + 1); n > 0; --n) all += make();
    return all;
  }

  static std::string Tagged(int field, std::string_view value) {
    std::string out;
    AppendField(out, BytesTag(field), value);
    return out;
  }

  std::string Number(int kind) {
    std::string out;
    kind == 2 ? AppendFixed(out, float(Below(999)) / 8) : AppendVarint(out, random_() >> Below(64));
    return out;
  }

  std::string Feature() {
    const int kind = int(Below(4));
    if (kind == 0) return {};
    const auto text = [&] {
      return Tagged(1, std::string(Below(Below(8) == 0 ? 300 : 9), char(random_())));
    };
    const auto number = [&] { return Number(kind); };
    std::string list = kind == 1 ? Repeat(3, text) : Tagged(1, Repeat(4, number));
    while (kind != 1 && Oddly()) list += (kind == 2 ? "\x0d" : "\x08") + Number(kind);
    while (kind != 1 && Oddly()) list += Tagged(1, Repeat(2, number));
    return Tagged(kind, list) + (Oddly() ? Feature() : "") + (Oddly() ? "\x78\x01" : "");
  }

  std::string Resized(const std::string& record) {
    tensorflow::SequenceExample message;
    if (!is_usual_ || !message.ParseFromString(record)) return record;
    for (auto& [name, feature] : *message.mutable_context()->mutable_feature()) {
      if (feature.has_bytes_list() && feature.bytes_list().value_size() > 0) {
        feature.mutable_bytes_list()->set_value(0, std::string(Below(140), '\n'));
      }
      if (feature.has_int64_list()) feature.mutable_int64_list()->add_value(1 << Below(31));
      if (feature.has_float_list()) feature.mutable_float_list()->add_value(1);
    }
    return SerializeBinary(message);
  }

  std::string Map(bool is_list) {
    const auto entry = [&] {
      std::string name(Below(4) * Below(7), 'k');
      if (!name.empty()) name[Below(name.size())] = char('a' + Below(2));
      const std::string key = Oddly() ? "" : Tagged(1, name);
      const std::string value =
          Tagged(2, is_list ? Repeat(3, [&] { return Tagged(1, Feature()); }) : Feature());
      return Tagged(1, Oddly() ? value + key : key + value);
    };
    return Tagged(is_list ? 2 : 1, Repeat(5, entry));
  }

  std::mt19937_64 random_;
  bool is_usual_ = true;
  std::string sound_;
};

void FillFeature(const FeatureView& view, tensorflow::Feature& feature) {
  uint32_t count = 0;
  if (view.kind == FeatureKind::kBytes) {
    auto& list = *feature.mutable_bytes_list();
    view.ForEachBytes([&](std::string_view value) { list.add_value(std::string(value)); });
    count = list.value_size();
  } else if (view.kind == FeatureKind::kInt64) {
    auto& list = *feature.mutable_int64_list();
    view.ForEachInt64([&](int64_t value) { list.add_value(value); });
    count = list.value_size();
  } else if (view.kind == FeatureKind::kFloat) {
    auto& list = *feature.mutable_float_list();
    for (; count < view.payload.size() / 4; ++count) {
      list.add_value(Load<float>(view.payload.data() + 4 * count));
    }
  }
  EXPECT_EQ(view.count, count);
}

tensorflow::SequenceExample Rebuild(const ExampleParser& parser) {
  tensorflow::SequenceExample message;
  auto& features = *message.mutable_context()->mutable_feature();
  if (parser.has_lists()) message.mutable_feature_lists();
  for (const ExampleEntry& entry : parser.entries()) {
    const ExampleKey& key = parser.key(entry.key);
    EXPECT_EQ(parser.Find(key.name, key.is_list), &entry);
    if (!key.is_list) {
      FillFeature(entry.value, features[key.name]);
      continue;
    }
    auto& list = (*message.mutable_feature_lists()->mutable_feature_list())[key.name];
    for (const FeatureView& step : entry.Steps()) FillFeature(step, *list.add_feature());
  }
  return message;
}

TEST(ExampleParser, AgreesWithTheGeneratedClass) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const google::protobuf::LogSilencer quiet;
#endif
  WireMaker maker(1);
  ExampleParser parser;
  int parsed = 0;
  int repeated = 0;
  constexpr int kRecords = 20000;
  for (int i = 0; i < kRecords; ++i) {
    const std::string record = maker.Record();
    tensorflow::SequenceExample expected;
    const bool is_valid = expected.ParseFromString(record);
    ASSERT_EQ(parser.Parse(record), is_valid) << "record " << i;
    if (!is_valid) continue;
    ++parsed;
    repeated += parser.repeat_distance() ? 1 : 0;
    expected.DiscardUnknownFields();
    expected.mutable_context();
    ASSERT_EQ(SerializeBinary(Rebuild(parser)), SerializeBinary(expected)) << "record " << i;
  }
  EXPECT_GT(parsed, kRecords / 2);
  EXPECT_GT(repeated, 100);
  EXPECT_LT(parsed, kRecords - 500);
}

}  // namespace
}  // namespace tfdig::dataset
