#include "tfdig/proto/json_writer.h"

#include <google/protobuf/any.pb.h>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/base64.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/proto/fields.h"
#include "tfdig/proto/text_writer.h"

namespace tfdig {
namespace {

void AppendQuotedScalar(std::string& out, const FieldValue& value) {
  out += '"';
  AppendScalarText(out, value);
  out += '"';
}

Error UnspeakableAny(const google::protobuf::Any& any, std::string_view why) {
  return Unsupported(
      {.cause = fmt::format("JSON cannot hold the Any of '{}', because {}", any.type_url(), why),
       .way_out = "write .pb or .pbtxt"});
}

std::unique_ptr<Message> Unpack(const google::protobuf::Any& any) {
  std::unique_ptr<Message> content = NewAnyContent(any.type_url());
  if (!content) throw UnspeakableAny(any, "tfdig does not know that type");
  if (!content->ParseFromString(any.value())) throw UnspeakableAny(any, "its bytes do not parse");
  if (!UnknownFields(*content).empty()) throw UnspeakableAny(any, "it has unknown fields");
  return content;
}

class JsonWriter {
 public:
  JsonWriter(JsonLayout layout, Sink& out)
      : is_indented_(layout == JsonLayout::kIndented), out_(out) {}

  void Write(const Message& message) {
    Object(message);
    out_.Write(text_ += '\n');
  }

 private:
  void Object(const Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    if (IsWrapper(type)) return Item({message, *type.field(0)});
    Open('{');
    if (IsAny(type)) {
      AnyMembers(static_cast<const google::protobuf::Any&>(message));
    } else {
      Members(message);
    }
    Close('}');
  }

  void AnyMembers(const google::protobuf::Any& any) {
    if (any.type_url().empty() && any.value().empty()) return;
    if (depth_ > 2 * MaxNesting()) throw UnspeakableAny(any, "it is nested too deeply");
    Name("@type");
    AppendJsonString(text_, any.type_url());
    Members(*Unpack(any));
  }

  void Members(const Message& message) {
    for (const FieldDescriptor* field : FieldsOf(message)) {
      Name(field->json_name());
      if (field->is_map()) {
        Map(message, *field);
      } else if (field->is_repeated()) {
        List(message, *field);
      } else {
        Item({message, *field});
      }
    }
  }

  void Map(const Message& message, const FieldDescriptor& map) {
    Open('{');
    for (const Message* entry : SortedEntries(message, map)) {
      const FieldValue key = KeyOf(*entry);
      std::string number;
      if (key.field.type() != FieldDescriptor::TYPE_STRING) AppendScalarText(number, key);
      Name(number.empty() ? key.String() : number);
      Item(ValueOf(*entry));
    }
    Close('}');
  }

  void List(const Message& message, const FieldDescriptor& field) {
    Open('[');
    for (auto [i, end] = IndexesOf(message, field); i < end; ++i) {
      Separate();
      Item({message, field, i});
    }
    Close(']');
  }

  void Item(const FieldValue& value) {
    if (value.field.message_type() != nullptr) {
      Object(value.Child());
    } else {
      AppendScalarJson(text_, value);
    }
    if (text_.size() < 64 * kKiB) return;
    out_.Write(text_);
    text_.clear();
  }

  void Name(std::string_view name) {
    Separate();
    AppendJsonString(text_, name);
    text_ += is_indented_ ? ": " : ":";
  }

  void Separate() {
    if (!std::exchange(is_first_, false)) text_ += ',';
    BreakLine();
  }

  void Open(char bracket) {
    text_ += bracket;
    ++depth_;
    is_first_ = true;
  }

  void Close(char bracket) {
    --depth_;
    if (!std::exchange(is_first_, false)) BreakLine();
    text_ += bracket;
  }

  void BreakLine() {
    if (is_indented_) text_.append(1, '\n').append(2 * depth_, ' ');
  }

  bool is_indented_;
  Sink& out_;
  std::string text_;
  int depth_ = 0;
  bool is_first_ = true;
};

}  // namespace

void AppendScalarJson(std::string& out, const FieldValue& value) {
  switch (value.field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT64:
    case FieldDescriptor::CPPTYPE_UINT64:
      return AppendQuotedScalar(out, value);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return AppendJsonNumber(out, value.Float());
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return AppendJsonNumber(out, value.Double());
    case FieldDescriptor::CPPTYPE_ENUM:
      if (value.field.enum_type()->FindValueByNumber(value.Signed()) == nullptr) break;
      return AppendQuotedScalar(out, value);
    case FieldDescriptor::CPPTYPE_STRING: {
      if (value.field.type() == FieldDescriptor::TYPE_STRING) {
        return AppendJsonString(out, value.String());
      }
      AppendBase64(out += '"', value.String());
      out += '"';
      return;
    }
    default:
      break;
  }
  AppendScalarText(out, value);
}

void WriteJson(const Message& message, JsonLayout layout, Sink& out) {
  JsonWriter(layout, out).Write(message);
}

}  // namespace tfdig
