#include <unordered_map>

#include "tfdig/base/strings.h"
#include "tfdig/rows/values.h"
#include "tfdig/tensor/number_stats.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"
#include "tfdig/verbs/rows/value_counts.h"

namespace tfdig::dataset {
namespace {

// Room for the largest vocabularies.
constexpr ValueCounts::Limits kCountLimits{300'000, 32 * kMiB};

struct ColumnFigures {
  NumberStats numbers;  // for a column of strings, of their lengths
  std::optional<std::string> first_not_finite;
};

// Values are gathered for a whole chunk, since most cells are too small to measure one by one.
struct Gathered {
  std::string values;
  std::vector<std::pair<uint64_t, const Row*>> starts;  // in values, of the rows of a float column

  void Add(const Tensor& tensor, const Row& row) {
    const DType& dtype = *tensor.dtype;
    if (dtype.type_class == TypeClass::kFloat || dtype.type_class == TypeClass::kComplex) {
      starts.emplace_back(values.size() / dtype.width, &row);
    }
    AppendMeasurable(values, tensor);
  }

  ColumnFigures Measure(const DType& dtype) const {
    ColumnFigures figures;
    figures.numbers.Add(dtype.is_fixed_width() ? dtype : DTypeOf("uint64"), values);
    const std::optional<uint64_t> bad = figures.numbers.first_not_finite();
    for (size_t i = starts.size(); bad && !figures.first_not_finite && i-- > 0;) {
      const auto& [start, row] = starts[i];
      if (start <= *bad) figures.first_not_finite = row->origin->file + ": " + row->Place();
    }
    return figures;
  }
};

std::vector<ColumnFigures> MeasureColumns(const RowSource& dataset, const Schema& schema,
                                          RowRange range) {
  const ColumnPicker picker(dataset, dataset.schema().PositionsOf(schema));
  std::vector<ColumnFigures> total(schema.fields.size());
  const auto task = [&](RowSpan& rows) -> Finish {
    ColumnPicker::Reader reader(picker);
    std::unordered_map<size_t, Gathered> columns;
    rows.ForEach([&](const Row& row) {
      reader.ForEachCell(row,
                         [&](size_t i, const Cell& cell) { columns[i].Add(cell.values(), row); });
    });
    std::vector<std::pair<size_t, ColumnFigures>> figures;
    figures.reserve(columns.size());
    for (const auto& [i, column] : columns)
      figures.emplace_back(i, column.Measure(*schema.fields[i].dtype));
    return [&total, figures = std::move(figures)] {
      for (const auto& [i, more] : figures) {
        total[i].numbers.Merge(more.numbers);
        if (!total[i].first_not_finite) total[i].first_not_finite = more.first_not_finite;
      }
    };
  };
  Pass(Regroup(dataset.Rows(), range), task, nullptr).RunToEnd();
  return total;
}

Value RowOfStrings(const Field& field, const NumberStats& lengths) {
  Value measured;
  lengths.AddTo(measured);
  Value row = Value::Object({{"name", field.name}, {"dtype", field.dtype->name}});
  for (const char* key : {"min", "max", "mean", "std", "zeros", "nan", "inf"})
    row.Set(key, nullptr);
  for (const std::string key : {"min", "max", "mean"}) row.Set(key + "_bytes", measured[key]);
  return std::move(row.Set("count", measured["count"]).Set("empty", measured["zeros"]));
}

ValueCounts CountValues(const RowSource& dataset, size_t column, RowRange range) {
  const ColumnPicker picker(dataset, {column});
  ValueCounts total(kCountLimits);
  const auto task = [&](RowSpan& rows) -> Finish {
    ColumnPicker::Reader reader(picker);
    ValueCounts counts(kCountLimits);
    rows.ForEach([&](const Row& row) {
      reader.ForEachCell(row, [&](size_t, const Cell& cell) { counts.Add(cell.values()); });
    });
    return [&, counts = std::move(counts)] {
      total.Merge(counts);
      if (!total.has_given_up()) return;
      throw Unsupported(
          {dataset.path(), fmt::format("column '{}'", dataset.schema().fields[column].name),
           fmt::format("--counts keeps at most {} different values, of {} in all",
                       WithCommas(kCountLimits.values), HumanBytes(kCountLimits.text_bytes)),
           "count fewer rows with --limit, or convert to Parquet and count with DuckDB"});
    };
  };
  Pass(Regroup(dataset.Rows(), range), task, nullptr).RunToEnd();
  return total;
}

Findings CountsOfColumn(const RowSource& dataset, const std::string& name, const Context& context) {
  for (const Flag& flag : std::vector<Flag>{kSelectFlag, kExcludeFlag, kCheckFiniteFlag}) {
    if (!context.options.Has(flag)) continue;
    throw Usage(fmt::format("--counts reads one column, and so takes no --{}", flag.name));
  }
  const size_t column = dataset.schema().Resolve(name, dataset.path());
  const Field& field = dataset.schema().fields[column];
  if (!IsCountable(field)) {
    throw Unsupported({dataset.path(), fmt::format("column '{}'", name),
                       fmt::format("--counts needs text or integers, and its type is {}",
                                   field.dtype ? field.dtype->name : "mixed"),
                       "`tfdig report` draws a histogram of other numbers"});
  }
  Table table = CountTable(CountValues(dataset, column, RangeOf(context.options)), field);
  if (table.rows.empty()) context.note(fmt::format("the rows read have no value of '{}'", name));
  return Findings::Listing(std::move(table));
}

}  // namespace

Findings ColumnStats(const RowSource& dataset, const Context& context) {
  dataset.NewDecoder();
  if (const auto name = context.options[kCountsFlag])
    return CountsOfColumn(dataset, *name, context);
  Schema schema = SelectFields(dataset.schema(), context.selection(), dataset.path());
  std::erase_if(schema.fields, [&](const Field& field) {
    if (!field.dtype) context.note(fmt::format("'{}' is left out: its type is mixed", field.name));
    return !field.dtype;
  });
  const std::vector<ColumnFigures> figures =
      MeasureColumns(dataset, schema, RangeOf(context.options));
  Table table{"", StatsColumns()};
  table.columns.push_back({"mean_bytes", Unit::kPlain, "mean bytes"});
  std::vector<std::string> alarms;
  for (size_t i = 0; i < figures.size(); ++i) {
    const Field& field = schema.fields[i];
    if (!field.dtype->is_fixed_width()) {
      table.rows.push_back(RowOfStrings(field, figures[i].numbers));
      continue;
    }
    Value row = Value::Object({{"name", field.name}, {"dtype", field.dtype->name}});
    figures[i].numbers.AddTo(row);
    if (const auto& place = figures[i].first_not_finite) {
      row.Set("first_not_finite", *place);
      alarms.push_back(fmt::format("'{}' is not finite, first in {}", field.name, *place));
    }
    table.rows.push_back(std::move(row));
  }
  Findings findings = Findings::Listing(std::move(table));
  if (!context.options[kCheckFiniteFlag] || alarms.empty()) return findings;
  findings.exit_status = 1;
  findings.Add(Text{"", std::move(alarms), Tone::kBad});
  return findings;
}

}  // namespace tfdig::dataset
