// The section of a dataset.
#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/report/distribution.h"
#include "tfdig/report/elements.h"
#include "tfdig/report/kinds.h"
#include "tfdig/rows/files/file_dataset.h"
#include "tfdig/rows/values.h"
#include "tfdig/verbs/rows/artifact.h"

namespace tfdig::report {
namespace {

using dataset::Field;
using dataset::RowSource;

// A notebook shows an object without being asked, so that must be quick.
constexpr uint64_t kMostBytesReadForNotebook = 64 * kMiB;

struct ColumnSpread {
  Distribution values;   // of strings, their sizes
  Distribution lengths;  // how many values an element has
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

  void Add(const dataset::Tensor& tensor) {
    AppendFixed(lengths, ElementCount(tensor.shape));
    dataset::AppendMeasurable(values, tensor);
  }

  ColumnSpread Measure(const DType& dtype) const {
    ColumnSpread spread;
    spread.values.Add(dtype.is_fixed_width() ? dtype : DTypeOf("uint64"), values);
    spread.lengths.Add(DTypeOf("uint64"), lengths);
    return spread;
  }
};

DatasetSurvey SurveyChunk(const RowSource& data, const std::vector<size_t>& columns,
                          dataset::RowSpan& rows) {
  const auto decoder = data.NewDecoder();
  std::vector<ColumnGatherer> gatherers(columns.size());
  DatasetSurvey survey;
  rows.ForEach([&](const dataset::Row& row) {
    const dataset::Element& element = decoder->Decode(row);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (element[columns[i]].present) gatherers[i].Add(element[columns[i]].values());
    }
    survey.files[row.origin->file].Add({1, row.bytes.size()});
  });
  for (size_t i = 0; i < columns.size(); ++i) {
    survey.columns.push_back(gatherers[i].Measure(*data.schema().fields[columns[i]].dtype));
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
      }
      for (const auto& [file, tally] : part.files) total.files[file].Add(tally);
    };
  };
  data.Survey(task, on_damage);
  return total;
}

Html SpreadFigure(const Field& field, const ColumnSpread& spread) {
  Html html("<figure><figcaption>{} <small>{}</small>{}</figcaption>", field.name, field.TypeText(),
            NotFiniteFlags(spread.values.stats));
  const std::string_view what = !field.dtype->is_fixed_width() ? "bytes in a value"
                                : field.dtype->is_real()       ? "values"
                                                               : "magnitudes";
  html.Add("<p class='hint'>{}</p>{}", what, LargeHistogram(spread.values));
  if (spread.lengths.histogram.counts().size() > 1) {
    html.Add("<p class='hint'>values in an element</p>{}", LargeHistogram(spread.lengths));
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

void AddSchema(Artifact& artifact, Section& section) {
  Findings shown = artifact.Show();
  // `show` leaves the features of records to `ls`, which stops at the damage that `show` names.
  if (HasWord("tfrecord array_record riegeli", artifact.kind())) {
    Intact([&] { shown.Add(artifact.List()); }, [](const Problem&) {});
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
  AddSchema(artifact, section);
  try {
    AddContent(source, section);
  } catch (const Error& error) {
    // Some datasets can be counted but not decoded, as when they lack --dtypes.
    if (error.code() != ErrorCode::kUnsupported && error.code() != ErrorCode::kUsage) throw;
    section.Note(fmt::format("The values are not drawn: {}", error.what()));
  }
}

}  // namespace tfdig::report
