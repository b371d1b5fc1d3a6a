#include "tfdig/rows/record_text.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/rows/print.h"

namespace tfdig::dataset {
namespace {

namespace pb = google::protobuf;

void AppendIndented(std::string& out, std::string_view text) {
  for (const std::string_view line : Split(text, '\n')) {
    if (line.empty()) continue;
    const size_t start = (out += "  ").size();
    Abbreviate(out += line, start);
    out += '\n';
  }
}

}  // namespace

bool AppendUnknownFields(std::string& out, std::string_view record) {
  pb::UnknownFieldSet fields;
  if (record.size() > INT32_MAX || !fields.ParseFromArray(record.data(), record.size()) ||
      fields.empty()) {
    return false;
  }
  std::string text;
  if (!pb::TextFormat::PrintUnknownFieldsToString(fields, &text)) return false;
  AppendIndented(out, text);
  return true;
}

struct RecordSchema::State {
  pb::SimpleDescriptorDatabase given;
  // Protobuf's own types, which a set made without --include_imports leaves out.
  pb::DescriptorPoolDatabase built_in{*pb::DescriptorPool::generated_pool()};
  pb::MergedDescriptorDatabase both{&given, &built_in};
  pb::DescriptorPool pool{&both};
  pb::DynamicMessageFactory factory;
  const pb::Message* prototype = nullptr;
};

RecordSchema::RecordSchema(std::string_view descriptors, const std::string& file,
                           const std::string& type)
    : state_(std::make_unique<State>()) {
  constexpr const char* kHowToMake = "make it with protoc --include_imports --descriptor_set_out";
  pb::FileDescriptorSet set;
  if (descriptors.size() > INT32_MAX ||
      !set.ParseFromArray(descriptors.data(), descriptors.size()) || set.file().empty()) {
    throw Error(ErrorCode::kUsage, {file, "", "it is not a FileDescriptorSet", kHowToMake});
  }
  for (const pb::FileDescriptorProto& proto : set.file()) state_->given.Add(proto);
  if (const pb::Descriptor* descriptor = state_->pool.FindMessageTypeByName(type)) {
    state_->prototype = state_->factory.GetPrototype(descriptor);
    return;
  }
  std::vector<std::string> names;
  if (!state_->given.FindAllMessageNames(&names)) names.clear();
  if (std::ranges::count(names, type) > 0) {
    throw Error(ErrorCode::kUsage,
                {file, "", "it lacks files that " + type + " needs", kHowToMake});
  }
  throw NotFound(
      {file, "", fmt::format("it has no message '{}'", type), "it has " + JoinSome(names)});
}

RecordSchema::~RecordSchema() = default;

void RecordSchema::Append(std::string& out, std::string_view record, bool as_json) const {
  const std::unique_ptr<pb::Message> message(state_->prototype->New());
  if (record.size() > INT32_MAX || !message->ParsePartialFromArray(record.data(), record.size())) {
    throw Damaged({.cause = fmt::format("it is not a {}", message->GetTypeName())});
  }
  std::string text;
  if (!as_json) {
    if (!pb::TextFormat::PrintToString(*message, &text))
      throw Unsupported({.cause = "it cannot be printed as text"});
    return AppendIndented(out, text);
  }
  const size_t size = message->ByteSizeLong();
  message->DiscardUnknownFields();
  if (message->ByteSizeLong() != size) {
    throw Unsupported({.cause = fmt::format("it has fields that {} lacks, and JSON would drop them",
                                            message->GetTypeName()),
                       .way_out = "check --type, or print it without --json"});
  }
  pb::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  const auto status = pb::util::MessageToJsonString(*message, &text, options);
  if (!status.ok()) throw Unsupported({.cause = status.ToString()});
  out.append(text).append("\n");
}

}  // namespace tfdig::dataset
