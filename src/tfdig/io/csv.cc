#include "tfdig/io/csv.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr int kMostTitleRows = 20;

// Returns false if the line ends inside quotes.
bool SplitCells(std::string_view line, char separator, std::vector<std::string>& cells) {
  size_t count = 0;
  for (bool more = true; more; ++count) {
    if (cells.size() == count) cells.emplace_back();
    std::string& cell = cells[count];
    cell.clear();
    while (line.starts_with(' ')) line.remove_prefix(1);
    for (bool quoted = line.starts_with('"'); quoted;) {
      const size_t close = line.find('"', 1);
      if (close == line.npos) return false;
      quoted = line.substr(close).starts_with("\"\"");
      cell.append(line.substr(1, quoted ? close : close - 1));
      line.remove_prefix(close + 1);
    }
    const size_t end = line.find(separator);
    cell.append(Trim(line.substr(0, end)));
    more = end != line.npos;
    if (more) line.remove_prefix(end + 1);
  }
  cells.resize(count);
  return true;
}

std::optional<char> FirstSeparator(std::string_view line) {
  bool quoted = false;
  for (const char c : line) {
    quoted = quoted != (c == '"');
    if (!quoted && kSeparators.find(c) != kSeparators.npos) return c;
  }
  return std::nullopt;
}

std::string Spelling(std::string_view text) {
  std::string spelling = Lower(text);
  std::ranges::replace_if(
      spelling, [](char c) { return c == ' ' || c == '-'; }, '_');
  return spelling;
}

std::vector<size_t> PositionsOf(const std::vector<std::string_view>& names,
                                const std::vector<std::string>& cells) {
  std::vector<size_t> positions;
  for (const std::string_view name : names) {
    const auto found = std::find_if(cells.begin(), cells.end(), [name](const std::string& cell) {
      return Spelling(Trim(cell)) == name;
    });
    if (found != cells.end()) positions.push_back(found - cells.begin());
  }
  return positions;
}

}  // namespace

CsvReader::CsvReader(StreamPtr stream, std::string file)
    : lines_(std::move(stream)), file_(std::move(file)) {}

std::string CsvReader::place() const { return fmt::format("line {}", lines_.line_number()); }

bool CsvReader::NextLine(std::string_view& line) {
  while (lines_.Next(line)) {
    if (lines_.line_number() == 1 && line.size() == 5 && line.starts_with("sep=")) {
      separator_ = line.back();
    } else if (!Trim(line).empty() && !Trim(line).starts_with('#')) {
      return true;
    }
  }
  return false;
}

std::vector<size_t> CsvReader::ReadHeader(const std::vector<std::string_view>& names) {
  std::vector<std::string> cells;
  std::string_view line;
  for (int row = 0; row < kMostTitleRows && NextLine(line); ++row) {
    const std::string spelling = Spelling(line);
    const auto is_there = [&](std::string_view name) { return spelling.find(name) != line.npos; };
    if (!std::ranges::all_of(names, is_there)) continue;
    for (const char separator : kSeparators) {
      if (!SplitCells(line, separator, cells)) continue;
      if (std::vector<size_t> positions = PositionsOf(names, cells);
          positions.size() == names.size()) {
        separator_ = separator;
        return positions;
      }
    }
  }
  throw Damaged({.file = file_,
                 .place = "line 1",
                 .cause = fmt::format("no header row names the columns {}",
                                      Join({names.begin(), names.end()})),
                 .way_out = "add that row, and save the file as CSV in UTF-8"});
}

void CsvReader::SplitRow(std::string_view line, std::vector<std::string>& cells) {
  if (!separator_) separator_ = FirstSeparator(line);
  const char separator = separator_.value_or(',');
  if (SplitCells(line, separator, cells)) return;
  const std::string start = place();
  std::string row(line);
  constexpr size_t kLongestRow = 64 * kKiB;
  while (row.size() < kLongestRow && lines_.Next(line)) {
    row.append("\n").append(line);
    if (line.find('"') != line.npos && SplitCells(row, separator, cells)) return;
  }
  throw Damaged({.file = file_, .place = start, .cause = "a quote is never closed"});
}

bool CsvReader::Next(std::vector<std::string>& cells) {
  for (std::string_view line; NextLine(line);) {
    SplitRow(line, cells);
    const auto filled = [](const std::string& cell) { return !cell.empty(); };
    if (std::any_of(cells.begin(), cells.end(), filled)) return true;
  }
  return false;
}

void AppendCsvText(std::string& out, std::string_view text) {
  const bool quoted = text.find_first_of(",\"\r\n") != text.npos;
  const bool formula = !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != text.npos;
  if (quoted) out += '"';
  if (formula) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

}  // namespace tfdig
