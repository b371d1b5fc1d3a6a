// Protobuf's own JSON reader names no line, and skips unknown names without a word.
#include <google/protobuf/any.pb.h>

#include <algorithm>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/json_library.h"
#include "tfdig/proto/json_scalar.h"
#include "tfdig/proto/readers.h"

namespace tfdig {
namespace {

// The parser's events, with the kinds of scalar folded into one.
class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
 public:
  virtual ~JsonHandler() = default;

  bool Bool(bool value) { return Scalar({JsonScalar::kBoolean, value ? "true" : "false"}); }
  bool RawNumber(const char* text, size_t size, bool /*copy*/) {
    return Scalar({JsonScalar::kNumber, {text, size}});
  }
  bool String(const char* text, size_t size, bool /*copy*/) {
    return Scalar({JsonScalar::kString, {text, size}});
  }
  bool Key(const char* text, size_t size, bool /*copy*/) { return Member({text, size}); }
  bool EndObject(size_t /*count*/) { return CloseObject(); }
  bool EndArray(size_t /*count*/) { return CloseArray(); }
  virtual bool Null() = 0;
  virtual bool StartObject() = 0;
  virtual bool StartArray() = 0;

 protected:
  JsonHandler(std::string_view text, size_t offset)
      : text_(text), stream_(text.data() + offset, text.size() - offset) {}

  virtual bool Scalar(const JsonScalar& scalar) = 0;
  virtual bool Member(const std::string& name) = 0;
  virtual bool CloseObject() = 0;
  virtual bool CloseArray() = 0;

  void Run() {
    constexpr unsigned kFlags =
        rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream_, *this);
    if (!result.IsError() || result.Code() == rapidjson::kParseErrorTermination) return;
    if (offset() >= text_.size()) Fail("truncated: the JSON ends within a message");
    Fail("not valid JSON: " +
         Lower(WithoutSuffix(rapidjson::GetParseError_En(result.Code()), ".")));
  }

  std::string_view text() const { return text_; }
  // Of the next byte, which is still the brace when an object starts.
  size_t offset() const { return stream_.src_ - text_.data(); }

  [[noreturn]] void Fail(std::string cause, std::string way_out = {}) const {
    const size_t place = std::min(offset(), std::max<size_t>(text_.size(), 1) - 1);
    throw Damaged({"", LineAt(text_, place), std::move(cause), std::move(way_out)});
  }

 private:
  std::string_view text_;
  rapidjson::MemoryStream stream_;
};

// Looks ahead for the "@type" of the object at an offset, which need not be its first member.
class AnyTypeFinder final : JsonHandler {
 public:
  AnyTypeFinder(std::string_view text, size_t offset) : JsonHandler(text, offset) { Run(); }

  std::string url;

 private:
  bool Scalar(const JsonScalar& scalar) override {
    if (is_next_) url = scalar.text;
    return !is_next_;
  }
  bool Member(const std::string& name) override {
    is_next_ = depth_ == 1 && name == "@type";
    return true;
  }
  bool Null() override { return !is_next_; }
  bool StartObject() override { return ++depth_ > 0; }
  bool CloseObject() override { return --depth_ > 0; }
  bool StartArray() override { return !is_next_; }
  bool CloseArray() override { return true; }

  int64_t depth_ = 0;
  bool is_next_ = false;
};

const FieldDescriptor* FieldOfJsonName(const Descriptor& type, const std::string& name) {
  if (const auto* field = type.FindFieldByCamelcaseName(name)) return field;
  if (const auto* field = type.FindFieldByName(name)) return field;
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->json_name() == name) return type.field(i);
  }
  const auto renamed = PresentSpelling(SnakeCase(name));
  return renamed ? type.FindFieldByName(std::string(*renamed)) : nullptr;
}

class JsonReader final : JsonHandler {
 public:
  JsonReader(std::string_view text, Message& root, bool skips_unknown)
      : JsonHandler(text, 0), root_(root), skips_unknown_(skips_unknown) {
    Run();
  }

  std::set<std::string> unknown_names;

 private:
  // An open object or array.
  struct Frame {
    enum Kind { kMessage, kMap, kList };

    Kind kind;
    // Where the next value goes. With no field, that value is passed over.
    Message* message;
    const FieldDescriptor* field = nullptr;
    int nesting = 0;
    std::vector<const void*> given;  // the fields and oneofs of a message so far
    Message* map_owner = nullptr;
    const FieldDescriptor* map = nullptr;
    std::set<std::string> map_keys;
    google::protobuf::Any* any = nullptr;  // which takes the content at the end
    std::unique_ptr<Message> content;
  };

  bool IsPassingOver() const {
    return passed_depth_ > 0 || (!frames_.empty() && frames_.back().field == nullptr);
  }

  bool Member(const std::string& name) override {
    if (passed_depth_ > 0) return true;
    Frame& frame = frames_.back();
    if (frame.kind == Frame::kMap) {
      StartEntry(frame, name);
    } else {
      frame.field = frame.any && name == "@type" ? nullptr : FindField(frame, name);
    }
    return true;
  }

  const FieldDescriptor* FindField(Frame& frame, const std::string& name) {
    const Descriptor& type = *frame.message->GetDescriptor();
    const FieldDescriptor* field = FieldOfJsonName(type, name);
    if (field == nullptr && !skips_unknown_) {
      Fail(fmt::format("message type \"{}\" has no field named \"{}\"", type.full_name(), name));
    }
    if (field == nullptr) unknown_names.insert(name);
    return field;
  }

