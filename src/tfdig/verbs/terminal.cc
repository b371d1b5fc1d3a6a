#include "tfdig/verbs/terminal.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/json_writer.h"

namespace tfdig {
namespace {

constexpr int kBarWidth = 16;
// One very long cell does not push every row's later columns off the screen.
constexpr size_t kWidestPadding = 100;

std::string Bar(double fraction) {
  constexpr std::string_view kEighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  const long eighths = std::lround(std::clamp(fraction, 0.0, 1.0) * kBarWidth * 8);
  std::string bar = fmt::format("{:5.1f}% ", fraction * 100);
  for (long cell = 0; cell < kBarWidth; ++cell)
    bar += kEighths[std::clamp(eighths - 8 * cell, 0L, 8L)];
  return bar;
}

std::string FormatNumber(const Value& value, double number, Unit unit) {
  if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number > 0 ? "inf" : "-inf";
  const auto* whole = value.get_if<int64_t>();
  const auto* natural = value.get_if<uint64_t>();
  uint64_t magnitude = static_cast<uint64_t>(std::min(std::abs(number) + 0.5, 0x1p63));
  if (whole != nullptr) magnitude = *whole < 0 ? 0 - static_cast<uint64_t>(*whole) : *whole;
  if (natural != nullptr) magnitude = *natural;
  const std::string sign = number < 0 ? "-" : "";
  switch (unit) {
    case Unit::kCount:
      return sign + WithCommas(magnitude);
    case Unit::kBytes:
      return sign + HumanBytes(magnitude);
    case Unit::kGrowth:
      return magnitude == 0 ? "none" : (number < 0 ? "-" : "+") + HumanBytes(magnitude);
    case Unit::kMicros:
      return HumanMicros(number);
    case Unit::kShare:
      return fmt::format("{:.1f}%", number * 100);
    case Unit::kBar:
      return Bar(number);
    case Unit::kAddress:
      return fmt::format("{:#x}", magnitude);
    case Unit::kPlain:
      break;
  }
  return whole != nullptr || natural != nullptr ? ToJson(value) : fmt::format("{:.6g}", number);
}

std::string FormatList(const Value::Array& items, Unit unit) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Value& item : items) parts.push_back(item.is_null() ? "?" : FormatValue(item, unit));
  const bool names = !items.empty() && items.front().get_if<std::string>() != nullptr;
  return names ? Join(parts) : "[" + Join(parts) + "]";
}

std::vector<const Value*> PrintedRows(const Table& table) {
  std::vector<const Value*> rows;
  for (size_t i = 0; i < table.rows.size(); ++i) {
    if (i >= table.unprinted.size() || !table.unprinted[i]) rows.push_back(&table.rows[i]);
  }
  return rows;
}

bool AreOfOneGroup(const Table& table, const Value& a, const Value& b) {
  return std::ranges::all_of(table.columns, [&](const Column& column) {
    return !column.names_group || ToJson(a[column.key]) == ToJson(b[column.key]);
  });
}

class ViewPrinter {
 public:
  ViewPrinter(bool colour, Sink& out) : colour_(colour), out_(out) {}

  void operator()(const Text& text) {
    if (text.lines.empty()) return;
    constexpr std::string_view kColours[] = {"", "32", "33", "31"};
    Begin(text.title);
    for (const std::string& line : text.lines)
      Line(Printable(line), kColours[static_cast<int>(text.tone)]);
  }

  void operator()(const Facts& facts) {
    std::vector<Cells> rows;
    for (const Fact& fact : facts.items) {
      if (!fact.value.is_null())
        rows.push_back({Printable(fact.label), FormatValue(fact.value, fact.unit)});
    }
    if (rows.empty()) return;
    Begin(facts.title);
    Grid(rows, {false, false}, false);
  }

