// The kind `message`.
#pragma once

#include <functional>
#include <memory>

#include "tfdig/message/reader.h"
#include "tfdig/verbs/family.h"

namespace tfdig::message {

class MessageFile final : public Artifact {
 public:
  MessageFile(Input& input, Context& context);

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  // Null for a stream.
  const Message* message() override;

  const Descriptor& type() const { return *format_.type; }
  bool is_stream() const { return format_.is_delimited; }

  MessageReader Read() const { return {source_, format_}; }
  // Tells the user what a reader has left out.
  void NoteDropped(const MessageReader& reader) const;
  void ForEach(const std::function<void(const Message&)>& visit);

 private:
  Table ListMessages();

  FileFormat format_;
  SourcePtr source_;
  std::unique_ptr<Message> single_;
};

// Null unless it is a file of the kind `message` opened with --delimited.
MessageFile* AsStream(Artifact& artifact);

}  // namespace tfdig::message
