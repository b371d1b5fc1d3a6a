#include "tfdig/rows/example/records.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/rows/tensor_wire.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

constexpr size_t kRecordsToJudge = 100;

RecordType JudgeType(const Chunk& first) {
  ExampleParser parser;
  bool are_examples = true;
  bool are_tensors = true;
  bool has_kind = false;
  bool has_lists = false;
  bool has_any = false;
  for (const Row& row : first.rows) {
    std::string_view data;
    if (!Intact([&] { data = RecordData(row); }, [](const Problem&) {})) continue;
    has_any = true;
    are_tensors = are_tensors && IsTensorProto(data);
    are_examples = are_examples && parser.Parse(data) && !parser.has_unknown_fields();
    if (!are_examples) continue;
    has_lists |= parser.has_lists();
    for (const ExampleEntry& entry : parser.entries()) has_kind |= entry.kinds != 0;
  }
  if (are_examples && has_kind) {
    return has_lists ? RecordType::kSequenceExample : RecordType::kExample;
  }
  return has_any && are_tensors ? RecordType::kTensor : RecordType::kBytes;
}

void AddSummary(FeatureSummary& total, const FeatureSummary& more) {
  total.kinds |= more.kinds;
  total.records += more.records;
  total.without_kind += more.without_kind;
  total.min_length = std::min(total.min_length, more.min_length);
  total.max_length = std::max(total.max_length, more.max_length);
  total.bytes += more.bytes;
}

Field FieldOf(const FeatureSummary& feature, uint64_t records) {
  Field field{feature.key.name};
  // What never has a kind is always absent, so any dtype would do.
  const uint8_t kinds = feature.kinds == 0 ? 1 << int(FeatureKind::kBytes) : feature.kinds;
  if (std::has_single_bit(kinds)) field.dtype = FeatureDType(FeatureKind(std::countr_zero(kinds)));
  if (!field.dtype) field.clash = Join(feature.KindNames(), " and ");
  if (feature.kinds == 0) field.source_type = SourceType::kUnknown;
  field.nullable = feature.records < records || (!feature.key.is_list && feature.without_kind > 0);
  const bool is_uniform = !field.nullable && feature.min_length == feature.max_length;
  field.shape = {is_uniform && !feature.key.is_list ? int64_t{feature.min_length} : -1};
  field.role = Role::kFeature;
  if (feature.key.is_list) {
    field.shape->push_back(-1);
    field.layout = Layout::kRagged;
    field.ragged_rank = 1;
    field.role = Role::kFeatureList;
  }
  return field;
}

class OpaqueDecoder final : public Decoder {
 public:
  const Element& Decode(const Row& row) override {
    element_[0].Reset(Layout::kDense, 1);
    Tensor& tensor = element_[0].tensors[0];
    tensor.dtype = FeatureDType(FeatureKind::kBytes);
    AppendCanonicalString(tensor.Own(), RecordData(row));
    return element_;
  }

 private:
  Element element_{1};
};

class ExampleDecoder final : public Decoder {
 public:
  explicit ExampleDecoder(const RecordDataset& dataset)
      : dataset_(dataset), schema_(dataset.schema()), element_(schema_.fields.size()) {}

  const std::vector<size_t>* filled() const override { return &element_.filled(); }

  const Element& Decode(const Row& row) override {
    dataset_.Parse(row, parser_);
    element_.Clear();
    for (const ExampleEntry& entry : parser_.entries()) {
      const size_t column = columns_.Of(entry);
      const Field& field = schema_.fields[column];
      EntryToCell(entry, field.role == Role::kFeatureList, field.dtype, element_.Fill(column));
    }
    return element_.cells();
  }

 private:
  const RecordDataset& dataset_;
  const Schema& schema_;
  ExampleParser parser_;
  FeatureColumns columns_{dataset_, parser_};
  SparseElement element_;
};

}  // namespace

std::string_view RecordTypeName(RecordType type) {
  constexpr std::array<std::string_view, 4> kNames = {"example", "sequence_example", "tensor",
                                                      "bytes"};
  return kNames[static_cast<size_t>(type)];
}

std::vector<std::string> FeatureSummary::KindNames() const {
  std::vector<std::string> names;
  int bit = 1;
  for (const char* name : {"bytes", "float", "int64"}) {
    if ((kinds & (bit <<= 1)) != 0) names.emplace_back(name);
  }
  return names;
}

const RecordDataset* StoredRecords(const RowSource& dataset) {
  return dynamic_cast<const RecordDataset*>(&dataset.underlying());
}

const RecordDataset* AsRecords(const RowSource& dataset) {
  const RecordDataset* records = StoredRecords(dataset);
  return records != nullptr && records->spec() == nullptr ? records : nullptr;
}

std::string_view RecordData(const Row& row) {
  std::string_view bytes = row.bytes;
  return row.origin->is_bare ? bytes : TakeRecord(bytes);
}

RecordDataset::RecordDataset(std::string path, FileSet set, RowOptions options,
                             std::optional<FeatureSpec> spec)
    : FileDataset(std::move(path), std::move(set), "record"),
      options_(std::move(options)),
      spec_(std::move(spec)) {}

RecordType RecordDataset::record_type() const {
  std::call_once(judged_, [this] {
    record_type_ =
        options_.record_type ? *options_.record_type : JudgeType(FirstRows(kRecordsToJudge));
  });
  return record_type_;
}

void RecordDataset::Parse(const Row& row, ExampleParser& parser) const {
  if (parser.Parse(RecordData(row)) && (options_.record_type || !parser.has_unknown_fields())) {
    return;
  }
  throw Damaged({.cause = parser.has_unknown_fields() ? "it has fields that an Example lacks"
                                                      : "it is not an Example",
                 .way_out = "--record-type bytes reads records of any content"});
}

