// Printing for people.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/base/findings.h"
#include "tfdig/io/sink.h"

namespace tfdig {

// Spells out as \xNN or \uNNNN whatever could move the cursor or reorder the line. All text from a
// file passes through this before a terminal sees it; PrintFindings does so itself.
std::string Printable(std::string_view text);

std::string FormatValue(const Value& value, Unit unit);

struct Style {
  bool json = false;
  bool colour = false;
};

void PrintFindings(const Findings& findings, Style style, Sink& out);

}  // namespace tfdig
