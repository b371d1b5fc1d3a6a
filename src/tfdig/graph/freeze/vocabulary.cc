// A table's text file, read as TensorFlow's InitializeTableFromTextFile does.
#include <fmt/format.h>

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/freeze/tables.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

constexpr int64_t kLineNumber = -1;
constexpr int64_t kWholeLine = -2;

void AppendCell(std::string_view text, TensorProto& column) {
  const DataType dtype = column.dtype();
  if (dtype == tensorflow::DT_STRING) return column.add_string_val(std::string(text));
  const std::optional<int64_t> integer = ParseInt(Trim(text));
  const std::optional<double> real = ParseDouble(Trim(text));
  if (dtype == tensorflow::DT_INT64 && integer) return column.add_int64_val(*integer);
  if (dtype == tensorflow::DT_INT32 && integer && std::in_range<int32_t>(*integer))
    return column.add_int_val(static_cast<int32_t>(*integer));
  if (dtype == tensorflow::DT_FLOAT && real) return column.add_float_val(static_cast<float>(*real));
  if (dtype == tensorflow::DT_DOUBLE && real) return column.add_double_val(*real);
  throw Damaged({.cause = fmt::format("'{}' is no {}", text, DTypeName(dtype))});
}

}  // namespace

std::pair<TensorProto, TensorProto> ReadVocabulary(const NodeDef& reader, const NodeDef& table,
                                                   const OpCatalog& ops, std::string_view text) {
  const int64_t most = ops.Attr(reader, "vocab_size").i();
  const auto offset = static_cast<uint64_t>(ops.Attr(reader, "offset").i());
  const std::string& delimiter = ops.Attr(reader, "delimiter").s();
  if (delimiter.size() != 1)
    throw Damaged({.cause = "the delimiter of its table is not one character"});
  TensorProto keys;
  TensorProto values;
  keys.set_dtype(WrittenAttr(table, "key_dtype").type());
  values.set_dtype(WrittenAttr(table, "value_dtype").type());
  int64_t count = 0;
  const auto add_line = [&](std::string line) {
    std::erase(line, '\r');
    if (line.empty()) throw Damaged({.cause = "it is empty, which TensorFlow refuses"});
    const std::vector<std::string_view> cells = Split(line, delimiter[0]);
    for (const auto& [column, attribute] :
         {std::pair{&keys, "key_index"}, std::pair{&values, "value_index"}}) {
      const int64_t index = ops.Attr(reader, attribute).i();
      if (index == kLineNumber) {
        AppendCell(std::to_string(static_cast<int64_t>(count + offset)), *column);
      } else if (index == kWholeLine) {
        AppendCell(line, *column);
      } else if (index >= 0 && index < std::ssize(cells)) {
        AppendCell(cells[index], *column);
      } else {
        throw Damaged({.cause = fmt::format("it has no column {}", index)});
      }
    }
  };
  for (; !text.empty() && count != most; ++count) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    At("", fmt::format("line {}", count + 1), [&] { add_line(std::string(line)); });
  }
  if (count < most)
    throw Damaged(
        {.cause = fmt::format("it has {}, but its table needs {}", Counted(count, "line"), most)});
  SetShape({count}, *keys.mutable_tensor_shape());
  SetShape({count}, *values.mutable_tensor_shape());
  return {std::move(keys), std::move(values)};
}

}  // namespace tfdig::graph
