#include "tfdig/io/json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <vector>

#include "tfdig/base/bytes.h"
#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/json_library.h"
#include "tfdig/io/json_number.h"

namespace tfdig {
namespace {

// The packed form is our own, so its varints are whole.
uint64_t TakePackedVarint(const char*& at) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*at++);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

template <typename Number>
bool ReadWhole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

// Returns the end of what it stored.
template <typename Number>
char* PackNumber(char* out, Json::Type type, Number number) {
  *out = static_cast<char>(type);
  Store(out + 1, number);
  return out + 1 + sizeof number;
}

char* PackInteger(char* out, int64_t integer) {
  return std::in_range<int32_t>(integer)
             ? PackNumber(out, Json::Type::kShortInteger, static_cast<int32_t>(integer))
             : PackNumber(out, Json::Type::kInteger, integer);
}

constexpr size_t kLargestPackedNumber = 1 + sizeof(uint64_t);

}  // namespace

// A handler of RapidJSON's reader.
class JsonPacker : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonPacker> {
 public:
  using Type = Json::Type;

  JsonPacker(rapidjson::MemoryStream& in, std::string& out)
      : in_(in),
        out_(out),
        has_escapes_(std::string_view(in.src_, in.end_).find('\\') != std::string_view::npos) {}

  bool Null() { return Add(Type::kNull); }
  bool Bool(bool truth) { return Add(truth ? Type::kTrue : Type::kFalse); }
  bool StartObject() { return Open(Type::kObject); }
  bool StartArray() {
    Open(Type::kArray);
    const size_t start = out_.size();
    if (!TakeNumberList()) out_.resize(start);
    return true;
  }
  bool EndObject(size_t count) { return Close(count); }
  bool EndArray(size_t count) { return Close(count + std::exchange(numbers_taken_, 0)); }

  bool RawNumber(const char* start, size_t size, bool /*copy*/) {
    const std::string_view text(start, size);
    if (int64_t integer = 0; ReadWhole(text, integer)) {
      std::array<char, kLargestPackedNumber> packed{};
      out_.append(packed.data(), PackInteger(packed.data(), integer));
    } else if (uint64_t large = 0; ReadWhole(text, large)) {
      Add(Type::kUnsigned);
      AppendFixed(out_, large);
    } else {
      if (text.ends_with("Inf")) return false;
      double real = 0;
      if (!ReadWhole(text, real)) real = std::strtod(std::string(text).c_str(), nullptr);
      Add(text.find_first_not_of("-0123456789") == text.npos ? Type::kHugeInteger : Type::kReal);
      AppendFixed(out_, real);
    }
    return true;
  }

  bool String(const char* start, size_t size, bool /*copy*/) {
    // The stream stands after the closing quote.
    const bool is_plain =
        !has_escapes_ || (*(in_.src_ - size - 2) == '"' &&
                          std::string_view(in_.src_ - size - 1, size).compare({start, size}) == 0);
    Add(is_plain ? Type::kString : Type::kEscapedString);
    AppendVarint(out_, size);
    out_.append(start, size);
    return true;
  }

 private:
  bool Add(Type type) {
    out_ += static_cast<char>(type);
    return true;
  }

  // Tokens and embeddings are most of a dataset's text, and the reader takes them a character at a
  // time. If the list that has just opened is of ordinary numbers alone, this takes them all, and
  // the reader finds it empty. Anything else, errors included, is left for the reader.
  bool TakeNumberList() {
    const std::string_view rest(in_.src_, in_.end_);
    const auto first = std::ranges::find_if(rest, [](char c) { return c > ' '; });
    if (first == rest.end() || *first < '-' || *first > '9') return false;
    if (rest.find(']') == rest.npos) return false;
    const size_t start = out_.size();
    NumberScanner scanner(in_.src_, in_.end_);
    std::array<char, 4 * kKiB> packed;
    char* end = packed.data();
    size_t count = 0;
    size_t reals = 0;
    int64_t signs = 0;
    do {
      scanner.SkipSpace();
      int64_t integer = 0;
      double real = 0;
      const NumberScanner::Found found = scanner.TakeNumber(integer, real);
      if (found == NumberScanner::Found::kOther) return false;
      if (found == NumberScanner::Found::kReal) {
        end = PackNumber(end, Type::kReal, real);
        ++reals;
      } else {
        end = PackInteger(end, integer);
        signs |= integer;
      }
      ++count;
      if (end > &packed.back() - kLargestPackedNumber) {
        out_.append(packed.data(), std::exchange(end, packed.data()));
      }
    } while (scanner.Take(','));
    scanner.SkipSpace();
    if (*scanner.at() != ']') return false;
    out_.append(packed.data(), end);
    using Run = Json::Run;
    Run run = reals == count ? Run::kReals : Run::kUnknown;
    if (out_.size() - start == count * (1 + sizeof(int32_t))) {
      run = signs < 0 ? Run::kShortIntegers : Run::kShortNaturals;
    }
    out_[start - 1] = static_cast<char>(run);
    numbers_taken_ = count;
    in_.src_ = scanner.at();
    return true;
  }

