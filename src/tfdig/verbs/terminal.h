// Printing for people.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/io/sink.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

std::string FormatValue(const Value& value, Unit unit);

struct Style {
  bool json = false;
  bool colour = false;
};

void PrintFindings(const Findings& findings, Style style, Sink& out);

}  // namespace tfdig
