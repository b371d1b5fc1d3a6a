#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/dataset/records.h"
#include "tfdig/dataset/write.h"
#include "tfdig/io/record.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::dataset {
namespace {

FeatureKind FeatureKindOf(const DType& dtype) {
  if (dtype.type_class == TypeClass::kString) return FeatureKind::kBytes;
  return dtype.type_class == TypeClass::kFloat ? FeatureKind::kFloat : FeatureKind::kInt64;
}

std::string ObjectionOfExample(const Field& field) {
  if (field.layout != Layout::kDense && field.role != Role::kFeatureList) {
    return std::string(LayoutName(field.layout));
  }
  if (!IsUtf8(field.name)) return "its name is not UTF-8";
  const bool fits = field.dtype->is_real() || field.dtype->type_class == TypeClass::kString;
  return fits ? "" : std::string(field.dtype->name);
}

// Makes the two maps of a SequenceExample from their entries.
class ExampleWriter {
 public:
  void Start() {
    features_.clear();
    lists_.clear();
  }

  void AddEntry(std::string_view wire, bool is_list) {
    AppendField(is_list ? lists_ : features_, BytesTag(1), wire);
  }

  void AddCell(const ExampleKey& key, const Cell& cell) {
    const DType& dtype = *cell.values().dtype;
    std::string_view values = cell.values().data();
    value_.clear();
    if (key.is_list) {
      const Tensor& splits = cell.tensors[0];
      for (int64_t i = 1; i < splits.shape[0]; ++i) {
        step_.clear();
        AppendFeature(step_, dtype, splits.IntegerAt(i) - splits.IntegerAt(i - 1), values,
                      key.name);
        AppendField(value_, BytesTag(1), step_);
      }
    } else {
      AppendFeature(value_, dtype, ElementCount(cell.values().shape), values, key.name);
    }
    std::string& map = key.is_list ? lists_ : features_;
    AppendFieldHeader(map, BytesTag(1), FieldSize(key.name.size()) + FieldSize(value_.size()));
    AppendField(map, BytesTag(1), key.name);
    AppendField(map, BytesTag(2), value_);
  }

  void AppendAsRecord(std::string& out, bool has_lists) {
    value_.clear();
    AppendField(value_, BytesTag(1), features_);
    if (has_lists) AppendField(value_, BytesTag(2), lists_);
    if (value_.size() > INT32_MAX) throw Unsupported({.cause = "an Example holds 2 GiB at most"});
    AppendRecord(out, value_);
  }

 private:
  void PackValue(const DType& dtype, std::string_view& values, const std::string& name) {
    if (!dtype.is_fixed_width()) {
      return AppendField(packed_, BytesTag(1), TakeCanonicalString(values));
    }
    const char* at = values.data();
    values.remove_prefix(dtype.width);
    if (dtype.type_class == TypeClass::kFloat) {
      double number = 0;
      ToDoubles(dtype, at, 1, &number);
      return AppendFixed(packed_, static_cast<float>(number));
    }
    const int64_t number = LoadInteger(dtype, at);
    if (number < 0 && dtype.type_class == TypeClass::kUnsigned) {
      throw Unsupported({.cause = fmt::format("'{}' has {}, which is beyond an Example's int64",
                                              name, static_cast<uint64_t>(number))});
    }
    AppendVarint(packed_, number);
  }

  // Takes `count` values from the front of `values`.
  void AppendFeature(std::string& out, const DType& dtype, uint64_t count, std::string_view& values,
                     const std::string& name) {
    const FeatureKind kind = FeatureKindOf(dtype);
    packed_.clear();
    if (&dtype == FeatureDType(FeatureKind::kFloat)) {
      packed_ = values.substr(0, count * sizeof(float));
      values.remove_prefix(packed_.size());
    } else {
      while (count-- > 0) PackValue(dtype, values, name);
    }
    const char tag = BytesTag(static_cast<int>(kind));
    if (kind == FeatureKind::kBytes || packed_.empty()) return AppendField(out, tag, packed_);
    AppendFieldHeader(out, tag, FieldSize(packed_.size()));
    AppendField(out, BytesTag(1), packed_);
  }

