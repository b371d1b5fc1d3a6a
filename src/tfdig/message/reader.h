// The messages of a file: one, or with --delimited any number.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "tfdig/base/progress.h"
#include "tfdig/io/source.h"
#include "tfdig/io/text.h"
#include "tfdig/proto/fields.h"

namespace tfdig::message {

// The line that opens each message of a stream in text. It is no valid text format, so such a
// stream is never taken for one merged message.
constexpr std::string_view kTextSeparator = "---";

struct FileFormat {
  const Descriptor* type;
  Encoding encoding;
  bool is_delimited;
  bool drops_unknown_names;
  bool is_encoding_given;
};

Encoding DetectStreamEncoding(std::string_view head);

class MessageReader {
 public:
  MessageReader(SourcePtr source, const FileFormat& format);

  // False at the end. After it throws damage it may be called again, and goes on if it can.
  bool Next();

  // These describe the last message read.
  const Message& message() const { return *message_; }
  uint64_t index() const { return count_ - 1; }
  // Its offset in a binary file, else its first line.
  uint64_t start() const { return start_; }

  // Ends the reading.
  std::unique_ptr<Message> TakeMessage() { return std::move(message_); }
  const std::set<std::string>& dropped_names() const { return dropped_names_; }

 private:
  bool ReadNext();
  std::optional<Bytes> NextPiece();
  std::optional<Bytes> NextBinaryPiece();
  std::optional<Bytes> NextTextPiece();
  std::optional<Bytes> NextJsonPiece();
  void ParsePiece(const Bytes& piece);
  void ParseStreamPiece(const Bytes& piece);

  SourcePtr source_;
  FileFormat format_;
  Progress progress_;
  std::optional<StreamReader> bytes_;
  std::optional<LineReader> lines_;
  bool is_after_separator_ = false;
  bool has_ended_ = false;
  uint64_t count_ = 0;
  uint64_t start_ = 0;
  std::unique_ptr<Message> message_;
  std::set<std::string> dropped_names_;
};

}  // namespace tfdig::message
