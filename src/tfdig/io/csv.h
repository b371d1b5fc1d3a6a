// CSV as spreadsheets save and open it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/text.h"

namespace tfdig {

// Takes commas, semicolons or tabs, quoted cells, and any text encoding that LineReader does. It
// skips empty rows, lines that start with # and Excel's "sep=" line, and trims unquoted cells.
class CsvReader {
 public:
  CsvReader(StreamPtr stream, std::string file);

  // Skips title rows up to the row that has all these lower-case `names`, in any case and order,
  // and returns their positions. That row settles the separator. Throws damage if none of the first
  // rows has them. Without this call, the first row that has a separator settles it.
  std::vector<size_t> ReadHeader(const std::vector<std::string_view>& names);
  // False at the end.
  bool Next(std::vector<std::string>& cells);
  // "line 7", of the last row.
  std::string place() const;

 private:
  bool NextLine(std::string_view& line);
  void SplitRow(std::string_view line, std::vector<std::string>& cells);

  LineReader lines_;
  std::string file_;
  std::optional<char> separator_;
};

// Quotes the cell if it needs that, and puts an apostrophe before what would run as a formula.
void AppendCsvText(std::string& out, std::string_view text);

}  // namespace tfdig
