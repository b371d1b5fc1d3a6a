// Tables and figures of Findings, as markup. Numbers keep their raw value in `data-value`.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "tfdig/report/html.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::report {

// By column, what to put in a cell instead of its value, which still gives the order.
using CellDrawers = std::map<std::string, std::function<Html(const Value& row)>>;

// A row whose member "alarm" is set stands out. With `scripted`, it sorts and filters.
Html TableHtml(const Table& table, const CellDrawers& drawers, bool scripted);
// Whether half a page would hide some of its columns.
bool IsWide(const Table& table);
Html FactsHtml(const Facts& facts);
// A bar of that share of its cell, in a colour's class.
Html Meter(double share, std::string_view colour = "c0");

}  // namespace tfdig::report
