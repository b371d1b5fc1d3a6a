// Protobuf's JSON mapping. The library's own writer stops at a depth of 64 and leaves maps
// unordered.
#pragma once

#include <string>

#include "tfdig/io/sink.h"
#include "tfdig/proto/encoding.h"

namespace tfdig {

struct FieldValue;

enum class JsonLayout { kIndented, kOneLine };

// Ends with a line feed. Refuses an Any whose content it cannot spell in full.
void WriteJson(const Message& message, JsonLayout layout, Sink& out);

// A value that is no message.
void AppendScalarJson(std::string& out, const FieldValue& value);

}  // namespace tfdig
