// Whole messages in their three encodings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/bytes.h"
#include "tfdig/io/sink.h"

namespace google::protobuf {
class Message;
}

namespace tfdig {

using Message = google::protobuf::Message;

enum class Encoding { kBinary, kText, kJson };

// "binary", "text" or "json"
std::string_view EncodingName(Encoding encoding);

// Judges by the first bytes, after any byte order mark.
Encoding DetectEncoding(std::string_view head);
// The first field name of a text or JSON message, after marks and comments, in the schema's own
// spelling (dev_stats, not devStats). Empty if `head` is binary. For sniffing.
std::string FirstFieldName(std::string_view head);

// Each replaces the content of `message`, and throws damage that names `file`: "truncated" for a
// cut binary message, and the line and the bad word for text.
void ParseBinary(std::string_view bytes, Message& message, std::string_view file);
// Takes CRLF, byte order marks and UTF-16, and the older names of renamed fields. A field of a
// later TensorFlow has no number to be kept under, so it is skipped, and its name goes to
// `skipped`. If that is null, such a field is an error.
void ParseMessage(const Bytes& bytes, Encoding encoding, Message& message, std::string_view file,
                  std::vector<std::string>* skipped = nullptr);

// With maps in key order, so that equal messages give equal bytes. Refuses more than 2 GiB.
std::string SerializeBinary(const Message& message);
// Text is as Python's str() gives it.
void WriteMessage(const Message& message, Encoding encoding, Sink& out);

}  // namespace tfdig
