#include "tfdig/rows/print.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/tensor_wire.h"
#include "tfdig/tensor/store.h"
#include "tfdig/tensor/value_text.h"

namespace tfdig::dataset {
namespace {

using Form = PrintOptions::Form;

void AppendTensorJson(std::string& out, const Tensor& tensor) {
  std::string_view data = tensor.data();
  AppendNested(out, *tensor.dtype, tensor.shape, data);
}

// Items [begin, end) of one level of a ragged cell. The last level is its values.
void AppendRaggedLevel(std::string& out, const Cell& cell, size_t level, int64_t begin, int64_t end,
                       std::string_view& values) {
  const Tensor& tensor = cell.tensors[level];
  if (level + 1 == cell.tensors.size()) {
    Shape shape = tensor.shape;
    shape[0] = end - begin;
    return AppendNested(out, *tensor.dtype, shape, values);
  }
  out += '[';
  for (int64_t i = begin; i < end; ++i) {
    if (i > begin) out += ", ";
    AppendRaggedLevel(out, cell, level + 1, tensor.IntegerAt(i), tensor.IntegerAt(i + 1), values);
  }
  out += ']';
}

void AppendFeatureJson(std::string& out, const FeatureView& feature) {
  if (feature.kind == FeatureKind::kNone) {
    out += "null";
    return;
  }
  out += '[';
  const size_t start = out.size();
  const auto next = [&]() -> std::string& { return out.size() > start ? out += ", " : out; };
  if (feature.kind == FeatureKind::kBytes) {
    feature.ForEachBytes([&](std::string_view value) { AppendJsonBytes(next(), value); });
  } else if (feature.kind == FeatureKind::kInt64) {
    feature.ForEachInt64([&](int64_t value) { AppendJsonNumber(next(), value); });
  } else {
    for (size_t i = 0; i < feature.count; ++i) {
      AppendJsonNumber(next(), Load<float>(feature.payload.data() + i * sizeof(float)));
    }
  }
  out += ']';
}

void AppendEntryJson(std::string& out, const ExampleEntry& entry, bool is_list) {
  if (!is_list) return AppendFeatureJson(out, entry.value);
  out += '[';
  const size_t start = out.size();
  for (const FeatureView& step : entry.Steps()) {
    AppendFeatureJson(out.size() > start ? out += ", " : out, step);
  }
  out += ']';
}

void AppendHeading(std::string& out, const Row& row) {
  // The files of a snapshot's shards all have one name, so their folder tells them apart.
  const std::string& file = row.origin->file;
  const std::string folder = BaseName(ParentPath(file));
  const std::string name = JoinPath(folder.ends_with(".shard") ? folder : "", BaseName(file));
  out += fmt::format("{} {} of {}\n", row.origin->noun, row.index, Printable(name));
}

// The named values of one row: a JSON object, or for people a line each.
class RowText {
 public:
  RowText(std::string& out, Form form, const Row& row, bool is_sequence)
      : out_(out), is_json_(form == Form::kJson), is_sequence_(is_sequence) {
    is_json_ ? void(out += is_sequence ? R"({"context": {)" : "{") : AppendHeading(out, row);
  }

  // Features come before feature lists. The value is appended next.
  void Key(std::string_view name, bool is_list) {
    EndValue();
    if (is_list) EnterLists();
    if (is_json_) {
      if (out_.back() != '{') out_ += ", ";
      AppendJsonString(out_, name);
    } else {
      out_.append("  ").append(Printable(name));
    }
    out_ += ": ";
    value_start_ = out_.size();
  }

  void End() {
    EndValue();
    if (is_sequence_) EnterLists();
    if (is_json_) out_ += is_sequence_ ? "}}\n" : "}\n";
  }

 private:
  void EnterLists() {
    if (!std::exchange(in_lists_, true) && is_json_) out_ += R"(}, "feature_lists": {)";
  }
  void EndValue() {
    if (is_json_ || value_start_ == 0) return;
    Abbreviate(out_, std::exchange(value_start_, 0));
    out_ += '\n';
  }

