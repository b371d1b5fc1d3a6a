#include "tfdig/formats/jsonl/jsonl.h"

#include <map>
#include <mutex>
#include <unordered_map>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/formats/jsonl/columns.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/json.h"
#include "tfdig/io/text.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/print.h"

namespace tfdig::dataset {
namespace {

using ColumnsByName = std::unordered_map<std::string, size_t>;

class JsonLineReader final : public RowReader {
 public:
  JsonLineReader(const SourcePtr& source, const Origin& origin)
      : lines_(InflateIfGzip(StreamOf(source))), origin_(origin), progress_(origin.file, 0) {}

  bool Next(Chunk& chunk) override {
    // Blank lines must not make a chunk hold much more of the file than its rows.
    constexpr size_t kMostPieces = 8;
    const auto has_room = [&] { return !chunk.IsFull() && chunk.owners.size() < kMostPieces; };
    const auto read = [&] {
      for (std::string_view view; has_room() && lines_.Next(view);) {
        if (Trim(view).empty()) continue;
        Bytes line = lines_.Keep(view);
        chunk.Add({line.view, &origin_, lines_.line_number()});
        if (chunk.owners.empty() || chunk.owners.back() != line.owner) {
          chunk.owners.push_back(std::move(line.owner));
        }
      }
    };
    const auto tell = [&](const Problem& problem) {
      chunk.AddDamage(
          {origin_.file, fmt::format("after line {}", lines_.line_number()), problem.cause});
    };
    broken_ = broken_ || !At(origin_.file, "", [&] { return Intact(read, tell); });
    progress_.Advance(chunk.bytes);
    return !chunk.rows.empty();
  }

 private:
  LineReader lines_;
  const Origin& origin_;
  Progress progress_;
  bool broken_ = false;
};

class JsonLineDecoder final : public Decoder {
 public:
  JsonLineDecoder(const Schema& schema, const ColumnsByName& columns)
      : schema_(schema), columns_(columns), element_(schema.fields.size()) {}

  const std::vector<size_t>* filled() const override { return &element_.filled(); }

  const Element& Decode(const Row& row) override {
    if (row.index == 1 && Trim(row.bytes) == "[") {
      throw Damaged({.cause = "it starts one JSON array, but JSON Lines has a whole value a line",
                     .way_out = "`jq -c '.[]'` converts it"});
    }
    element_.Clear();
    for (const JsonCell& cell : SplitLine(document_.Parse(row.bytes))) {
      const auto found = columns_.find(cell.name);
      if (found == columns_.end()) throw Damaged({.cause = "it changed while it was being read"});
      const Field& field = schema_.fields[found->second];
      // A mixed column is refused by whoever wants it.
      if (cell.value.is_null() || !field.dtype) continue;
      try {
        ReadJsonCell(cell.value, field, builder_, element_.Fill(found->second));
      } catch (const Error& error) {
        RethrowAt(error, "", fmt::format("'{}'", field.name));
      }
    }
    return element_.cells();
  }

 private:
  const Schema& schema_;
  const ColumnsByName& columns_;
  JsonDocument document_;
  CellBuilder builder_;
  SparseElement element_;
};

class JsonLines final : public RowSource {
 public:
  JsonLines(std::string name, SourcePtr source)
      : RowSource(std::move(name)), source_(std::move(source)) {}

  std::vector<std::string> Files() const override { return {path()}; }
  RowReaderPtr Rows() const override { return std::make_unique<JsonLineReader>(source_, origin_); }
  std::unique_ptr<Decoder> NewDecoder() const override {
    const Schema& all = schema();
    std::call_once(named_, [&] {
      for (size_t i = 0; i < all.fields.size(); ++i) {
        const ExampleKey key = KeyOf(all.fields[i], all);
        columns_[key.is_list ? std::string(kListPrefix) + key.name : key.name] = i;
      }
    });
    return std::make_unique<JsonLineDecoder>(all, columns_);
  }

 private:
  using Columns = std::map<std::string, JsonColumn>;

  Columns SurveyColumns(uint64_t& lines) const {
    Columns total;
    const auto task = [&](RowSpan& rows) -> Finish {
      Columns seen;
      uint64_t count = 0;
      JsonDocument document;
      rows.ForEach([&](const Row& row) {
        for (const JsonCell& cell : SplitLine(document.Parse(row.bytes)))
          seen[cell.name].Add(cell, row.index);
        ++count;
      });
      return [&, count, seen = std::move(seen)] {
        lines += count;
        for (const auto& [name, column] : seen) total[name].Merge(column);
      };
    };
    Survey(task, [](const Problem&) {});
    return total;
  }

  Schema FindSchema() const override {
    uint64_t lines = 0;
    const Columns columns = SurveyColumns(lines);
    Schema schema;
    for (const auto& [name, column] : columns) {
      Field& field = schema.fields.emplace_back(column.ToField(name, lines));
      if (field.role == Role::kFeatureList && !columns.contains(name.substr(kListPrefix.size()))) {
        field.name.erase(0, kListPrefix.size());
      }
    }
    return schema;
  }

  SourcePtr source_;
  mutable std::once_flag named_;
  mutable ColumnsByName columns_;
  Origin origin_{path(), "line", false};
};

}  // namespace

Match SniffJsonLines(Input& input) {
  std::string head = input.inflated_head();
  std::string name = Lower(input.path());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  const bool is_named = name.ends_with(".jsonl") || name.ends_with(".ndjson");
  if (is_named && input.has_content() && head.empty()) return Match::kPlausible;

  std::vector<std::string> first;
  const auto read = [&] {
    LineReader lines(StreamOf(Bytes::Own(std::move(head))));
    for (std::string_view line; first.size() < 2 && lines.Next(line);) {
      if (!Trim(line).empty()) first.emplace_back(Trim(line));
    }
  };
  Intact(read, [](const Problem&) {});
  if (first.empty()) return Match::kNo;
  // One object alone is more likely a JSON document, and a long line may be cut by the head.
  const bool has_object = first[0].starts_with('{') && IsJson(first[0]);
  if (has_object && first.size() == 2 && first[1].starts_with('{')) return Match::kCertain;
  const bool is_row = first[0].starts_with('{') && !FindStandIn(first[0]);
  if (is_named) return is_row ? Match::kCertain : Match::kPlausible;
  return has_object ? Match::kLastResort : Match::kNo;
}

RowSourcePtr OpenJsonLines(Input& input) {
  return std::make_shared<JsonLines>(input.name(), input.source());
}

uint64_t WriteJsonLines(RowSources sources, Output& output, const WritePlan& options) {
  if (options.compression != Compression::kNone && options.compression != Compression::kGzip) {
    throw Usage(fmt::format("JSON Lines cannot be compressed with {}, only with gzip",
                            CompressionName(options.compression)));
  }
  const PrintOptions print{.columns = options.columns, .record_schema = options.record_schema};
  const auto encoder_of = [&](const RowSource& source) { return NewPrinter(source, print); };
  return Pump(sources, encoder_of, OneFile(output.Stream(), options.compression), options);
}

}  // namespace tfdig::dataset