  void operator()(const Table& table) {
    const std::vector<const Value*> printed = PrintedRows(table);
    if (printed.empty()) return;
    std::vector<Cells> rows(printed.size() + 1);
    std::vector<bool> numeric;
    for (const Column& column : table.columns) {
      const auto filled = std::ranges::find_if(
          printed, [&](const Value* row) { return !(*row)[column.key].is_null(); });
      if (filled == printed.end()) continue;
      numeric.push_back((**filled)[column.key].number() && column.unit != Unit::kBar);
      rows[0].push_back(Printable(column.heading.empty() ? column.key : column.heading));
      for (size_t i = 0; i < printed.size(); ++i) {
        const Value& row = *printed[i];
        const bool repeats =
            column.names_group && i > 0 && AreOfOneGroup(table, *printed[i - 1], row);
        rows[i + 1].push_back(repeats ? "" : FormatValue(row[column.key], column.unit));
      }
    }
    Begin(TitleOfPart(table.title, printed.size(), table.rows.size() + table.left_out));
    Grid(rows, numeric, true);
  }

 private:
  using Cells = std::vector<std::string>;

  void Begin(const std::string& title) {
    if (std::exchange(started_, true)) out_.Write("\n");
    indent_ = "";
    if (title.empty()) return;
    Line(Printable(title), "1");
    indent_ = "  ";
  }

  void Grid(const std::vector<Cells>& rows, const std::vector<bool>& right, bool has_heading) {
    std::vector<size_t> widths(right.size());
    for (const Cells& cells : rows) {
      for (size_t i = 0; i < cells.size(); ++i) {
        widths[i] = std::max(widths[i], std::min(kWidestPadding, DisplayWidth(cells[i])));
      }
    }
    std::string line;
    for (const Cells& cells : rows) {
      line.clear();
      for (size_t i = 0; i < cells.size(); ++i) {
        const size_t padding = widths[i] - std::min(widths[i], DisplayWidth(cells[i]));
        line.append(right[i] ? padding : 0, ' ')
            .append(cells[i])
            .append(2 + (right[i] ? 0 : padding), ' ');
      }
      line.erase(line.find_last_not_of(' ') + 1);
      Line(line, has_heading && &cells == rows.data() ? "2" : "");
    }
  }

  void Line(std::string_view line, std::string_view code) {
    const bool paint = colour_ && !code.empty();
    out_.Write(paint ? fmt::format("{}\x1b[{}m{}\x1b[0m\n", indent_, code, line)
                     : fmt::format("{}{}\n", line.empty() ? "" : indent_, line));
  }

  bool colour_;
  Sink& out_;
  bool started_ = false;
  std::string_view indent_;
};

// A row on each line, so that the output can be read and searched as text too.
void PrintJsonRows(const Value::Array& rows, Sink& out) {
  std::string line;
  out.Write("[");
  for (const Value& row : rows) {
    line = &row == rows.data() ? "\n" : ",\n";
    AppendJson(line, row);
    out.Write(line);
  }
  out.Write(rows.empty() ? "]\n" : "\n]\n");
}

}  // namespace

std::string FormatValue(const Value& value, Unit unit) {
  if (value.is_null()) return "";
  if (const std::optional<double> number = value.number())
    return FormatNumber(value, *number, unit);
  if (const auto* text = value.get_if<std::string>()) return Printable(*text);
  if (const auto* truth = value.get_if<bool>()) return *truth ? "yes" : "no";
  if (const auto* items = value.get_if<Value::Array>()) return FormatList(*items, unit);
  return Printable(ToJson(value));
}

void PrintFindings(const Findings& findings, Style style, Sink& out) {
  if (!style.json) {
    ViewPrinter printer(style.colour, out);
    for (const Block& block : findings.view) std::visit(printer, block);
  } else if (findings.is_listing) {
    const auto is_table = [](const Block& block) { return std::holds_alternative<Table>(block); };
    const auto table = std::find_if(findings.view.begin(), findings.view.end(), is_table);
    if (table != findings.view.end()) PrintJsonRows(std::get<Table>(*table).rows, out);
  } else if (!findings.data.is_null()) {
    out.Write(ToJson(findings.data) + "\n");
  }
}

}  // namespace tfdig