std::unique_ptr<Decoder> RecordDataset::NewDecoder() const {
  if (spec_) return NewSpecDecoder(*this, *spec_);
  if (has_examples()) return std::make_unique<ExampleDecoder>(*this);
  return std::make_unique<OpaqueDecoder>();
}

std::function<void(const Row&)> RecordDataset::NewCheckerOf(RecordType type) const {
  if (type == RecordType::kBytes) return RecordData;
  if (type == RecordType::kTensor) {
    return [cell = Cell()](const Row& row) mutable { ReadComponent(RecordData(row), cell); };
  }
  return [this, parser = ExampleParser()](const Row& row) mutable { Parse(row, parser); };
}

ChunkTask RecordDataset::FeatureCounter(uint64_t& records,
                                        std::map<ExampleKey, FeatureSummary>& total) const {
  return [this, &records, &total](RowSpan& rows) -> Finish {
    ExampleParser parser;
    std::vector<FeatureSummary> seen;
    uint64_t count = 0;
    const auto add = [&seen](std::span<const ExampleEntry> entries, uint64_t times) {
      for (const ExampleEntry& entry : entries) {
        FeatureSummary& summary = seen[entry.key];
        summary.kinds |= entry.kinds;
        summary.records += times;
        summary.without_kind += entry.kinds == 0 ? times : 0;
        summary.min_length = std::min(summary.min_length, entry.value.count);
        summary.max_length = std::max(summary.max_length, entry.value.count);
        summary.bytes += times * FieldSize(entry.wire.size());
      }
    };
    // Records of one layout are added together, when another comes.
    std::vector<ExampleEntry> repeated;
    uint64_t repeats = 0;
    rows.ForEach([&](const Row& row) {
      Parse(row, parser);
      ++count;
      if (parser.repeat_distance()) {
        if (repeats++ == 0) repeated.assign(parser.entries().begin(), parser.entries().end());
        return;
      }
      if (repeats > 0) add(repeated, std::exchange(repeats, 0));
      while (seen.size() < parser.key_count()) seen.push_back({parser.key(seen.size())});
      add(parser.entries(), 1);
    });
    if (repeats > 0) add(repeated, repeats);
    return [&records, &total, count, seen = std::move(seen)] {
      records += count;
      for (const FeatureSummary& summary : seen) {
        if (summary.records == 0) continue;
        const auto [place, is_new] = total.try_emplace(summary.key, summary);
        if (!is_new) AddSummary(place->second, summary);
      }
    };
  };
}

FeatureSurvey RecordDataset::SurveyFeatures(const OnDamage& on_damage) const {
  FeatureSurvey survey;
  std::map<ExampleKey, FeatureSummary> total;
  Survey(FeatureCounter(survey.records, total), on_damage);
  for (auto& [key, summary] : total) survey.features.push_back(std::move(summary));
  return survey;
}

Schema RecordDataset::FindSchema() const {
  if (spec_) return spec_->ToSchema();
  if (!has_examples()) return {{{std::string(kRecordColumn), &DTypeOf("string"), Shape()}}};
  uint64_t records = 0;
  std::map<ExampleKey, FeatureSummary> total;
  Survey(FeatureCounter(records, total), [](const Problem&) {});
  Schema schema;
  for (const auto& [key, summary] : total) {
    Field& field = schema.fields.emplace_back(FieldOf(summary, records));
    if (key.is_list && total.contains({false, key.name})) field.name.insert(0, kListPrefix);
  }
  return schema;
}

ExampleKey KeyOf(const Field& field, const Schema& schema) {
  const bool is_list = field.role == Role::kFeatureList;
  const bool is_renamed = is_list && field.name.starts_with(kListPrefix) &&
                          schema.Find(field.name.substr(kListPrefix.size())) != kNoField;
  return {is_list, field.name.substr(is_renamed ? kListPrefix.size() : 0)};
}

const std::map<ExampleKey, size_t>& RecordDataset::columns_by_key() const {
  const Schema& all = schema();
  std::call_once(keyed_, [&] {
    for (size_t i = 0; i < all.fields.size(); ++i) columns_by_key_[KeyOf(all.fields[i], all)] = i;
  });
  return columns_by_key_;
}

size_t FeatureColumns::Find(const ExampleEntry& entry) {
  constexpr uint8_t kAnyKind = 0xff;
  // The parser may have seen keys in a damaged record, which no column has.
  for (size_t key = known_.size(); key <= entry.key; ++key) known_.push_back({kNoField, 0});
  const ExampleKey& key = parser_.key(entry.key);
  if (const auto found = columns_.find(key); found != columns_.end()) {
    const DType* dtype = schema_.fields[found->second].dtype;
    if (!dtype || entry.kinds == 0 ||
        (std::has_single_bit(entry.kinds) && FeatureDType(entry.value.kind) == dtype)) {
      known_[entry.key] = {found->second, dtype ? uint8_t(entry.kinds | kKnownBit) : kAnyKind};
      return found->second;
    }
  }
  throw Damaged({.cause = fmt::format("the feature '{}' is not as it was when the schema was found",
                                      key.name),
                 .way_out = "try again when nothing is writing the file"});
}

Schema RecordDataset::SchemaOf(const FileSplit& split) const {
  if (spec_) return schema();
  return RecordDataset(path(), SetOf(split), {.record_type = record_type()}).schema();
}

}  // namespace tfdig::dataset
