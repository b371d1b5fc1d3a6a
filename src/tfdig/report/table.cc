#include "tfdig/report/table.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/report/details.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

constexpr size_t kRowsWorthFiltering = 21;
constexpr size_t kLongestFigure = 24;

Html RawValue(const Value& value) {
  return value.number() ? Html(" data-value='{}'", ToJson(value)) : Html();
}

struct ShownColumn {
  const Column* column;
  const CellDrawers::mapped_type* drawer;
  bool is_number;
  bool names_row = false;  // it comes first, and stays in view while the others scroll

  Html Look(bool is_long) const {
    if (names_row) return Html(" class='name{}'", is_number ? " number" : is_long ? " long" : "");
    return is_number ? Html(" class='number'") : is_long ? Html(" class='long'") : Html();
  }

  Html Heading(bool scripted) const {
    const std::string& text = column->heading.empty() ? column->key : column->heading;
    return Html("<th scope='col'{}>{}</th>", Look(false),
                scripted ? Html("<button>{}</button>", text) : Html("{}", text));
  }

  Html Content(const Value& row) const {
    const Value& value = row[column->key];
    if (value.is_null()) return {};
    if (drawer != nullptr) return (*drawer)(row);
    if (column->unit != Unit::kBar) return Html("{}", FormatValue(value, column->unit));
    return Html("<span class='share'>{}</span>{}", FormatValue(value, Unit::kShare),
                Meter(value.number().value_or(0)));
  }

  Html Cell(const Value& row) const {
    const Value& value = row[column->key];
    const auto* text = value.get_if<std::string>();
    const bool is_long = text != nullptr && text->size() > kLongestFigure;
    return Html("<td{}{}>{}</td>", Look(is_long), RawValue(value), Content(row));
  }
};

std::vector<ShownColumn> ShownColumns(const Table& table, const CellDrawers& drawers) {
  std::vector<ShownColumn> shown;
  for (const Column& column : table.columns) {
    const auto filled = std::ranges::find_if(
        table.rows, [&](const Value& row) { return !row[column.key].is_null(); });
    if (filled == table.rows.end()) continue;
    const auto drawer = drawers.find(column.key);
    const bool is_drawn = drawer != drawers.end();
    shown.push_back({&column, is_drawn ? &drawer->second : nullptr,
                     (*filled)[column.key].number() && column.unit != Unit::kBar && !is_drawn});
  }
  const auto name = std::ranges::find_if(shown, [](const ShownColumn& one) {
    return HasWord("name node key before", one.column->key);
  });
  if (name != shown.end()) std::rotate(shown.begin(), name, name + 1);
  if (!shown.empty()) shown.front().names_row = true;
  return shown;
}

}  // namespace

Html TableHtml(const Table& table, const CellDrawers& drawers, bool scripted) {
  const std::vector<ShownColumn> columns = ShownColumns(table, drawers);
  Html html;
  if (scripted && table.rows.size() > kRowsWorthFiltering) {
    html.Add(
        "<div class='tools'><input class='filter' type='search' placeholder='Filter rows' "
        "aria-label='Filter rows'><output>{}</output></div>",
        Counted(table.rows.size(), "row"));
  }
  html.Add("<div class='scroller'{}><table><thead><tr>",
           scripted ? HoldsMarks(table.title) : Html());
  for (const ShownColumn& column : columns) html += column.Heading(scripted);
  html.Add("</tr></thead><tbody>");
  for (const Value& row : table.rows) {
    html += row["alarm"].is_null() ? Html("<tr>") : Html("<tr class='alarm'>");
    for (const ShownColumn& column : columns) html += column.Cell(row);
    html.Add("</tr>\n");
  }
  return html.Add("</tbody></table></div>");
}

bool IsWide(const Table& table) {
  constexpr size_t kRoomInHalf = 72;  // characters
  constexpr size_t kRowsMeasured = 20;
  size_t width = 0;
  for (const ShownColumn& shown : ShownColumns(table, {})) {
    const Column& column = *shown.column;
    size_t widest = column.heading.empty() ? column.key.size() : column.heading.size();
    for (size_t i = 0; i < std::min(table.rows.size(), kRowsMeasured); ++i) {
      widest = std::max(widest, DisplayWidth(FormatValue(table.rows[i][column.key], column.unit)));
    }
    width += widest + 2;
  }
  return width > kRoomInHalf;
}

Html FactsHtml(const Facts& facts) {
  Html html("<dl class='facts'>");
  for (const Fact& fact : facts.items) {
    if (fact.value.is_null()) continue;
    const std::string text = FormatValue(fact.value, fact.unit);
    html.Add("<div><dt>{}</dt><dd{}{}>{}</dd></div>", fact.label,
             text.size() > kLongestFigure ? Html(" class='long'") : Html(), RawValue(fact.value),
             Prose(text));
  }
  return html.Add("</dl>");
}

Html Meter(double share, std::string_view colour) {
  return Html("<span class='meter'><i class='{}' style='width:{}%'></i></span>", colour,
              100 * std::clamp(share, 0.0, 1.0));
}

}  // namespace tfdig::report
