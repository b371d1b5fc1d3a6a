#include "tfdig/message/compare.h"

#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <bit>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/message.h"
#include "tfdig/proto/text_writer.h"

namespace tfdig::message {
namespace {

constexpr size_t kLongestQuote = 60;

bool SameValue(const FieldValue& a, const FieldValue& b) {
  switch (a.field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return Equal()(a.Child(), b.Child());
    case FieldDescriptor::CPPTYPE_STRING:
      return a.String() == b.String();
    case FieldDescriptor::CPPTYPE_FLOAT:
      return std::bit_cast<uint32_t>(a.Float()) == std::bit_cast<uint32_t>(b.Float());
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return std::bit_cast<uint64_t>(a.Double()) == std::bit_cast<uint64_t>(b.Double());
    case FieldDescriptor::CPPTYPE_INT32:
    case FieldDescriptor::CPPTYPE_INT64:
    case FieldDescriptor::CPPTYPE_ENUM:
      return a.Signed() == b.Signed();
    default:
      return a.Unsigned() == b.Unsigned();
  }
}

std::string Shortened(std::string text) {
  if (text.size() <= kLongestQuote) return text;
  size_t end = kLongestQuote;
  while ((text[end] & 0xc0) == 0x80) --end;
  text.resize(end);
  return text += "...";
}

std::optional<std::string> QuoteMessage(const Message* message) {
  if (message == nullptr) return std::nullopt;
  if (message->ByteSizeLong() > kMiB)
    return fmt::format("{{ {} }}", HumanBytes(message->ByteSizeLong()));
  StringSink sink;
  WriteText(*message, sink);
  std::string line = "{";
  for (const std::string_view part : Split(sink.text, '\n')) line.append(" ").append(Trim(part));
  return Shortened(std::string(Trim(line)) + " }");
}

std::optional<std::string> QuoteValue(const std::optional<FieldValue>& value) {
  if (!value) return std::nullopt;
  if (value->field.message_type() != nullptr) return QuoteMessage(&value->Child());
  std::string text;
  AppendScalarText(text, *value);
  return Shortened(std::move(text));
}

// Long strings that begin alike would look the same when shortened.
std::optional<size_t> HiddenMismatch(const FieldValue& a, const FieldValue& b) {
  if (a.field.cpp_type() != FieldDescriptor::CPPTYPE_STRING || QuoteValue(a) != QuoteValue(b)) {
    return std::nullopt;
  }
  return std::ranges::mismatch(a.String(), b.String()).in1 - a.String().begin();
}

std::optional<FieldValue> SingularOf(const Message& message, const FieldDescriptor& field) {
  if (field.has_presence() && !message.GetReflection()->HasField(message, &field)) {
    return std::nullopt;
  }
  return FieldValue{message, field};
}

std::string UnknownBytes(const Message& message) {
  std::string bytes;
  const auto& unknown = message.GetReflection()->GetUnknownFields(message);
  if (unknown.SerializeToString(&bytes)) return bytes;
  throw Unsupported({.cause = "the unknown fields of a message take more than 2 GiB"});
}

}  // namespace

void Differences::Compare(const Message* a, const Message* b, const std::string& path) {
  if (a != nullptr && b != nullptr) {
    if (!Equal()(*a, *b)) Messages(*a, *b, path);
  } else if (Count()) {
    first_.push_back({path, QuoteMessage(a), QuoteMessage(b)});
  }
}

template <typename Path>
void Differences::Values(const std::optional<FieldValue>& a, const std::optional<FieldValue>& b,
                         const Path& path) {
  if (!a && !b) return;
  if (a && b && SameValue(*a, *b)) return;
  if (a && b && a->field.message_type() != nullptr) return Messages(a->Child(), b->Child(), path());
  if (!Count()) return;
  first_.push_back({path(), QuoteValue(a), QuoteValue(b)});
  if (const auto at = a && b ? HiddenMismatch(*a, *b) : std::nullopt) {
    first_.back().a =
        fmt::format("{}, unlike from byte {}", Counted(a->String().size(), "byte"), *at);
    first_.back().b =
        fmt::format("{}, unlike from byte {}", Counted(b->String().size(), "byte"), *at);
  }
}

void Differences::Messages(const Message& a, const Message& b, const std::string& path) {
  const std::string prefix = path.empty() ? path : path + '.';
  const Descriptor& type = *a.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (field.is_map()) {
      Maps(a, b, field, prefix);
    } else if (field.is_repeated()) {
      Lists(a, b, field, prefix);
    } else {
      Values(SingularOf(a, field), SingularOf(b, field),
             [&] { return prefix + std::string(field.name()); });
    }
  }
  const std::string a_unknown = UnknownBytes(a);
  const std::string b_unknown = UnknownBytes(b);
  if (a_unknown != b_unknown && Count()) {
    first_.push_back({prefix + "(unknown fields)", Counted(a_unknown.size(), "byte"),
                      Counted(b_unknown.size(), "byte")});
  }
}

void Differences::Lists(const Message& a, const Message& b, const FieldDescriptor& field,
                        const std::string& prefix) {
  int a_end = IndexesOf(a, field).end;
  int b_end = IndexesOf(b, field).end;
  // Without the common end, one inserted element is one difference.
  while (a_end != b_end && std::min(a_end, b_end) > 0 &&
         SameValue({a, field, a_end - 1}, {b, field, b_end - 1})) {
    --a_end;
    --b_end;
  }
  for (int i = 0; i < std::max(a_end, b_end); ++i) {
    const auto element = [&](const Message& owner, int end) {
      return i < end ? std::optional(FieldValue{owner, field, i}) : std::nullopt;
    };
    Values(element(a, a_end), element(b, b_end),
           [&] { return fmt::format("{}{}[{}]", prefix, field.name(), i); });
  }
}

void Differences::Maps(const Message& a, const Message& b, const FieldDescriptor& map,
                       const std::string& prefix) {
  const std::vector<const Message*> a_entries = SortedEntries(a, map);
  const std::vector<const Message*> b_entries = SortedEntries(b, map);
  for (size_t i = 0, j = 0; i < a_entries.size() || j < b_entries.size();) {
    const bool a_is_left = i < a_entries.size();
    const bool b_is_left = j < b_entries.size();
    const bool in_a = a_is_left && !(b_is_left && KeyIsLess(*b_entries[j], *a_entries[i]));
    const bool in_b = b_is_left && !(a_is_left && KeyIsLess(*a_entries[i], *b_entries[j]));
    const Message& entry = in_a ? *a_entries[i] : *b_entries[j];
    Values(in_a ? std::optional(ValueOf(*a_entries[i++])) : std::nullopt,
           in_b ? std::optional(ValueOf(*b_entries[j++])) : std::nullopt, [&] {
             std::string path = fmt::format("{}{}[", prefix, map.name());
             AppendScalarText(path, KeyOf(entry));
             return path += ']';
           });
  }
}

}  // namespace tfdig::message
