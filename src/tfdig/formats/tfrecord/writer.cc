#include "tfdig/rows/riegeli/writer.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/io/record.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/values.h"
#include "tfdig/rows/write.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::dataset {
namespace {

FeatureKind FeatureKindOf(const DType& dtype) {
  if (dtype.type_class == TypeClass::kString) return FeatureKind::kBytes;
  return dtype.type_class == TypeClass::kFloat ? FeatureKind::kFloat : FeatureKind::kInt64;
}

// Lists of lists are a feature list, whether or not their source says that they were one.
bool FitsFeatureList(const Field& field) {
  return field.ragged_rank == 1 && field.shape && field.shape->size() == 2;
}

std::string ObjectionOfExample(const Field& field) {
  if (field.layout != Layout::kDense && !FitsFeatureList(field)) {
    return std::string(LayoutName(field.layout));
  }
  if (!IsUtf8(field.name)) return "its name is not UTF-8";
  const bool fits = field.dtype->is_real() || field.dtype->type_class == TypeClass::kString;
  return fits ? "" : std::string(field.dtype->name);
}

// The columns whose numbers have lost digits in an Example's float32. Thread-safe.
class Narrowing {
 public:
  explicit Narrowing(bool is_asked_for) : is_asked_for_(is_asked_for) {}

  float Narrow(double number, const std::string& name, bool& is_listed) {
    if (is_asked_for_) return static_cast<float>(number);
    if (Float32Changes(number)) {
      throw Unsupported(
          {.cause = fmt::format("'{}' has {}, which an Example's float32 would turn into {:.0f}",
                                name, number, static_cast<double>(static_cast<float>(number))),
           .way_out = "store it as an integer, or round it all the same with --cast float32"});
    }
    if (!is_listed && !SpellsFloat32(number)) {
      const std::lock_guard lock(mutex_);
      names_.insert(fmt::format("'{}'", name));
      is_listed = true;
    }
    return static_cast<float>(number);
  }

  void Tell(const WritePlan& options) const {
    if (names_.empty()) return;
    options.note(fmt::format("{} narrowed from float64 to an Example's float32",
                             JoinSome({names_.begin(), names_.end()})));
  }

 private:
  bool is_asked_for_;
  std::mutex mutex_;
  std::set<std::string> names_;
};

// Makes the two maps of a SequenceExample from their entries.
class ExampleWriter {
 public:
  // `narrowing` is needed for AddCell.
  explicit ExampleWriter(Narrowing* narrowing = nullptr) : narrowing_(narrowing) {}
  void Start() {
    features_.clear();
    lists_.clear();
  }

  void AddEntry(std::string_view wire, bool is_list) {
    AppendField(is_list ? lists_ : features_, BytesTag(1), wire);
  }

