// The section of a dataset.
#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/report/distribution.h"
#include "tfdig/report/elements.h"
#include "tfdig/report/kinds.h"
#include "tfdig/rows/files/file_dataset.h"
#include "tfdig/rows/values.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/value_counts.h"

namespace tfdig::report {
namespace {

using dataset::Field;
using dataset::RowSource;

// A notebook shows an object without being asked, so that must be quick.
constexpr uint64_t kMostBytesReadForNotebook = 64 * kMiB;

constexpr dataset::ValueCounts::Limits kLabelLimits{10'000, kMiB};
// More in one element are pixels, tokens or a file, and no labels.
constexpr size_t kMostBytesOfLabels = 2 * kKiB;
constexpr size_t kMostIntegersWithABarEach = 1024;
constexpr size_t kMostCountRowsInAll = 20'000;

struct ColumnSpread {
  Distribution values;   // of strings, their sizes
  Distribution lengths;  // how many values an element has
  dataset::ValueCounts counts{kLabelLimits};
};

struct RowTally {
  uint64_t rows = 0;
  uint64_t bytes = 0;

  void Add(const RowTally& more) { *this = {rows + more.rows, bytes + more.bytes}; }
};

struct DatasetSurvey {
  std::vector<ColumnSpread> columns;
  std::map<std::string, RowTally> files;
};

// Most cells are too small to measure one by one.
struct ColumnGatherer {
  std::string values;
  std::string lengths;
  dataset::ValueCounts counts{kLabelLimits};

  void Add(const Field& field, const dataset::Tensor& tensor) {
    if (!dataset::IsCountable(field) || tensor.data().size() > kMostBytesOfLabels) counts.GiveUp();
    counts.Add(tensor);
    AppendFixed(lengths, ElementCount(tensor.shape));
    dataset::AppendMeasurable(values, tensor);
  }

  ColumnSpread Measure(const DType& dtype) && {
    ColumnSpread spread{.counts = std::move(counts)};
    spread.values.Add(dtype.is_fixed_width() ? dtype : DTypeOf("uint64"), values);
    spread.lengths.Add(DTypeOf("uint64"), lengths);
    return spread;
  }
};

DatasetSurvey SurveyChunk(const RowSource& data, const std::vector<size_t>& columns,
                          dataset::RowSpan& rows) {
  const auto decoder = data.NewDecoder();
  std::vector<ColumnGatherer> gatherers(columns.size());
  const std::vector<Field>& fields = data.schema().fields;
  DatasetSurvey survey;
  rows.ForEach([&](const dataset::Row& row) {
    const dataset::Element& element = decoder->Decode(row);
    for (size_t i = 0; i < columns.size(); ++i) {
      const dataset::Cell& cell = element[columns[i]];
      if (cell.present) gatherers[i].Add(fields[columns[i]], cell.values());
    }
    survey.files[row.origin->file].Add({1, row.bytes.size()});
  });
  for (size_t i = 0; i < columns.size(); ++i) {
    survey.columns.push_back(std::move(gatherers[i]).Measure(*fields[columns[i]].dtype));
  }
  return survey;
}

DatasetSurvey SurveyDataset(const RowSource& data, const std::vector<size_t>& columns,
                            const OnDamage& on_damage) {
  data.NewDecoder();
  DatasetSurvey total{std::vector<ColumnSpread>(columns.size())};
  const auto task = [&](dataset::RowSpan& rows) -> Finish {
    return [&total, part = SurveyChunk(data, columns, rows)] {
      for (size_t i = 0; i < part.columns.size(); ++i) {
        total.columns[i].values.Merge(part.columns[i].values);
        total.columns[i].lengths.Merge(part.columns[i].lengths);
        total.columns[i].counts.Merge(part.columns[i].counts);
      }
      for (const auto& [file, tally] : part.files) total.files[file].Add(tally);
    };
  };
  data.Survey(task, on_damage);
  return total;
}

// Integers that were counted get a bin each, so that no two classes share a bar.
Bins BinsOf(const Field& field, const ColumnSpread& spread) {
  const dataset::ValueCounts::Integers& integers = spread.counts.integers();
  if (integers.empty()) return Bins::Of(spread.values);
  const int64_t low = std::ranges::min_element(integers)->first;
  const auto bin_of = [low](int64_t value) { return static_cast<uint64_t>(value) - low; };
  const uint64_t last = bin_of(std::ranges::max_element(integers)->first);
  const bool has_wrapped = low < 0 && field.dtype->type_class == TypeClass::kUnsigned;
  if (last >= kMostIntegersWithABarEach || has_wrapped) return Bins::Of(spread.values);
  Bins bins{std::vector<uint64_t>(last + 1), static_cast<double>(low)};
  for (const auto& [value, count] : integers) bins.counts[bin_of(value)] = count;
  return bins;
}

// A table of values that hardly repeat, or of bytes that are no text, would tell nothing.
bool AreLabels(const Field& field, const dataset::ValueCounts& counts) {
  const bool repeat = counts.size() <= counts.total() * 9 / 10;
  const auto is_text = [](const auto& counted) { return IsUtf8(counted.first); };
  return counts.size() > 0 && std::ranges::all_of(counts.texts(), is_text) &&
         (repeat || !field.class_names.empty());
}

void AddValueCounts(const dataset::Schema& schema, const std::vector<size_t>& columns,
                    const DatasetSurvey& survey, Section& section) {
  std::vector<size_t> labels;
  std::vector<std::string> uncounted;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Field& field = schema.fields[columns[i]];
    if (AreLabels(field, survey.columns[i].counts)) {
      labels.push_back(i);
    } else if (dataset::IsCountable(field) && survey.columns[i].values.stats.count() > 0) {
      uncounted.push_back(field.name);
    }
  }
  for (const size_t i : labels) {
    const Field& field = schema.fields[columns[i]];
    Table table = CountTable(survey.columns[i].counts, field, kMostCountRowsInAll / labels.size());
    table.title = "Values of " + field.name;
    // Bars of the whole would all be short where there are many classes.
    const double largest = table.rows.front()["share"].number().value_or(0);
    const auto draw = [largest](const Value& row) {
      const double share = row["share"].number().value_or(0);
      return Html("<span class='share'>{}</span>{}", fmt::format("{:.1f}%", 100 * share),
                  Meter(Share(share, largest)));
    };
    section.AddTable(std::move(table), {{"share", draw}});
  }
  if (uncounted.empty()) return;
  section.Note(fmt::format(
      "No values are listed for {}, as they are too many, too long, nearly all different or no "
      "text. `tfdig stats --counts` counts more.",
      JoinSome(uncounted)));
}

Html SpreadFigure(const Field& field, const ColumnSpread& spread) {
  Html html("<figure><figcaption>{} <small>{}</small>{}</figcaption>", field.name, field.TypeText(),
            NotFiniteFlags(spread.values.stats));
  const std::string_view what = !field.dtype->is_fixed_width() ? "bytes in a value"
                                : field.dtype->is_real()       ? "values"
                                                               : "magnitudes";
  html.Add("<p class='hint'>{}</p>{}", what,
           LargeHistogram(field.name, BinsOf(field, spread), spread.values.stats));
  if (spread.lengths.histogram.counts().size() > 1) {
    html.Add(
        "<p class='hint'>values in an element</p>{}",
        LargeHistogram("lengths of " + field.name, Bins::Of(spread.lengths), spread.lengths.stats));
  }
  return html.Add("</figure>\n");
}

void AddShards(const dataset::FileSet& set, DatasetSurvey& survey, Section& section) {
  if (set.shards.size() < 2) return;
  Table table{"Shards",
              {{"shard"},
               {"elements", Unit::kCount},
               {"bytes", Unit::kBytes, "uncompressed"},
               {"balance", Unit::kBar, "of the largest"}}};
  uint64_t largest = 0;
  for (const dataset::Shard& shard : set.shards) {
    if (shard.empty()) continue;
    RowTally tally;
    for (const dataset::DataFile& file : shard) tally.Add(survey.files[file.path]);
    largest = std::max(largest, tally.bytes);
    const std::string folder = ParentPath(shard.front().path);
    const std::string name = BaseName(folder.ends_with(".shard") ? folder : shard.front().path);
    table.rows.push_back(
        Value::Object({{"shard", name}, {"elements", tally.rows}, {"bytes", tally.bytes}}));
  }
  for (Value& row : table.rows) row.Set("balance", Share(*row["bytes"].number(), largest));
  section.AddTable(std::move(table));
}

// The selected ones that have one type.
std::vector<size_t> ColumnsToDraw(const RowSource& data, const Options& options, Section& section) {
  const dataset::Schema& all = data.schema();
  std::vector<size_t> columns = all.PositionsOf(dataset::SelectFields(
      all, Selection(options[kSelectFlag], options[kExcludeFlag]), data.path()));
  std::vector<std::string> mixed;
  std::erase_if(columns, [&](size_t column) {
    if (all.fields[column].dtype == nullptr) mixed.push_back(all.fields[column].name);
    return all.fields[column].dtype == nullptr;
  });
  if (!mixed.empty()) section.Note("Not drawn, for want of one known type: " + JoinSome(mixed));
  const size_t most = section.is_full() ? 200 : section.most_rows();
  if (columns.size() > most) {
    section.Note(fmt::format("The first {} of {} columns are drawn; `--select` picks others.", most,
                             WithCommas(columns.size())));
    columns.resize(most);
  }
  return columns;
}

Table TableOfIntactColumns(const dataset::DatasetArtifact& source) {
  const Selection selection = source.context().selection();
  Table table{"Schema of the intact records", {{"name"}, {"dtype"}, {"shape"}, {"layout"}}};
  for (const Field& field : source.dataset()->schema().fields) {
    if (!selection.Keeps(field.name)) continue;
    table.rows.push_back(Value::Object({{"name", field.name},
                                        {"dtype", field.dtype ? field.dtype->name : "mixed"},
                                        {"shape", field.shape},
                                        {"layout", dataset::LayoutName(field.layout)}}));
  }
  return table;
}

void AddSchema(dataset::DatasetArtifact& source, Section& section) {
  Findings shown = source.Show();
  // `show` leaves the features of records to `ls`, which stops at the damage that `show` names.
  const OnDamage ignore = [](const Problem&) {};
  if (HasWord("tfrecord array_record riegeli", source.kind()) &&
      !Intact([&] { shown.Add(source.List()); }, ignore)) {
    Intact([&] { shown.Add(TableOfIntactColumns(source)); }, ignore);
  }
  for (Block& block : shown.view) {
    auto* table = std::get_if<Table>(&block);
    if (table != nullptr && table->title.empty()) table->title = "Schema";
  }
  section.AddAll(shown);
}

void AddContent(dataset::DatasetArtifact& source, Section& section) {
  const RowSource& data = *source.dataset();
  const std::vector<size_t> columns = ColumnsToDraw(data, source.context().options, section);
  if (!columns.empty()) DrawFirstElements(source.dataset(), columns, section);
  if (!section.is_full()) return;
  bool has_gaps = false;
  DatasetSurvey survey = SurveyDataset(data, columns, [&](const Problem&) { has_gaps = true; });
  if (has_gaps) section.Note("The distributions and the shards count only the intact elements.");
  AddValueCounts(data.schema(), columns, survey, section);
  Html figures;
  for (size_t i = 0; i < columns.size(); ++i) {
    figures += SpreadFigure(data.schema().fields[columns[i]], survey.columns[i]);
  }
  if (!figures.empty()) {
    section.AddPanel("Distributions, over every element",
                     Html("<div class='gallery'>{}</div>", figures), Width::kWhole);
  }
  if (const auto* files = dynamic_cast<const dataset::FileDataset*>(&data)) {
    AddShards(files->set(), survey, section);
  }
}

}  // namespace

void DrawDataset(Artifact& artifact, Section& section) {
  auto& source = dynamic_cast<dataset::DatasetArtifact&>(artifact);
  const auto* files = dynamic_cast<const dataset::FileDataset*>(source.dataset().get());
  if (!section.is_full() && files != nullptr && files->StoredBytes() > kMostBytesReadForNotebook) {
    section.Add(Facts{.items = {{"shards", files->set().shards.size(), Unit::kCount},
                                {"elements", files->set().count, Unit::kCount},
                                {"size", files->StoredBytes(), Unit::kBytes}}});
    return section.Note("It is too large to read for a glance. `tfdig report` draws it.");
  }
  AddSchema(source, section);
  try {
    AddContent(source, section);
  } catch (const Error& error) {
    // Some datasets can be counted but not decoded, as when they lack --dtypes.
    if (error.code() != ErrorCode::kUnsupported && error.code() != ErrorCode::kUsage) throw;
    section.Note(fmt::format("The values are not drawn: {}", error.what()));
  }
}

}  // namespace tfdig::report
