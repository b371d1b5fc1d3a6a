#include "tfdig/verbs/message/file.h"

#include <google/protobuf/wire_format.h>

#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/message/path.h"
#include "tfdig/message/types.h"
#include "tfdig/proto/json_writer.h"
#include "tfdig/proto/text_writer.h"
#include "tfdig/verbs/message/flags.h"
#include "tfdig/verbs/message/writer.h"

namespace tfdig::message {
namespace {

Encoding ChosenEncoding(Input& input, const Options& options) {
  if (const auto given = options[kEncodingFlag]) {
    if (*given == "binary") return Encoding::kBinary;
    return *given == "text" ? Encoding::kText : Encoding::kJson;
  }
  // A stream in text is known for text without --delimited too, so that the error shows its line.
  return DetectStreamEncoding(input.head());
}

FileFormat FormatOf(Input& input, const Options& options) {
  const auto type = options[kTypeFlag];
  if (!type) {
    throw Usage("a message does not tell its type", "name it, as in --type tensorflow.StepStats");
  }
  return {&FindType(*type), ChosenEncoding(input, options), options[kDelimitedFlag],
          options[kDropUnknownFlag], options.Has(kEncodingFlag)};
}

// How much of the messages each top-level field makes up.
class FieldTally {
 public:
  void Add(const Message& message) {
    for (const FieldDescriptor* field : FieldsOf(message)) {
      Use& use = uses_[field->number()];
      const IndexRange range = IndexesOf(message, *field);
      use.field = field;
      use.count += range.end - range.first;
      use.bytes += google::protobuf::internal::WireFormat::FieldByteSize(field, message);
    }
  }

  Table AsTable(std::string title) const {
    Table table{std::move(title),
                {{"name"},
                 {"number"},
                 {"type"},
                 {"count", Unit::kCount},
                 {"size_bytes", Unit::kBytes, "size"}}};
    for (const auto& [number, use] : uses_) {
      table.rows.push_back(Value::Object({{"name", use.field->name()},
                                          {"number", number},
                                          {"type", TypeName(*use.field)},
                                          {"count", use.count},
                                          {"size_bytes", use.bytes}}));
    }
    return table;
  }

 private:
  struct Use {
    const FieldDescriptor* field = nullptr;
    uint64_t count = 0;
    uint64_t bytes = 0;
  };

  std::map<int, Use> uses_;
};

void WarnOfUnknown(const UnknownFieldTally& unknown, Findings& findings) {
  findings.data.Set("unknown_fields", unknown.names());
  if (unknown.empty()) return;
  findings.Say("Unknown fields: " + JoinSome(unknown.names()), Tone::kWarning);
  findings.Say("Either --type is wrong, or another release of TensorFlow wrote them.",
               Tone::kWarning);
}

// What `cat` prints, by --raw and --json.
class ValuePrinter {
 public:
  ValuePrinter(const Context& context, Sink& out)
      : is_raw_(context.options[kRawFlag]), is_json_(context.json()), out_(out) {
    if (is_raw_ && is_json_) throw Usage("--raw and --json exclude each other");
  }

  void Print(const Message& message, bool is_one_of_many) {
    if (is_raw_ && is_one_of_many) return Raw(SerializeBinary(message));
    if (is_raw_) return WriteMessage(message, Encoding::kBinary, out_);
    unknown.Add(message);
    if (is_json_) return WriteInStream(message, Encoding::kJson, out_);
    is_one_of_many ? WriteInStream(message, Encoding::kText, out_) : WriteText(message, out_);
  }

  void PrintPart(const Message& message, std::string_view path, bool is_one_of_many) {
    const std::vector<FieldValue> values = FindValues(message, path);
    for (const FieldValue& value : values) {
      if (value.field.message_type() == nullptr) {
        Scalar(value);
      } else {
        Print(value.Child(), is_one_of_many || (value.field.is_repeated() && !path.ends_with(']')));
      }
    }
  }

  UnknownFieldTally unknown;

 private:
  void Scalar(const FieldValue& value) {
    if (is_raw_ && value.field.cpp_type() != FieldDescriptor::CPPTYPE_STRING) {
      throw Usage(fmt::format("--raw prints messages and strings, and {} is {}", value.field.name(),
                              TypeName(value.field)));
    }
    if (is_raw_) return Raw(value.String());
    std::string line;
    is_json_ ? AppendScalarJson(line, value) : AppendScalarText(line, value);
    out_.Write(line += '\n');
  }

