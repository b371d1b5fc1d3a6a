#include "tfdig/verbs/rows/artifact.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/print.h"
#include "tfdig/rows/source.h"
#include "tfdig/rows/views.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig::dataset {

namespace {

std::string TimeMeaning(std::string_view format) {
  const size_t unit = std::string_view("Dsmun").find(format[2]);
  constexpr std::array<std::string_view, 5> kUnits = {"days", "seconds", "milliseconds",
                                                      "microseconds", "nanoseconds"};
  const std::string_view since = format[1] == 'D'   ? ""
                                 : format[1] == 't' ? " since midnight"
                                                    : " since 1970";
  return fmt::format("{}{}", unit < kUnits.size() ? kUnits[unit] : "units", since);
}

// What the values stand for, where the dtype does not say.
Value MeaningOf(const Field& field) {
  if (field.image) return "image";
  if (!field.time_format.empty()) return TimeMeaning(field.time_format);
  return field.class_names.empty() ? Value() : Value("class: " + JoinSome(field.class_names, 3));
}

}  // namespace

DatasetArtifact::DatasetArtifact(std::string_view kind, RowSourcePtr dataset, Context& context)
    : Artifact(kind, dataset->path(), context), dataset_(std::move(dataset)) {
  context.Protect(dataset_->Files());
}

RowSourcePtr DatasetArtifact::Rows() const {
  const std::optional<std::string> name = context().options[kExplodeFlag];
  return name ? Explode(dataset_, *name) : dataset_;
}

Table DatasetArtifact::ComponentTable(const Schema& schema,
                                      const std::vector<Observed>& observed) const {
  Table table{"",
              {{"name"},
               {"dtype"},
               {"shape"},
               {"layout"},
               {"seen_shape", Unit::kPlain, "seen"},
               {"elements", Unit::kCount},
               {"size_bytes", Unit::kBytes, "size"}}};
  if (std::ranges::any_of(schema.fields,
                          [](const Field& field) { return !MeaningOf(field).is_null(); }))
    table.columns.push_back({"meaning"});
  const Selection selection = context().selection();
  SelectFields(schema, selection, path());
  for (size_t i = 0; i < schema.fields.size(); ++i) {
    const Field& field = schema.fields[i];
    if (!selection.Keeps(field.name)) continue;
    const Value unknown = kind() == "snapshot" ? Value() : Value("mixed");
    Value row = Value::Object({{"name", field.name},
                               {"dtype", field.dtype ? Value(field.dtype->name) : unknown},
                               {"shape", field.shape},
                               {"layout", LayoutName(field.layout)}});
    if (!observed.empty() && (field.dtype || kind() == "snapshot")) {
      const std::optional<Shape>& seen = observed[i].field.shape;
      row.Set("seen_shape", seen == field.shape ? Value() : Value(seen));
      row.Set("elements", observed[i].count).Set("size_bytes", observed[i].bytes);
    }
    if (Value meaning = MeaningOf(field); !meaning.is_null())
      row.Set("meaning", std::move(meaning));
    if (!field.class_names.empty()) row.Set("class_names", field.class_names);
    table.rows.push_back(std::move(row));
  }
  return table;
}

Findings DatasetArtifact::Show() {
  ProblemLog log;
  const uint64_t count = CountIntact(*dataset_, log.Collector());
  const size_t columns = dataset_->schema().fields.size();
  Findings findings{Value::Object({{"elements", count}, {"columns", columns}})};
  findings.Add(Facts{path(),
                     {{"kind", kind() == "cache" ? "Dataset.cache" : "JSON Lines"},
                      {"elements", count, Unit::kCount}}});
  findings.Add(ComponentTable(dataset_->schema(), {}));
  log.AddTo(findings, "problems");
  findings.exit_status = log.count() > 0 ? 1 : 0;
  return findings;
}

Table DatasetArtifact::List() {
  const std::vector<Observed> observed = dataset_->Observe(nullptr);
  return ComponentTable(dataset_->schema(), observed);
}

void DatasetArtifact::Cat(const std::optional<std::string>& name, Sink& out) {
  using Form = PrintOptions::Form;
  const WritePlan options = WritePlanOf(context());
  const Form form = context().options[kRawFlag] ? Form::kRaw
                    : context().json()          ? Form::kJson
                                                : Form::kPeople;
  RowRange range = options.range;
  const RowSourcePtr source = Rows();
  RowReaderPtr rows = Regroup(source->Rows(), range);
  const auto print = [&out](const Items& items) {
    out.Write(items.Whole());
    out.Flush();
  };
  EncoderFactory printer =
      NewPrinter(*source, {form, name, options.columns, options.record_schema});
  Pass(std::move(rows), EncodeRows(std::move(printer), print), nullptr).RunToEnd();
}

Findings DatasetArtifact::Verify(const OnDamage& on_damage) {
  const uint64_t count = CountIntact(*dataset_, on_damage);
  Findings findings{Value::Object({{"elements", count}, {"checksums", false}})};
  findings.Say(Counted(count, "line") +
               " parsed. JSON Lines has no checksum, so only structure was checked.");
  return findings;
}

Findings DatasetArtifact::Stats() { return ColumnStats(*Rows(), context()); }