  std::string features_;
  std::string lists_;
  std::string value_;
  std::string step_;
  std::string packed_;
};

EncoderFactory RecordCopier(const RecordDataset& source, const Selection& columns) {
  if (!columns.keeps_all()) SelectFields(source.schema(), columns, source.path());
  if (columns.keeps_all() || !source.has_examples()) {
    return [&source]() -> RowEncoder {
      return [check = source.NewChecker()](const Row& row, std::string& out) {
        check(row);
        out += row.bytes;
      };
    };
  }
  return [&source, &columns]() -> RowEncoder {
    return [&, parser = ExampleParser(), writer = ExampleWriter(), keeps = std::vector<bool>()](
               const Row& row, std::string& out) mutable {
      source.Parse(row, parser);
      while (keeps.size() < parser.key_count()) {
        keeps.push_back(columns.Keeps(parser.key(keeps.size()).name));
      }
      writer.Start();
      for (const ExampleEntry& entry : parser.entries()) {
        if (keeps[entry.key]) writer.AddEntry(entry.wire, parser.key(entry.key).is_list);
      }
      writer.AppendAsRecord(out, parser.has_lists());
    };
  };
}

bool IsRecordColumn(const Schema& schema) {
  return schema.fields.size() == 1 && schema.fields[0].name == kRecordColumn &&
         schema.fields[0].TypeText() == "string []";
}

void NoteNarrowing(const Schema& schema, const WriteOptions& options) {
  std::vector<std::string> names;
  for (const Field& field : schema.fields) {
    if (field.dtype->name == "float64") names.push_back(fmt::format("'{}'", field.name));
  }
  if (names.empty()) return;
  options.note(fmt::format("{} narrowed from float64 to an Example's float32", JoinSome(names)));
}

EncoderFactory ExampleMaker(const Dataset& source, const WriteOptions& options) {
  source.NewDecoder();
  const Schema schema = SelectFields(source.schema(), options.columns, source.path());
  std::map<std::string_view, int> uses;
  for (const Field& field : schema.fields) ++uses[field.name];
  RefuseUnfit(schema, source.path(), "an Example", [&](const Field& field) {
    return uses[field.name] > 1 ? "two columns have that name" : ObjectionOfExample(field);
  });
  NoteNarrowing(schema, options);
  std::vector<ExampleKey> keys;
  for (const Field& field : schema.fields) keys.push_back(KeyOf(field, source.schema()));
  return [&source, keys, positions = source.schema().PositionsOf(schema),
          is_opaque = IsRecordColumn(source.schema()),
          has_lists = std::ranges::any_of(keys, &ExampleKey::is_list)]() -> RowEncoder {
    return [&, decoder = std::shared_ptr(source.NewDecoder()), writer = ExampleWriter()](
               const Row& row, std::string& out) mutable {
      const Element& element = decoder->Decode(row);
      if (is_opaque) {
        if (!element[0].present) throw Unsupported({.cause = "a record cannot be null"});
        return AppendRecord(out, element[0].values().data().substr(sizeof(uint64_t)));
      }
      writer.Start();
      for (size_t i = 0; i < keys.size(); ++i) {
        if (element[positions[i]].present) writer.AddCell(keys[i], element[positions[i]]);
      }
      writer.AppendAsRecord(out, has_lists);
    };
  };
}

ItemSinkPtr RecordFiles(Output& output, const WriteOptions& options) {
  if (!options.shards) return OneFile(output.Stream(), options.compression);
  if (output.path() == "-") throw Usage("standard output cannot hold shards");
  const size_t shards = *options.shards;
  output.ReplaceAsSet();
  return ShardFiles(
      shards, Dealing::kRuns, options.compression, [&output, shards ](size_t i) -> auto& {
        return output.Sibling(
            ShardName{BaseName(output.path()), static_cast<int>(i), static_cast<int>(shards)}
                .ToString());
      });
}

}  // namespace

uint64_t WriteTfRecord(Datasets sources, Output& output, const WriteOptions& options) {
  const auto encoder_of = [&](const Dataset& source) {
    const RecordDataset* records = AsRecords(source);
    return records ? RecordCopier(*records, options.columns) : ExampleMaker(source, options);
  };
  return Pump(sources, encoder_of, RecordFiles(output, options), options);
}

}  // namespace tfdig::dataset