  void Raw(std::string_view bytes) {
    std::string length;
    AppendFixed<uint64_t>(length, bytes.size());
    out_.Write(length);
    out_.Write(bytes);
  }

  bool is_raw_;
  bool is_json_;
  Sink& out_;
};

}  // namespace

MessageFile::MessageFile(Input& input, Context& context)
    : Artifact("message", input.path(), context),
      format_(FormatOf(input, context.options)),
      source_(input.source()) {
  if (source_->size() == 0) context.note(source_->name() + " is empty");
}

const Message* MessageFile::message() {
  if (is_stream()) return nullptr;
  if (!single_) {
    MessageReader reader = Read();
    reader.Next();
    NoteDropped(reader);
    single_ = reader.TakeMessage();
  }
  return single_.get();
}

void MessageFile::NoteDropped(const MessageReader& reader) const {
  const auto& names = reader.dropped_names();
  if (names.empty()) return;
  context().note(fmt::format("{}: left out unknown fields: {}", source_->name(),
                             JoinSome({names.begin(), names.end()})));
}

void MessageFile::ForEach(const std::function<void(const Message&)>& visit) {
  if (!is_stream()) return visit(*message());
  MessageReader reader = Read();
  while (reader.Next()) visit(reader.message());
  NoteDropped(reader);
}

Findings MessageFile::Show() {
  uint64_t count = 0;
  FieldTally tally;
  UnknownFieldTally unknown;
  ForEach([&](const Message& message) {
    ++count;
    tally.Add(message);
    unknown.Add(message);
  });
  Table fields = tally.AsTable("Fields");
  Findings findings;
  findings.data = Value::Object({{"type", type().full_name()},
                                 {"encoding", EncodingName(format_.encoding)},
                                 {"delimited", is_stream()},
                                 {"messages", count},
                                 {"size_bytes", source_->size()},
                                 {"fields", fields.rows}});
  findings.Add(Facts{is_stream() ? "Stream of messages" : "Message",
                     {{"type", type().full_name()},
                      {"encoding", EncodingName(format_.encoding)},
                      {"messages", is_stream() ? Value(count) : Value(), Unit::kCount},
                      {"size", source_->size(), Unit::kBytes}}});
  findings.Add(std::move(fields));
  WarnOfUnknown(unknown, findings);
  return findings;
}

Table MessageFile::List() {
  if (is_stream()) return ListMessages();
  FieldTally tally;
  tally.Add(*message());
  return tally.AsTable("");
}

Table MessageFile::ListMessages() {
  const std::string start = format_.encoding == Encoding::kBinary ? "offset" : "line";
  Table table{"", {{"index"}, {start}, {"size_bytes", Unit::kBytes, "size"}}};
  MessageReader reader = Read();
  while (reader.Next()) {
    table.rows.push_back(Value::Object({{"index", reader.index()},
                                        {start, reader.start()},
                                        {"size_bytes", reader.message().ByteSizeLong()}}));
  }
  NoteDropped(reader);
  return table;
}

void MessageFile::Cat(const std::optional<std::string>& name, Sink& out) {
  ValuePrinter printer(context(), out);
  At(source_->name(), "", [&] {
    ForEach([&](const Message& message) {
      name ? printer.PrintPart(message, *name, is_stream()) : printer.Print(message, is_stream());
    });
  });
  if (printer.unknown.empty()) return;
  context().note("unknown fields are not shown: " + JoinSome(printer.unknown.names()));
}

Findings MessageFile::Verify(const OnDamage& on_damage) {
  uint64_t intact = 0;
  UnknownFieldTally unknown;
  MessageReader reader = Read();
  for (bool has_more = true; has_more;) {
    if (!Intact([&] { has_more = reader.Next(); }, on_damage) || !has_more) continue;
    ++intact;
    unknown.Add(reader.message());
  }
  NoteDropped(reader);
  Findings findings;
  findings.data = Value::Object({{"type", type().full_name()}, {"messages", intact}});
  findings.Say(fmt::format("Parsed {}. The format has no checksums.",
                           Counted(intact, fmt::format("{} message", type().full_name()))));
  WarnOfUnknown(unknown, findings);
  return findings;
}

MessageFile* AsStream(Artifact& artifact) {
  auto* file = dynamic_cast<MessageFile*>(&artifact);
  return file != nullptr && file->is_stream() ? file : nullptr;
}

}  // namespace tfdig::message