uint64_t DatasetArtifact::WriteLikeSource(Output& output, WritePlan& options,
                                          Findings& /*findings*/) {
  // The lines themselves, so that no number loses digits and no column is too mixed.
  const auto copier = [](const RowSource& source) -> EncoderFactory {
    source.NewChecker();
    return [&source]() -> RowEncoder {
      return [check = source.NewChecker()](const Row& row, std::string& out) {
        check(row);
        out.append(row.bytes).append("\n");
      };
    };
  };
  return Pump({&dataset_, 1}, copier, OneFile(output.Stream(), options.compression), options);
}

Findings DatasetArtifact::Repair(const std::string& destination) {
  ProblemLog log;
  WritePlan options = WritePlanOf(context());
  options.on_damage = log.Collector();
  Output output(destination, context().output_options());
  Findings advice;
  const uint64_t kept = WriteLikeSource(output, options, advice);
  if (kept == 0 && log.count() > 0) {
    Problem first = log.first();
    first.way_out = "no row is intact, so nothing was written";
    throw Damaged(std::move(first));
  }
  output.Commit();
  Findings findings{Value::Object({{"kept", kept}})};
  log.AddTo(findings, "lost");
  if (destination == "-") {
    if (log.count() > 0) context().note(Counted(log.count(), "damaged part") + " left out");
    return {};
  }
  const std::string rows =
      Counted(kept, StoredRecords(*dataset_) != nullptr ? "record" : "element");
  findings.Say(fmt::format("Kept {} in {}.{}", rows, destination,
                           log.count() == 0 ? " No damage was found." : ""),
               Tone::kGood);
  for (Block& block : advice.view) findings.Add(std::move(block));
  return findings;
}

RowRange RangeOf(const Options& options) {
  RowRange range{.skip = static_cast<uint64_t>(options[kSkipFlag].value_or(0))};
  if (const auto limit = options[kLimitFlag]) range.limit = *limit;
  return range;
}

RowOptions RowOptionsOf(const Context& context) {
  const Options& flags = context.options;
  RowOptions options{.split = flags[kSplitFlag].value_or(""),
                     .cycle_length = flags[kCycleLengthFlag],
                     .run = flags[kRunFlag].value_or(""),
                     .features = flags[kFeaturesFlag]};
  const std::vector<std::string> types = {"example", "sequence_example", "tensor", "bytes"};
  if (const auto type = flags[kRecordTypeFlag]) {
    options.record_type = RecordType(std::ranges::find(types, *type) - types.begin());
  }
  if (flags.Has(kDescriptorsFlag)) options.record_type = RecordType::kBytes;
  for (const std::string& list : flags[kDtypesFlag]) {
    for (const std::string_view name : Split(list, ',')) {
      options.dtypes.push_back(FindDType(Lower(Trim(name))));
      if (options.dtypes.back()) continue;
      throw Usage(fmt::format("--dtypes: '{}' is no dtype", name),
                  "list them as in float32,int64,string; a sparse or ragged one is variant");
    }
  }
  const bool selects = flags.Has(kSelectFlag) || flags.Has(kExcludeFlag) || flags.Has(kExplodeFlag);
  options.reads_once =
      !selects && (context.verb == "cat" || context.verb == "verify" || context.verb == "index");
  return options;
}

std::optional<ChunkCodec> ChunkCodecOf(const Options& options) {
  const std::optional<std::string> name = options[kChunkCodecFlag];
  if (!name) return std::nullopt;
  return name == "none"   ? ChunkCodec::kNone
         : name == "zstd" ? ChunkCodec::kZstd
                          : ChunkCodec::kSnappy;
}

std::optional<Compression> CompressionOf(const Options& options) {
  const std::optional<std::string> name = options[kCompressionFlag];
  return name ? std::optional(ParseCompression(*name)) : std::nullopt;
}

WritePlan WritePlanOf(const Context& context) {
  const Options& flags = context.options;
  WritePlan options{.shards = flags[kShardsFlag],
                    .shuffle_seed = flags[kShuffleFlag],
                    .range = RangeOf(flags),
                    .columns = context.selection(),
                    .snapshot_version = static_cast<int>(flags[kSnapshotVersionFlag].value_or(2)),
                    .snapshot_name = flags[kSnapshotNameFlag].value_or("tfdig"),
                    .note = context.note};
  const auto file = flags[kDescriptorsFlag];
  const auto type = flags[kTypeFlag];
  if (file.has_value() != type.has_value()) {
    throw Usage("records are decoded by --descriptors FILE and --type NAME together");
  }
  if (file && type) {
    options.record_schema =
        std::make_shared<RecordSchema>(context.files->Open(*file)->ReadAll().view, *file, *type);
  }
  return options;
}

bool HoldsDataset(Artifact& artifact) {
  return dynamic_cast<DatasetArtifact*>(&artifact) != nullptr ||
         (artifact.format() != nullptr && artifact.format()->holds_columns);
}

RowSourcePtr DatasetOf(Artifact& artifact) {
  if (const auto* ours = dynamic_cast<DatasetArtifact*>(&artifact)) return ours->Rows();
  if (!HoldsDataset(artifact)) return nullptr;
  return UnstackColumns({TensorsPtr(), artifact.tensors()}, artifact.context().selection());
}

std::vector<RowSourcePtr> DatasetsOf(Sources sources) {
  std::vector<RowSourcePtr> datasets;
  for (const ArtifactPtr& source : sources) datasets.push_back(DatasetOf(*source));
  return datasets;
}

}  // namespace tfdig::dataset
