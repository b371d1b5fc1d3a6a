// Rows as `cat` prints them.
#pragma once

#include <optional>
#include <string>

#include "tfdig/rows/record_text.h"
#include "tfdig/rows/source.h"

namespace tfdig::dataset {

struct PrintOptions {
  enum class Form { kPeople, kJson, kRaw };

  Form form = Form::kJson;
  std::optional<std::string> name;  // of the one column to print
  Selection columns;
  std::shared_ptr<const RecordSchema> record_schema;  // of records that are not Examples
};

// Throws for a column that is unknown or cannot be printed. `dataset` must outlive the result.
EncoderFactory NewPrinter(const RowSource& dataset, const PrintOptions& options);

// Nested arrays, or for a sparse cell an object of its three parts. Null if it is absent.
void AppendCellJson(std::string& out, const Cell& cell);
// Cuts `text` from `start` on to what suits a line for people.
void Abbreviate(std::string& text, size_t start = 0);

}  // namespace tfdig::dataset
