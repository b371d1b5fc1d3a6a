#include "tfdig/proto/encoding.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <climits>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/text.h"
#include "tfdig/proto/canonical.h"
#include "tfdig/proto/fields.h"
#include "tfdig/proto/json_writer.h"
#include "tfdig/proto/readers.h"
#include "tfdig/proto/text_writer.h"
#include "tfdig/proto/wire_fault.h"

namespace tfdig {
namespace {

thread_local bool met_bad_utf8 = false;

// Protobuf tells of a string that is not UTF-8 only by a line on standard error. Before version 22
// that line can be caught, so that our errors say it instead and no second pass is needed.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
constexpr bool kHearsOfBadUtf8 = false;
#else
constexpr bool kHearsOfBadUtf8 = true;
void FilterProtobufLog(google::protobuf::LogLevel level, const char* file, int line,
                       const std::string& text);
google::protobuf::LogHandler* const kEarlierLogHandler =
    google::protobuf::SetLogHandler(FilterProtobufLog);

void FilterProtobufLog(google::protobuf::LogLevel level, const char* file, int line,
                       const std::string& text) {
  if (text.find("invalid UTF-8") != std::string::npos) {
    met_bad_utf8 = true;
  } else if (kEarlierLogHandler != nullptr) {
    kEarlierLogHandler(level, file, line, text);
  }
}
#endif

bool ParsesWithinNesting(std::string_view bytes, Message& message) {
  const int size = static_cast<int>(bytes.size());
  // Only the slower way of parsing takes a limit.
  if (MaxNesting() == kDefaultMaxNesting) return message.ParseFromArray(bytes.data(), size);
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()), size);
  in.SetRecursionLimit(MaxNesting());
  return message.ParseFromCodedStream(&in) && in.ConsumedEntireMessage();
}

void CheckMessageSize(size_t size, std::string_view file) {
  if (size <= INT_MAX) return;
  throw Unsupported({.file = std::string(file),
                     .cause = fmt::format("the message takes {}, and protobuf's limit is 2 GiB",
                                          HumanBytes(size))});
}

constexpr size_t kOpeningSize = 16 * kKiB;
constexpr std::string_view kBlanks = " \t\r\n";

void DropBlanksAndComments(std::string_view& text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    if (!text.starts_with('#')) return;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

std::string_view TakeFieldName(std::string_view& text) {
  const auto end = std::ranges::find_if(
      text, [](char c) { return std::isalnum(static_cast<uint8_t>(c)) == 0 && c != '_'; });
  const std::string_view name(text.begin(), end);
  text.remove_prefix(name.size());
  return name;
}

struct Opening {
  Encoding encoding = Encoding::kBinary;
  std::string_view first_name;
};

// A binary message can start with a line feed and a letter or brace, but soon has a control byte.
Opening ReadOpening(std::string_view text) {
  if (HasControlByte(text)) return {};
  const bool has_comment = Trim(text).starts_with("# ");
  DropBlanksAndComments(text);
  if (text.empty()) return {has_comment ? Encoding::kText : Encoding::kBinary};
  if (text.starts_with('{')) {
    text.remove_prefix(1);
    DropBlanksAndComments(text);
    if (text.empty() || text.starts_with('}')) return {Encoding::kJson};
    if (!text.starts_with('"')) return {};
    text.remove_prefix(1);
    return {Encoding::kJson, TakeFieldName(text)};
  }
  const std::string_view name = TakeFieldName(text);
  DropBlanksAndComments(text);
  if (name.empty() || std::isdigit(static_cast<uint8_t>(name[0])) != 0) return {};
  if (text.find_first_of(":{<") != 0) return {};
  return {Encoding::kText, name};
}

}  // namespace

bool HasControlByte(std::string_view bytes) {
  return std::ranges::any_of(bytes, [](char c) {
    return static_cast<uint8_t>(c) < ' ' && kBlanks.find(c) == std::string_view::npos;
  });
}

std::string LineAt(std::string_view text, size_t offset) {
  return fmt::format("line {}", std::ranges::count(text.substr(0, offset), '\n') + 1);
}

std::string SnakeCase(std::string_view name) {
  std::string snake;
  for (const char c : name) {
    const bool is_capital = c >= 'A' && c <= 'Z';
    if (is_capital && !snake.empty()) snake += '_';
    snake += is_capital ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return snake;
}

std::string_view EncodingName(Encoding encoding) {
  if (encoding == Encoding::kBinary) return "binary";
  return encoding == Encoding::kText ? "text" : "json";
}

Encoding DetectEncoding(std::string_view head) {
  return ReadOpening(DecodeHead(head.substr(0, kOpeningSize))).encoding;
}

std::string FirstFieldName(std::string_view head) {
  const std::string text = DecodeHead(head.substr(0, kOpeningSize));
  const Opening opening = ReadOpening(text);
  const std::string name = opening.encoding == Encoding::kJson ? SnakeCase(opening.first_name)
                                                               : std::string(opening.first_name);
  return std::string(PresentSpelling(name).value_or(name));
}

void ParseBinary(std::string_view bytes, Message& message, std::string_view file) {
  CheckMessageSize(bytes.size(), file);
  if (ParsesWithinNesting(bytes, message)) return;
  Problem problem = FindWireFault(bytes, *message.GetDescriptor());
  problem.file = file;
  throw Damaged(std::move(problem));
}

void ParseMessage(const Bytes& bytes, Encoding encoding, Message& message, std::string_view file,
                  std::vector<std::string>* skipped) {
  if (encoding == Encoding::kBinary) return ParseBinary(bytes.view, message, file);
  At(file, "", [&] {
    const Bytes text = DecodeText(bytes);
    CheckMessageSize(text.size(), file);
    if (encoding == Encoding::kText) return ReadText(text.view, message, skipped);
    ReadJson(text.view, message, skipped);
  });
}

std::string CanonicalBytes(const Message& message) {
  const size_t size = message.ByteSizeLong();
  CheckMessageSize(size, "");
  std::string bytes(size, '\0');
  {
    google::protobuf::io::ArrayOutputStream array(bytes.data(), static_cast<int>(size));
    google::protobuf::io::CodedOutputStream coded(&array);
    coded.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&coded);
  }
  return bytes;
}

std::string SerializeBinary(const Message& message) {
  met_bad_utf8 = !kHearsOfBadUtf8;
  const auto check = [&] {
    const auto path = std::exchange(met_bad_utf8, false) ? FindBadUtf8(message) : std::nullopt;
    if (!path) return;
    throw Unsupported(
        {.place = *path,
         .cause = fmt::format("the string is not valid UTF-8, so no reader would take the {}",
                              message.GetTypeName())});
  };
  check();
  std::string bytes = CanonicalBytes(message);
  check();
  return bytes;
}

void WriteMessage(const Message& message, Encoding encoding, Sink& out) {
  if (encoding == Encoding::kBinary) return out.Write(SerializeBinary(message));
  if (encoding == Encoding::kText) return WriteText(message, out);
  WriteJson(message, JsonLayout::kIndented, out);
}

}  // namespace tfdig
