#include "tfdig/dataset/json_text.h"

#include <nlohmann/json.hpp>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/text.h"

namespace tfdig::dataset {
namespace {

// nlohmann's SAX interface.
// NOLINTBEGIN(readability-identifier-naming)
class ValueMaker {
 public:
  bool null() { return Add(nullptr); }
  bool boolean(bool value) { return Add(value); }
  bool number_integer(int64_t value) { return Add(value); }
  bool number_unsigned(uint64_t value) {
    return value <= INT64_MAX ? Add(static_cast<int64_t>(value)) : Add(value);
  }
  bool number_float(double value, const std::string& /*text*/) { return Add(value); }
  bool string(std::string& text) { return Add(std::move(text)); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(size_t /*size*/) { return Open(true); }
  bool start_array(size_t /*size*/) { return Open(false); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  bool key(std::string& name) {
    open_.back().members.emplace_back(std::move(name), nullptr);
    return true;
  }
  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& error) {
    const std::string_view what = error.what();
    const size_t dash = what.find(" - ");
    const std::string_view why = what.substr(dash == what.npos ? what.find("] ") + 2 : dash + 3);
    fault = fmt::format("it is not JSON at byte {}: {}", position,
                        why.substr(0, why.find("; last read")));
    return false;
  }

  Value result;
  std::string fault;

 private:
  struct Container {
    bool is_object;
    Value::Array items;
    Value::Members members;
  };

  bool Add(Value value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().is_object) {
      open_.back().members.back().second = std::move(value);
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }
  bool Open(bool is_object) {
    open_.push_back({is_object});
    if (std::ssize(open_) > MaxNesting()) throw Damaged(NestedTooDeeply("values"));
    return true;
  }
  bool Close() {
    Container last = std::move(open_.back());
    open_.pop_back();
    return last.is_object ? Add(std::move(last.members)) : Add(std::move(last.items));
  }

  std::vector<Container> open_;
};
// NOLINTEND(readability-identifier-naming)

std::string QuoteBareNumbers(std::string_view text) {
  std::string quoted;
  for (bool in_string = false; !text.empty();) {
    size_t length = in_string && text[0] == '\\' ? 2 : 1;
    bool is_word = false;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (in_string || !text.starts_with(word)) continue;
      length = word.size();
      is_word = true;
    }
    const std::string_view part = text.substr(0, length);
    quoted += is_word ? fmt::format("\"{}\"", part) : std::string(part);
    in_string ^= text[0] == '"';
    text.remove_prefix(part.size());
  }
  return quoted;
}

// Protobuf's JSON puts 64-bit numbers in quotes.
uint64_t ShardLength(const Value& value) {
  const auto* text = value.get_if<std::string>();
  const auto* number = value.get_if<int64_t>();
  const int64_t length = text ? ParseInt(*text).value_or(-1) : number ? *number : -1;
  if (length < 0) throw Damaged({.cause = "a shard's length is not a count"});
  return length;
}

}  // namespace

Value ParseJson(std::string_view text) {
  ValueMaker plain;
  if (nlohmann::json::sax_parse(text.begin(), text.end(), &plain)) return std::move(plain.result);
  const std::string quoted = QuoteBareNumbers(text);
  const std::string_view again = quoted;
  ValueMaker lenient;
  if (nlohmann::json::sax_parse(again.begin(), again.end(), &lenient)) {
    return std::move(lenient.result);
  }
  throw Damaged({.cause = lenient.fault});
}

DatasetInfo ParseDatasetInfo(Bytes bytes, const std::string& file) {
  return At(file, "", [&] {
    const Value json = ParseJson(DecodeText(std::move(bytes)).view);
    DatasetInfo info;
    const auto* name = json["name"].get_if<std::string>();
    const auto* splits = json["splits"].get_if<Value::Array>();
    const auto* format = json["fileFormat"].get_if<std::string>();
    if (!name || !splits) return info;
    if (format && *format != "tfrecord") {
      throw Unsupported({.cause = fmt::format("its files are {}, not TFRecord", *format)});
    }
    info.name = *name;
    for (const Value& split : *splits) {
      const auto* split_name = split["name"].get_if<std::string>();
      const auto* lengths = split["shardLengths"].get_if<Value::Array>();
      if (!split_name || !lengths) continue;
      info.splits.emplace_back().first = *split_name;
      for (const Value& length : *lengths) info.splits.back().second.push_back(ShardLength(length));
    }
    return info;
  });
}

}  // namespace tfdig::dataset
