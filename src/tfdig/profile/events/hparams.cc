#include "tfdig/profile/events/hparams.h"

#include <cmath>
#include <map>

#include "tfdig/base/sizes.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

Value::Members ReadValueMap(std::string_view message, int depth);

// A google.protobuf.Value, in which every number is a double.
Value ReadDynamicValue(std::string_view message, int depth) {
  if (depth > MaxNesting()) throw Unsupported(NestedTooDeeply("hyperparameters"));
  Value value;
  for (Fields field(message); field.Next();) {
    if (field.key() == DoubleField(2)) {
      const double number = field.Double();
      const bool is_whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
      value = is_whole ? Value(static_cast<int64_t>(number)) : Value(number);
    } else if (field.key() == BytesField(3)) {
      value = field.Text();
    } else if (field.key() == NumberField(4)) {
      value = field.Number() != 0;
    } else if (field.key() == BytesField(5)) {
      value = ReadValueMap(field.Text(), depth + 1);
    } else if (field.key() == BytesField(6)) {
      value = Value::Array();
      for (Fields items(field.Text()); items.Next(BytesField(1));) {
        value.Push(ReadDynamicValue(items.Text(), depth + 1));
      }
    }
  }
  return value;
}

// The map in field 1.
Value::Members ReadValueMap(std::string_view message, int depth) {
  std::map<std::string, Value> values;
  for (Fields field(message); field.Next(BytesField(1));) {
    const std::string_view entry = field.Text();
    values[std::string(TextOf(entry, 1))] = ReadDynamicValue(TextOf(entry, 2), depth);
  }
  return {values.begin(), values.end()};
}

Value DescribeExperiment(std::string_view experiment) {
  Value::Array names;
  Value::Array metrics;
  for (Fields field(experiment); field.Next();) {
    if (field.key() == BytesField(4)) names.emplace_back(TextOf(field.Text(), 1));
    if (field.key() == BytesField(5)) metrics.emplace_back(TextOf(TextOf(field.Text(), 1), 2));
  }
  return Value::Object({{"hparams", std::move(names)}, {"metrics", std::move(metrics)}});
}

}  // namespace

Value::Members HparamsOf(std::string_view content) { return ReadValueMap(TextOf(content, 3), 0); }

Value DescribeHparams(std::string_view content) {
  constexpr std::string_view kStatuses[] = {"unknown", "success", "failure", "running"};
  for (Fields field(content); field.Next();) {
    if (field.key() == BytesField(2)) return DescribeExperiment(field.Text());
    if (field.key() != BytesField(4)) continue;
    const auto status = static_cast<uint64_t>(NumberOf(field.Text(), 1));
    return Value::Object({{"status", kStatuses[status < std::size(kStatuses) ? status : 0]}});
  }
  return HparamsOf(content);
}

}  // namespace tfdig::profile
