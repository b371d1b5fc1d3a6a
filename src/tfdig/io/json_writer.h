// Writing JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tfdig/base/value.h"

namespace tfdig {

// A name. A byte that is not valid UTF-8 becomes the text \xNN, so the result is always a string.
// Control characters, those of C1 too, are escaped, so it is safe on a terminal.
void AppendJsonString(std::string& out, std::string_view text);
// Data: a string if it is valid UTF-8, else {"base64": "..."}.
void AppendJsonBytes(std::string& out, std::string_view bytes);
// The fewest digits that read back the same, always with a "." or an exponent. What is not finite
// becomes "NaN", "Infinity" or "-Infinity", in quotes.
void AppendJsonNumber(std::string& out, double number);
void AppendJsonNumber(std::string& out, float number);
void AppendJsonNumber(std::string& out, int64_t number);
void AppendJsonNumber(std::string& out, uint64_t number);

// On one line.
void AppendJson(std::string& out, const Value& value);
std::string ToJson(const Value& value);

}  // namespace tfdig