  bool Open(Type type) {
    open_.push_back(out_.size());
    if (std::ssize(open_) > MaxNesting()) throw Damaged(NestedTooDeeply("values"));
    Add(type);
    out_.append(Json::kHeaderSize - 1, '\0');
    return true;
  }

  bool Close(size_t count) {
    const size_t size = out_.size() - open_.back();
    if (size > UINT32_MAX) throw Unsupported({.cause = "one JSON value may take 4 GiB at most"});
    Store(&out_[open_.back() + 1], static_cast<uint32_t>(size));
    Store(&out_[open_.back() + 1 + sizeof(uint32_t)], static_cast<uint32_t>(count));
    open_.pop_back();
    return true;
  }

  rapidjson::MemoryStream& in_;
  std::string& out_;
  bool has_escapes_;
  size_t numbers_taken_ = 0;
  std::vector<size_t> open_;
};

std::optional<bool> Json::truth() const {
  if (type() != Type::kTrue && type() != Type::kFalse) return std::nullopt;
  return type() == Type::kTrue;
}

std::optional<int64_t> Json::integer() const {
  if (type() != Type::kShortInteger && type() != Type::kInteger) return std::nullopt;
  return static_cast<int64_t>(bits());
}

uint64_t Json::bits() const {
  return type() == Type::kShortInteger ? Load<int32_t>(at_ + 1) : Load<int64_t>(at_ + 1);
}

std::optional<double> Json::number() const {
  if (const std::optional<int64_t> whole = integer()) return static_cast<double>(*whole);
  if (type() == Type::kUnsigned) return static_cast<double>(bits());
  if (type() != Type::kReal && type() != Type::kHugeInteger) return std::nullopt;
  return Load<double>(at_ + 1);
}

std::optional<std::string_view> Json::text() const {
  if (type() != Type::kString && type() != Type::kEscapedString) return std::nullopt;
  const char* at = at_ + 1;
  const size_t size = TakePackedVarint(at);
  return std::string_view(at, size);
}

size_t Json::size() const {
  return is_array() || is_object() ? Load<uint32_t>(at_ + 1 + sizeof(uint32_t)) : 0;
}

Json Json::operator[](std::string_view key) const {
  std::optional<Json> found;
  ForEachMember([&](std::string_view name, Json value) {
    if (!found && name == key) found = value;
  });
  return found.value_or(Json());
}

Json Json::Next() const {
  const char* at = at_ + 1;
  if (type() >= Type::kArray) return Json(at_ + Load<uint32_t>(at));
  if (type() < Type::kShortInteger) return Json(at);
  if (type() == Type::kShortInteger) return Json(at + sizeof(int32_t));
  if (type() < Type::kString) return Json(at + sizeof(uint64_t));
  const uint64_t size = TakePackedVarint(at);
  return Json(at + size);
}

Json JsonDocument::Parse(std::string_view text) {
  constexpr unsigned kFlags =
      rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;
  const auto fault = [](size_t offset, std::string_view why) {
    return Damaged({.cause = fmt::format("it is not JSON at byte {}: {}", offset + 1, why)});
  };
  // The reader would take one for the end of the text.
  if (const size_t zero = text.find('\0'); zero != text.npos) throw fault(zero, "a zero byte");
  // Much faster than the reader's own check.
  if (!IsUtf8(text)) {
    size_t at = 0;
    for (size_t length = 0; (length = Utf8SequenceLength(text.substr(at))) > 0;) at += length;
    throw fault(at, "invalid encoding, which must be UTF-8");
  }
  packed_.clear();
  // Room that is not used costs nothing, while growing would hold two copies.
  if (text.size() > kMiB) packed_.reserve(5 * text.size());
  rapidjson::MemoryStream in(text.data(), text.size());
  JsonPacker packer(in, packed_);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(in, packer);
  if (result.IsError()) {
    const bool is_ours = result.Code() == rapidjson::kParseErrorTermination;
    throw fault(result.Offset(),
                is_ours ? "invalid value"
                        : Lower(WithoutSuffix(rapidjson::GetParseError_En(result.Code()), ".")));
  }
  return Json(packed_.data());
}

bool IsJson(std::string_view text) {
  return Intact([&] { JsonDocument().Parse(text); }, [](const Problem&) {});
}

}  // namespace tfdig