  void StartEntry(Frame& frame, const std::string& key) {
    if (!frame.map_keys.insert(key).second) Fail(fmt::format("the key \"{}\" comes twice", key));
    frame.message = frame.map_owner->GetReflection()->AddMessage(frame.map_owner, frame.map);
    frame.field = &ValueOf(*frame.message).field;
    Store({JsonScalar::kString, key}, *frame.message, KeyOf(*frame.message).field);
  }

  // The frame that takes the value which starts here.
  Frame& Destination() {
    if (frames_.empty()) Fail("a message is a JSON object");
    Frame& frame = frames_.back();
    if (frame.kind != Frame::kMessage) return frame;
    const auto* oneof = frame.field->containing_oneof();
    const void* slot = oneof ? static_cast<const void*>(oneof) : frame.field;
    if (std::ranges::find(frame.given, slot) != frame.given.end()) {
      Fail(fmt::format("\"{}\" is given twice", oneof ? oneof->name() : frame.field->name()));
    }
    frame.given.push_back(slot);
    return frame;
  }

  static bool WantsMany(const Frame& frame) {
    return frame.kind == Frame::kMessage && frame.field->is_repeated();
  }

  static Message& NewChild(const Frame& frame) {
    const auto& reflection = *frame.message->GetReflection();
    return frame.field->is_repeated() ? *reflection.AddMessage(frame.message, frame.field)
                                      : *reflection.MutableMessage(frame.message, frame.field);
  }

  bool Scalar(const JsonScalar& scalar) override {
    if (IsPassingOver()) return true;
    const Frame& frame = Destination();
    if (WantsMany(frame)) Mismatch(*frame.field, "a single value");
    const Descriptor* type = frame.field->message_type();
    if (type != nullptr && IsWrapper(*type)) {
      Store(scalar, NewChild(frame), *type->field(0));
    } else {
      Store(scalar, *frame.message, *frame.field);
    }
    return true;
  }

  void Store(const JsonScalar& scalar, Message& message, const FieldDescriptor& field) {
    if (StoreJsonScalar(scalar, message, field)) return;
    const std::string_view quote = scalar.type == JsonScalar::kString ? "\"" : "";
    Mismatch(field, fmt::format("{0}{1}{0}", quote, scalar.text.substr(0, 60)));
  }

  // As a member, null leaves the field unset.
  bool Null() override {
    if (IsPassingOver() || (!frames_.empty() && frames_.back().kind == Frame::kMessage))
      return true;
    Mismatch(*Destination().field, "null");
  }

  bool StartObject() override {
    if (IsPassingOver()) return ++passed_depth_ > 0;
    if (frames_.empty()) return StartMessage(root_, 0);
    const Frame& frame = Destination();
    if (frame.field->is_map()) {
      frames_.push_back({.kind = Frame::kMap,
                         .nesting = frame.nesting + 1,
                         .map_owner = frame.message,
                         .map = frame.field});
      return true;
    }
    if (WantsMany(frame) || frame.field->message_type() == nullptr) {
      Mismatch(*frame.field, "an object");
    }
    return StartMessage(NewChild(frame), frame.nesting + 1);
  }

  bool StartMessage(Message& message, int nesting) {
    if (nesting > MaxNesting()) {
      const Problem problem = NestedTooDeeply("messages");
      Fail(problem.cause, problem.way_out);
    }
    Frame frame{.kind = Frame::kMessage, .message = &message, .nesting = nesting};
    if (IsAny(*message.GetDescriptor())) {
      if (std::string url = AnyTypeFinder(text(), offset()).url; !url.empty()) {
        frame.content = NewAnyContent(url);
        if (!frame.content) Fail(fmt::format("the Any holds \"{}\", an unknown type", url));
        frame.message = frame.content.get();
        frame.any = static_cast<google::protobuf::Any*>(&message);
        frame.any->set_type_url(std::move(url));
      }
    }
    frames_.push_back(std::move(frame));
    return true;
  }

  bool StartArray() override {
    if (IsPassingOver()) return ++passed_depth_ > 0;
    const Frame& frame = Destination();
    if (!WantsMany(frame) || frame.field->is_map()) Mismatch(*frame.field, "an array");
    frames_.push_back({Frame::kList, frame.message, frame.field, frame.nesting});
    return true;
  }

  bool CloseArray() override { return CloseObject(); }
  bool CloseObject() override {
    if (passed_depth_ > 0) return --passed_depth_ >= 0;
    const Frame& frame = frames_.back();
    if (frame.any != nullptr) frame.any->set_value(SerializeBinary(*frame.content));
    frames_.pop_back();
    return true;
  }

  [[noreturn]] void Mismatch(const FieldDescriptor& field, std::string_view given) const {
    Fail(fmt::format("{} does not suit the field \"{}\" ({})", given, field.name(),
                     TypeName(field)));
  }

  Message& root_;
  bool skips_unknown_;
  std::vector<Frame> frames_;
  int64_t passed_depth_ = 0;
};

}  // namespace

void ReadJson(std::string_view text, Message& message, std::vector<std::string>* skipped) {
  // The parser would take it for the end.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw Damaged({.place = LineAt(text, zero), .cause = "not valid JSON: a zero byte"});
  }
  if (!IsUtf8(text))
    throw Damaged(
        {.cause = "not valid JSON: it is not UTF-8", .way_out = "save the file as UTF-8"});
  message.Clear();
  const JsonReader reader(text, message, skipped != nullptr);
  if (skipped == nullptr) return;
  skipped->insert(skipped->end(), reader.unknown_names.begin(), reader.unknown_names.end());
}

}  // namespace tfdig
