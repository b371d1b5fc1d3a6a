#include "tfdig/verbs/message/writer.h"

#include "tfdig/base/strings.h"
#include "tfdig/proto/delimited.h"
#include "tfdig/proto/json_writer.h"
#include "tfdig/verbs/message/file.h"
#include "tfdig/verbs/message/flags.h"

namespace tfdig::message {

void WriteInStream(const Message& message, Encoding encoding, Sink& out) {
  if (encoding == Encoding::kBinary) return out.Write(SerializeDelimited(message));
  if (encoding == Encoding::kJson) return WriteJson(message, JsonLayout::kOneLine, out);
  out.Write(kTextSeparator);
  out.Write("\n");
  WriteMessage(message, encoding, out);
}

void UnknownFieldTally::Add(const Message& message) {
  for (std::string& name : UnknownFields(message)) names_.insert(std::move(name));
}

Findings Convert(Sources sources, Encoding encoding, const std::string& destination,
                 Context& context) {
  Output output(destination, context.output_options());
  Sink& out = output.Stream();
  UnknownFieldTally dropped;
  uint64_t count = 0;
  std::string type;
  for (const ArtifactPtr& source : sources) {
    MessageFile* stream = AsStream(*source);
    const auto write = [&](const Message& message) {
      if (encoding != Encoding::kBinary) dropped.Add(message);
      if (!dropped.empty() && !context.options[kDropUnknownFlag]) {
        throw Unsupported(
            {.file = source->path(),
             .cause = fmt::format("{} cannot hold the fields that tfdig does not know: {}",
                                  EncodingName(encoding), JoinSome(dropped.names(), 5)),
             .way_out = "write .pb, which keeps them, or pass --drop-unknown"});
      }
      At(source->path(), "", [&] {
        stream ? WriteInStream(message, encoding, out) : WriteMessage(message, encoding, out);
      });
      ++count;
    };
    type = stream ? stream->type().full_name() : source->message()->GetTypeName();
    source->RefuseSkippedFields();
    stream ? stream->ForEach(write) : write(*source->message());
  }
  output.Commit();

  if (!dropped.empty()) context.note("left out unknown fields: " + JoinSome(dropped.names()));
  Findings findings;
  findings.data = Value::Object({{"type", type},
                                 {"encoding", EncodingName(encoding)},
                                 {"messages", count},
                                 {"dropped_fields", dropped.names()}});
  findings.Say(fmt::format("Wrote {} as {} to {}", Counted(count, type + " message"),
                           EncodingName(encoding), destination));
  return findings;
}

}  // namespace tfdig::message
