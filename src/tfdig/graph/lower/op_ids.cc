#include "tfdig/graph/lower/op_ids.h"

#include <algorithm>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/csv.h"

namespace tfdig::graph {

OpIds HexagonOpIds() {
  constexpr std::pair<const char*, int32_t> kIds[] = {
      {"INPUT", 0},
      {"OUTPUT", 1},
      {"Identity", 2},
      {"NoOp", 2},
      {"Placeholder", 2},
      {"Const", 3},
      {"FLATTEN", 14},
      {"QuantizedConv2D", 15},
      {"QuantizedMatMul", 17},
      {"QuantizeDownAndShrinkRange", 19},
      {"QuantizedRelu", 21},
      {"QuantizedReluX", 23},
      {"QuantizedMaxPool", 29},
      {"QuantizedAvgPool", 31},
      {"QuantizedConcat", 33},
      {"QuantizedBiasAdd", 35},
      {"Min", 41},
      {"Max", 43},
      {"QuantizeV2", 45},
      {"Dequantize", 47},
      {"Softmax", 52},
      {"Reshape", 64},
      {"QuantizedReshape", 65},
      {"Sigmoid", 67},
      {"Slice", 69},
      {"Add", 71},
      {"Mul", 72},
      {"Requantize", 75},
      {"RequantizationRange", 77},
      {"Sub", 80},
      {"Pack", 102},
      {"StridedSlice", 106},
      {"ExpandDims", 108},
  };
  return {std::begin(kIds), std::end(kIds)};
}

OpIds ReadOpIds(const FileSystem& files, const std::string& path) {
  CsvReader reader(files.OpenStream(path), path);
  const std::vector<size_t> columns = reader.ReadHeader({"op", "soc_op_id"});
  OpIds ids;
  for (std::vector<std::string> cells; reader.Next(cells);) {
    cells.resize(std::max({cells.size(), columns[0] + 1, columns[1] + 1}));
    const std::string op(Trim(cells[columns[0]]));
    if (op.empty()) continue;
    const double number = ParseDouble(Trim(cells[columns[1]])).value_or(-1);  // perhaps "53.0"
    const auto id = number >= 0 && number <= INT32_MAX ? static_cast<int32_t>(number) : 0;
    if (id != number) {
      throw Damaged({path, reader.place(),
                     fmt::format("the soc_op_id of {} is '{}', not a whole number from 0 up", op,
                                 cells[columns[1]])});
    }
    if (const auto entry = ids.emplace(op, id).first; entry->second != id) {
      throw Damaged(
          {path, reader.place(), fmt::format("{} has two ids, {} and {}", op, entry->second, id)});
    }
  }
  if (ids.empty()) throw Damaged({.file = path, .cause = "the table lists no op"});
  return ids;
}

}  // namespace tfdig::graph
