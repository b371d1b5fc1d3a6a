#include "tfdig/verbs/rows/artifact.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/rows/files/file_dataset.h"
#include "tfdig/rows/print.h"
#include "tfdig/rows/source.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig::dataset {

DatasetArtifact::DatasetArtifact(std::string_view kind, RowSourcePtr dataset, Context& context)
    : Artifact(kind, dataset->path(), context), dataset_(std::move(dataset)) {
  context.Protect(dataset_->Files());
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
    table.rows.push_back(std::move(row));
  }
  return table;
}

Findings DatasetArtifact::Show() {
  ProblemLog log;
  const uint64_t count = CountIntact(*dataset_, log.Collector());
  const size_t columns = dataset_->schema().fields.size();
  Findings findings{Value::Object({{"elements", count}, {"columns", columns}})};
  findings.Add(Facts{path(), {{"kind", "JSON Lines"}, {"elements", count, Unit::kCount}}});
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
  RowReaderPtr rows = Regroup(dataset_->Rows(), range);
  const auto print = [&out](const Items& items) {
    out.Write(items.Whole());
    out.Flush();
  };
  EncoderFactory printer =
      NewPrinter(*dataset_, {form, name, options.columns, options.record_schema});
  Pass(std::move(rows), EncodeRows(std::move(printer), print), nullptr).RunToEnd();
}

Findings DatasetArtifact::Verify(const OnDamage& on_damage) {
  const uint64_t count = CountIntact(*dataset_, on_damage);
  Findings findings{Value::Object({{"elements", count}, {"checksums", false}})};
  findings.Say(Counted(count, "line") +
               " parsed. JSON Lines has no checksum, so only structure was checked.");
  return findings;
}

Findings DatasetArtifact::Stats() { return ColumnStats(*dataset_, context()); }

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
  const std::string rows = Counted(kept, kind() == "tfrecord" ? "record" : "element");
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
                     .run = flags[kRunFlag].value_or("")};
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
  const bool selects = flags.Has(kSelectFlag) || flags.Has(kExcludeFlag);
  options.reads_once =
      !selects && (context.verb == "cat" || context.verb == "verify" || context.verb == "index");
  return options;
}

WritePlan WritePlanOf(const Context& context) {
  const Options& flags = context.options;
  WritePlan options{.compression = ParseCompression(flags[kCompressionFlag].value_or("none")),
                    .shards = flags[kShardsFlag],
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
  if (const auto* ours = dynamic_cast<DatasetArtifact*>(&artifact)) return ours->dataset();
  if (!HoldsDataset(artifact)) return nullptr;
  return UnstackColumns({TensorsPtr(), artifact.tensors()}, artifact.context().selection());
}

std::vector<RowSourcePtr> DatasetsOf(Sources sources) {
  std::vector<RowSourcePtr> datasets;
  for (const ArtifactPtr& source : sources) datasets.push_back(DatasetOf(*source));
  return datasets;
}

}  // namespace tfdig::dataset
