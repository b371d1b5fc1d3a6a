#include "tfdig/verbs/rows/family.h"

#include "tfdig/base/strings.h"
#include "tfdig/formats/jsonl/jsonl.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/rows/source.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig::dataset {
namespace {

// Those of every dataset.
std::vector<Flag> ReadingFlags() {
  return {
      kSelectFlag.For("ls cat stats diff report", "only the columns whose name matches"),
      kExcludeFlag.For("ls cat stats diff report", "not the columns whose name matches"),
      kSkipFlag,
      kLimitFlag,
      kCheckFiniteFlag,
      kCountsFlag,
  };
}

std::vector<Kind> DatasetKinds() {
  const Flag recompress =
      kCompressionFlag.For("repair", "how to compress (default: as the source is)");
  const std::vector<Flag> snapshot_flags = {kDtypesFlag, kCycleLengthFlag, kRunFlag, recompress};
  const std::vector<Flag> record_flags = {kRecordTypeFlag, kSplitFlag, kDescriptorsFlag, kTypeFlag,
                                          recompress};
  const auto open_lines = [](Input& input, Context& context) -> ArtifactPtr {
    return std::make_unique<DatasetArtifact>("jsonl", OpenJsonLines(input), context);
  };
  // A column that no tensor can hold must be left out for any verb.
  std::vector<Flag> parquet_flags = ReadingFlags();
  for (Flag& flag : parquet_flags) {
    if (flag.name == kSelectFlag.name || flag.name == kExcludeFlag.name)
      flag.verbs = "show ls cat verify stats diff extract";
  }
  return {{"parquet", OpenParquetArtifact, parquet_flags},
          {"snapshot", OpenSnapshotArtifact, ReadingFlags() + snapshot_flags},
          {"tfrecord", OpenRecordArtifact, ReadingFlags() + record_flags},
          {"jsonl", open_lines, ReadingFlags()}};
}

template <RowWriter kWrite>
Findings ConvertWith(Sources sources, const std::string& destination, Context& context) {
  WritePlan options = WritePlanOf(context);
  options.casts_to_float32 = context.options[kFloat32Flag].has_value();
  if (options.record_schema && kWrite != WriteJsonLines) {
    throw Usage("--descriptors applies only when converting to jsonl");
  }
  if (!context.options.Has(kCompressionFlag) && Lower(destination).ends_with(".gz")) {
    options.compression = Compression::kGzip;
  }
  if (context.options.Has(kSnapshotNameFlag) && options.snapshot_version != 1) {
    throw Usage("--snapshot-name needs --snapshot-version 1");
  }
  Output output(destination, context.output_options());
  const uint64_t count = kWrite(DatasetsOf(sources), output, options);
  output.Commit();
  const bool is_records = kWrite == WriteTfRecord;
  const size_t shards = options.shards.value_or(1);
  const std::string path =
      is_records && options.shards ? fmt::format("{}@{}", destination, shards) : destination;
  Findings findings{Value::Object({{"path", path},
                                   {is_records ? "records" : "elements", count},
                                   {"shards", shards},
                                   {"compression", CompressionName(options.compression)}})};
  findings.Say(
      fmt::format("Wrote {} to {}.", Counted(count, is_records ? "record" : "element"), path));
  if (kWrite != WriteSnapshot) return findings;
  findings.data.Set("load", LoadingCall(destination, options));
  findings.Say("Load it with " + LoadingCall(destination, options));
  return findings;
}

Findings ConvertToParquet(Sources sources, const std::string& destination, Context& context) {
  const Options& flags = context.options;
  const std::string compression = flags[kPageCompressionFlag].value_or("none");
  if (flags.Has(kDescriptorsFlag))
    throw Usage("--descriptors applies only when converting to jsonl");
  const WritePlan options{
      .shuffle_seed = flags[kShuffleFlag], .range = RangeOf(flags), .columns = context.selection()};
  Output output(destination, context.output_options());
  const uint64_t count = WriteParquet(DatasetsOf(sources), output, options, compression);
  output.Commit();
  Findings findings{Value::Object(
      {{"path", destination}, {"elements", count}, {"shards", 1}, {"compression", compression}})};
  return findings.Say(fmt::format("Wrote {} to {}.", Counted(count, "row"), destination));
}

// A source that has tensors is merged and edited as such instead.
Target StackingTarget(const TensorWriter& writer) {
  const auto accepts = [](Artifact& source) {
    return HoldsDataset(source) && source.tensors() == nullptr;
  };
  const auto write = [&writer](Sources sources, const std::string& destination, Context& context) {
    // Refuses an existing output before the long part.
    Output(destination, context.output_options()).Stream();
    const auto store = StackColumns(DatasetsOf(sources), WritePlanOf(context));
    return ConvertTensors({store.get()}, writer, destination, context);
  };
  const std::vector<Flag> edits = {tfdig::kRenameFlag, tfdig::kCastFlag,
                                   tfdig::kSkipUnsupportedFlag};
  return {writer.name, writer.extensions, accepts, write, RowFlags() + edits, /*merges=*/true};
}

std::vector<Target> DatasetTargets() {
  std::vector<Target> targets;
  for (const Format& format : Formats()) {
    if (format.holds_columns) targets.push_back(StackingTarget(*format.tensor_writer));
  }
  const auto add = [&](std::string_view name, decltype(Target::write) write,
                       const std::vector<Flag>& flags) {
    targets.push_back({name, FindFormat(name)->row_extensions, HoldsDataset, std::move(write),
                       RowFlags() + flags, /*merges=*/true});
  };
  add("parquet", ConvertToParquet, {kPageCompressionFlag});
  add("snapshot", ConvertWith<WriteSnapshot>,
      {kCompressionFlag, kShardsFlag, kSnapshotVersionFlag, kSnapshotNameFlag});
  add("tfrecord", ConvertWith<WriteTfRecord>, {kCompressionFlag, kShardsFlag, kFloat32Flag});
  add("jsonl", ConvertWith<WriteJsonLines>, {kCompressionFlag});
  return targets;
}

// Two files of tensors are better compared as such.
bool AreDatasets(Artifact& a, Artifact& b) {
  return HoldsDataset(a) && HoldsDataset(b) && (a.tensors() == nullptr || b.tensors() == nullptr);
}

}  // namespace

std::vector<Flag> RowFlags() {
  return {kSelectFlag.For("convert", "only the columns whose name matches"),
          kExcludeFlag.For("convert", "not the columns whose name matches"),
          kSkipFlag.For("convert", "pass over the first N elements or records"),
          kLimitFlag.For("convert", "stop after N elements or records"), kShuffleFlag};
}

Family MakeFamily() {
  return {
      .kinds = DatasetKinds(),
      .targets = DatasetTargets(),
      .comparers = {{AreDatasets, CompareDatasets, {kTopFlag, kValuesFlag}}},
      .verbs = {{"index",
                 "PATH DST",
                 "write the offset and size of each record, for random access",
                 {"tfdig index train.tfrecord train.tfrecord.idx", "tfdig index shards/ indexes/"},
                 RunIndex,
                 OutputFlags(),
                 "tfrecord"},
                {"extract",
                 "PATH NAME FOLDER",
                 "write a bytes column's values, or a tag's images or audio, as files",
                 {"tfdig extract train.tfrecord image/encoded images/ --limit 100",
                  "tfdig extract logs/ samples pictures/"},
                 RunExtract,
                 OutputFlags(),
                 "rows events"}}};
}

}  // namespace tfdig::dataset