  std::string& out_;
  bool is_json_;
  bool is_sequence_;
  bool in_lists_ = false;
  size_t value_start_ = 0;
};

void AppendCellRaw(std::string& out, const Cell& cell) {
  for (const Tensor& tensor : cell.tensors) out += tensor.data();
}

// A snapshot's elements describe themselves, which spares the pass that finds its shapes.
Schema SchemaToPrint(const RowSource& dataset) {
  if (!dataset.describes_itself()) return dataset.schema();
  Schema schema;
  for (std::string& name : dataset.Names()) {
    schema.fields.push_back({std::move(name), &DTypeOf("variant")});
  }
  return schema;
}

EncoderFactory ElementPrinter(const RowSource& dataset, const PrintOptions& options) {
  dataset.NewDecoder();
  const Schema whole = SchemaToPrint(dataset);
  Schema shown = options.name ? Schema{{whole.fields[whole.Resolve(*options.name, dataset.path())]}}
                              : SelectFields(whole, options.columns, dataset.path());
  RefuseUnfit(shown, dataset.path(), "a tensor", [](const Field&) { return ""; });
  const auto lists =
      std::stable_partition(shown.fields.begin(), shown.fields.end(),
                            [](const Field& field) { return field.role != Role::kFeatureList; });
  const bool is_sequence = lists != shown.fields.end();
  std::vector<ExampleKey> keys;
  for (const Field& field : shown.fields) keys.push_back(KeyOf(field, whole));
  return [options, keys, is_sequence,
          picker = ColumnPicker(dataset, whole.PositionsOf(shown))]() -> RowEncoder {
    return [&, reader = ColumnPicker::Reader(picker)](const Row& row, std::string& out) mutable {
      if (options.form == Form::kRaw) {
        reader.ForEachCell(row, [&](size_t, const Cell& cell) { AppendCellRaw(out, cell); });
      } else if (options.name) {
        const size_t start = out.size();
        reader.ForEachCell(row, [&](size_t, const Cell& cell) { AppendCellJson(out, cell); });
        out += out.size() == start ? "null\n" : "\n";
      } else {
        RowText text(out, options.form, row, is_sequence);
        reader.ForEachCell(row, [&](size_t i, const Cell& cell) {
          text.Key(keys[i].name, keys[i].is_list);
          AppendCellJson(out, cell);
        });
        text.End();
      }
    };
  };
}

// The first records nearly always settle it; only a rare or mistyped name costs a whole pass.
ExampleKey ResolveKey(const RecordDataset& dataset, const std::string& name) {
  ExampleParser parser;
  const Chunk first = dataset.FirstRows(kChunkRows / 16);
  for (const bool is_list : {false, true}) {
    for (const Row& row : first.rows) {
      const bool parses = Intact([&] { dataset.Parse(row, parser); }, [](const Problem&) {});
      if (parses && parser.Find(name, is_list)) return {is_list, name};
    }
  }
  const Schema& schema = dataset.schema();
  return KeyOf(schema.fields[schema.Resolve(name, dataset.path())], schema);
}

EncoderFactory FeaturePrinter(const RecordDataset& dataset, const ExampleKey& key, Form form) {
  return [&dataset, key, form]() -> RowEncoder {
    return [&, parser = ExampleParser()](const Row& row, std::string& out) mutable {
      dataset.Parse(row, parser);
      const ExampleEntry* entry = parser.Find(key.name, key.is_list);
      if (form != Form::kRaw) {
        entry ? AppendEntryJson(out, *entry, key.is_list) : void(out += "null");
        out += '\n';
      } else if (entry) {
        for (const FeatureView& step : key.is_list ? entry->Steps() : std::vector{entry->value}) {
          step.AppendCanonical(out);
        }
      }
    };
  };
}

EncoderFactory ExamplePrinter(const RecordDataset& dataset, const PrintOptions& options) {
  if (!options.columns.keeps_all()) SelectFields(dataset.schema(), options.columns, dataset.path());
  const bool is_sequence = dataset.record_type() == RecordType::kSequenceExample;
  return [&dataset, options, is_sequence]() -> RowEncoder {
    return [&, parser = ExampleParser()](const Row& row, std::string& out) mutable {
      dataset.Parse(row, parser);
      RowText text(out, options.form, row, is_sequence || parser.has_lists());
      for (const ExampleEntry* entry : parser.Sorted()) {
        const ExampleKey& key = parser.key(entry->key);
        if (!options.columns.Keeps(key.name)) continue;
        text.Key(key.name, key.is_list);
        AppendEntryJson(out, *entry, key.is_list);
      }
      text.End();
    };
  };
}

void AppendRecordText(std::string& out, const Row& row, RecordType type,
                      const PrintOptions& options) {
  const std::string_view data = RecordData(row);
  const bool is_json = options.form == Form::kJson;
  if (!is_json) AppendHeading(out, row);
  if (options.record_schema) return options.record_schema->Append(out, data, is_json);
  if (type == RecordType::kBytes && !is_json && AppendUnknownFields(out, data)) return;
  if (!is_json) out += "  ";
  const size_t start = out.size();
  if (type == RecordType::kTensor) {
    Cell cell;
    ReadComponent(data, cell);
    if (!is_json) out += cell.Describe().TypeText() + ": ";
    AppendCellJson(out, cell);
  } else {
    AppendJsonBytes(out, data);
  }
  if (!is_json) Abbreviate(out, start);
  out += '\n';
}

EncoderFactory RecordPrinter(const RecordDataset& dataset, const PrintOptions& options) {
  if (options.form == Form::kRaw && !options.name) {
    if (!options.columns.keeps_all()) throw Usage("--raw prints whole records, or one NAME");
    return [] {
      return [](const Row& row, std::string& out) { AppendCanonicalString(out, RecordData(row)); };
    };
  }
  if (dataset.has_examples()) {
    return options.name ? FeaturePrinter(dataset, ResolveKey(dataset, *options.name), options.form)
                        : ExamplePrinter(dataset, options);
  }
  if (options.name) return ElementPrinter(dataset, options);
  SelectFields(dataset.schema(), options.columns, dataset.path());
  return [options, type = dataset.record_type()] {
    return [&](const Row& row, std::string& out) { AppendRecordText(out, row, type, options); };
  };
}

}  // namespace

void AppendCellJson(std::string& out, const Cell& cell) {
  if (!cell.present) {
    out += "null";
  } else if (cell.layout == Layout::kSparse) {
    AppendTensorJson(out += R"({"indices": )", cell.tensors[0]);
    AppendTensorJson(out += R"(, "values": )", cell.tensors[1]);
    AppendTensorJson(out += R"(, "dense_shape": )", cell.tensors[2]);
    out += '}';
  } else if (cell.tensors.size() == 1) {
    AppendTensorJson(out, cell.tensors[0]);
  } else {
    CheckNestable(cell.values().shape);
    std::string_view values = cell.values().data();
    AppendRaggedLevel(out, cell, 0, 0, cell.tensors[0].shape[0] - 1, values);
  }
}

void Abbreviate(std::string& text, size_t start) {
  constexpr size_t kLongest = 160;
  size_t end = std::min(text.size(), start + kLongest);
  while (end < text.size() && (text[end] & 0xc0) == 0x80) --end;  // not within a character
  const size_t cut = text.size() - end;
  text.replace(start, std::string::npos, Printable(text.substr(start, end - start)));
  if (cut > 0) text += fmt::format("... ({} more)", HumanBytes(cut));
}

EncoderFactory NewPrinter(const RowSource& dataset, const PrintOptions& options) {
  if (options.name && !options.columns.keeps_all()) throw Usage("give either NAME or --select");
  const RecordDataset* records = AsRecords(dataset);
  return records ? RecordPrinter(*records, options) : ElementPrinter(dataset, options);
}

}  // namespace tfdig::dataset