  // Without `has_kind`, the cell is empty, and is written so that it parses as any type.
  void AddCell(const ExampleKey& key, const Cell& cell, bool has_kind) {
    const DType& dtype = *cell.values().dtype;
    is_listed_ = dtype.width == sizeof(double) && listed_.contains(&key);
    std::string_view values = cell.values().data();
    value_.clear();
    if (key.is_list) {
      const Tensor& splits = cell.tensors[0];
      for (int64_t i = 1; i < splits.shape[0]; ++i) {
        step_.clear();
        if (has_kind)
          AppendFeature(step_, dtype, splits.IntegerAt(i) - splits.IntegerAt(i - 1), values,
                        key.name);
        AppendField(value_, BytesTag(1), step_);
      }
    } else if (has_kind) {
      AppendFeature(value_, dtype, ElementCount(cell.values().shape), values, key.name);
    }
    if (is_listed_) listed_.insert(&key);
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
      const bool is_wide = dtype.width == sizeof(double);
      return AppendFixed(packed_, is_wide ? narrowing_->Narrow(number, name, is_listed_)
                                          : static_cast<float>(number));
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

  Narrowing* narrowing_;
  std::set<const ExampleKey*> listed_;  // as narrowed
  bool is_listed_ = false;              // of the cell at hand
  std::string features_;
  std::string lists_;
  std::string value_;
  std::string step_;
  std::string packed_;
};

// Whether a stored feature is part of a column that is selected.
bool KeepsKey(const RecordDataset& source, const Selection& columns, const std::string& key) {
  if (source.spec() == nullptr) return columns.Keeps(key);
  return std::ranges::any_of(source.spec()->features, [&](const StoredFeature& feature) {
    return feature.HasKey(key) && columns.Keeps(feature.field.name);
  });
}

EncoderFactory RecordCopier(const RecordDataset& source, const Selection& columns) {
  if (!columns.keeps_all()) SelectFields(source.schema(), columns, source.path());
  if (columns.keeps_all() || !source.has_examples()) {
    return [&source]() -> RowEncoder {
      return [check = source.NewChecker()](const Row& row, std::string& out) {
        check(row);
        row.origin->is_bare ? AppendRecord(out, row.bytes) : void(out += row.bytes);
      };
    };
  }
  return [&source, &columns]() -> RowEncoder {
    return [&, parser = ExampleParser(), writer = ExampleWriter(), keeps = std::vector<bool>()](
               const Row& row, std::string& out) mutable {
      source.Parse(row, parser);
      while (keeps.size() < parser.key_count()) {
        keeps.push_back(KeepsKey(source, columns, parser.key(keeps.size()).name));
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

EncoderFactory ExampleMaker(const RowSource& source, const WritePlan& options,
                            Narrowing& narrowing) {
  source.NewDecoder();
  Schema schema = SelectFields(source.schema(), options.columns, source.path());
  const std::set<std::string> repeated = schema.RepeatedNames();
  RefuseUnfit(schema, source.path(), "an Example", [&](const Field& field) {
    return repeated.contains(field.name) ? "two columns have that name" : ObjectionOfExample(field);
  });
  std::vector<ExampleKey> keys;
  keys.reserve(schema.fields.size());
  for (const Field& field : schema.fields)
    keys.emplace_back(KeyOf(field, source.schema())).is_list = FitsFeatureList(field);
  return
      [&narrowing, keys, schema, picker = ColumnPicker(source, source.schema().PositionsOf(schema)),
       is_opaque = IsRecordColumn(source.schema()),
       has_lists = std::ranges::any_of(keys, &ExampleKey::is_list)]() -> RowEncoder {
        return [&, reader = ColumnPicker::Reader(picker), writer = ExampleWriter(&narrowing)](
                   const Row& row, std::string& out) mutable {
          const size_t start = out.size();
          writer.Start();
          reader.ForEachCell(row, [&](size_t i, const Cell& cell) {
            if (is_opaque) return AppendRecord(out, cell.values().data().substr(sizeof(uint64_t)));
            writer.AddCell(keys[i], cell, schema.fields[i].source_type != SourceType::kUnknown);
          });
          if (!is_opaque) writer.AppendAsRecord(out, has_lists);
          if (out.size() == start) throw Unsupported({.cause = "a record cannot be null"});
        };
      };
}

// Hands on the data of each record, without its framing.
class Unframer final : public ItemSink {
 public:
  explicit Unframer(ItemSinkPtr next) : next_(std::move(next)) {}
  void Add(std::string_view item) override {
    next_->Add(item.substr(kRecordHeaderSize, item.size() - kRecordHeaderSize - kRecordFooterSize));
  }
  void Finish() override { next_->Finish(); }

 private:
  ItemSinkPtr next_;
};

ItemSinkPtr RecordSink(Output& output, const WritePlan& options, const ShardType& type,
                       const FileFormat& start) {
  Sink* file = options.shards ? nullptr : &output.Stream();
  const ShardName set{BaseName(output.path()), 0, static_cast<int>(options.shards.value_or(0))};
  SupersedeShards(output, set, type);
  if (file != nullptr) return start(*file);
  return ShardFiles(set.count, Dealing::kRuns, start, [&output, set](size_t i) -> FileSink& {
    return output.Sibling(set.At(static_cast<int>(i)).ToString());
  });
}

uint64_t WriteRecords(RowSources sources, ItemSinkPtr sink, const WritePlan& options) {
  Narrowing narrowing(options.casts_to_float32);
  const auto encoder_of = [&](const RowSource& source) {
    const RecordDataset* records = StoredRecords(source);
    return records ? RecordCopier(*records, options.columns)
                   : ExampleMaker(source, options, narrowing);
  };
  const uint64_t count = Pump(sources, encoder_of, std::move(sink), options);
  narrowing.Tell(options);
  return count;
}

uint64_t WriteChunked(RowSources sources, Output& output, const WritePlan& options,
                      const ShardType& type) {
  if (options.compression != Compression::kNone)
    throw Usage(fmt::format("{} compresses its chunks, and cannot be {} as a whole", type.title,
                            CompressionName(options.compression)));
  const auto start = [&](Sink& out) {
    return type.container == Container::kRiegeli
               ? riegeli::NewRiegeliWriter(out, options.codec)
               : riegeli::NewArrayRecordWriter(out, options.codec, options.group_size);
  };
  return WriteRecords(sources, std::make_unique<Unframer>(RecordSink(output, options, type, start)),
                      options);
}

}  // namespace

// The other form stays if it is the input.
void SupersedeShards(Output& output, const ShardName& set, const ShardType& type) {
  output.Supersede([&output, set, &type, own = BaseName(output.path())](const std::string& name) {
    const std::optional<ShardName> shard = ShardName::Parse(name);
    const bool is_shard =
        shard && name == ShardName{set.stem, shard->index, shard->count, set.suffix}.ToString();
    if (!is_shard && name != own) return false;
    if (is_shard == (set.count > 0)) return true;
    const std::string path = JoinPath(ParentPath(output.path()), name);
    return !output.IsInput(path) && (is_shard || HoldsRecords(*LocalFileSystem(), path, type));
  });
  if (set.count == 0) return;
  if (output.path() == "-") throw Usage("standard output cannot hold shards");
  output.ReplaceAsSet();
}

uint64_t WriteTfRecord(RowSources sources, Output& output, const WritePlan& options) {
  const auto start = [&](Sink& out) { return OneFile(out, options.compression); };
  return WriteRecords(sources, RecordSink(output, options, kTfRecordShards, start), options);
}

uint64_t WriteArrayRecord(RowSources sources, Output& output, const WritePlan& options) {
  return WriteChunked(sources, output, options, kArrayRecordShards);
}

uint64_t WriteRiegeli(RowSources sources, Output& output, const WritePlan& options) {
  return WriteChunked(sources, output, options, kRiegeliShards);
}

}  // namespace tfdig::dataset
