// The text format, as Python's str() of a message gives it.
#pragma once

#include <string>

#include "tfdig/io/sink.h"
#include "tfdig/proto/encoding.h"

namespace tfdig {

struct FieldValue;

// Unlike Python, it escapes the characters beyond ASCII that would steer a terminal.
void WriteText(const Message& message, Sink& out);

// A value that is no message.
void AppendScalarText(std::string& out, const FieldValue& value);

}  // namespace tfdig
