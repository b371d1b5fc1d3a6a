#include "tfdig/dataset/family.h"

#include "tfdig/base/strings.h"
#include "tfdig/dataset/artifact.h"
#include "tfdig/dataset/open.h"

namespace tfdig::dataset {
namespace {

constexpr Flag kCompressionFlag{"compression", "none|gzip|zlib|snappy", "convert",
                                "how to compress (default: none, or gzip for a name in .gz)"};
constexpr Flag kShardsFlag{"shards", "N", "convert", "how many shards to write"};

constexpr Flag kCastFlag{"cast", "float32", "convert",
                         "round to an Example's float32 even where a whole number changes"};

// Those of every dataset.
std::vector<Flag> ReadingFlags() {
  return {
      {"select", "REGEX", "ls cat stats diff report", "only the columns whose name matches", true},
      {"exclude", "REGEX", "ls cat stats diff report", "not the columns whose name matches", true},
      {"skip", "N", "cat stats diff extract", "pass over the first N elements or records"},
      {"limit", "N", "cat stats diff extract", "stop after N elements or records"},
      {"check-finite", "", "stats", "exit 1 if there is a NaN or an infinity, and say where"},
  };
}

std::vector<Kind> DatasetKinds() {
  const Flag recompress{"compression", "none|gzip|zlib|snappy", "repair",
                        "how to compress (default: as the source is)"};
  const std::vector<Flag> snapshot_flags = {
      {"dtypes", "LIST", "", "the components of a file that has no metadata, as float32,string"},
      {"cycle-length", "C", "cat convert diff repair extract stats",
       "interleave C shards at a time, as TensorFlow does with C cores"},
      {"run", "ID", "", "read this run, and not the one that the metadata names"},
      recompress};
  const std::vector<Flag> record_flags = {
      {"record-type", "example|sequence_example|tensor|bytes", "",
       "what the records are (default: judged on the first 100)"},
      {"split", "NAME", "", "only this split of a TensorFlow Datasets folder"},
      {"descriptors", "FILE", "cat convert", "a FileDescriptorSet that defines the records' --type",
       false, true},
      {"type", "NAME", "cat convert", "the message that each record is, with --descriptors"},
      recompress};
  const auto open_lines = [](Input& input, Context& context) -> ArtifactPtr {
    return std::make_unique<DatasetArtifact>("jsonl", OpenJsonLines(input), context);
  };
  return {{"snapshot", SniffSnapshot, OpenSnapshotArtifact, ReadingFlags() + snapshot_flags},
          {"tfrecord", SniffRecords, OpenRecordArtifact, ReadingFlags() + record_flags},
          {"jsonl", SniffJsonLines, open_lines, ReadingFlags()}};
}

using Writer = uint64_t (*)(Datasets, Output&, const WriteOptions&);

template <Writer kWrite>
Findings ConvertWith(Sources sources, const std::string& destination, Context& context) {
  WriteOptions options = WriteOptionsOf(context);
  options.casts_to_float32 = context.options.Choice("cast", {"float32"}).has_value();
  if (options.record_schema && kWrite != WriteJsonLines) {
    throw Usage("--descriptors applies only when converting to jsonl");
  }
  if (!context.options.Has("compression") && Lower(destination).ends_with(".gz")) {
    options.compression = Compression::kGzip;
  }
  if (context.options.Has("snapshot-name") && options.snapshot_version != 1) {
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

std::vector<Target> DatasetTargets() {
  const std::vector<Flag> snapshot_flags = {
      kCompressionFlag,
      kShardsFlag,
      {"snapshot-version", "1|2", "convert", "2 for Dataset.load (default), 1 for the legacy op"},
      {"snapshot-name", "NAME", "convert", "the name of a version 1 snapshot (default: tfdig)"}};
  return {
      {"snapshot", {}, HoldsDataset, ConvertWith<WriteSnapshot>, RowFlags() + snapshot_flags, true},
      {"tfrecord",
       {".tfrecord", ".tfrecords", ".tfrec", ".tfrecord.gz", ".tfrecords.gz", ".tfrec.gz"},
       HoldsDataset,
       ConvertWith<WriteTfRecord>,
       RowFlags() + std::vector{kCompressionFlag, kShardsFlag, kCastFlag},
       true},
      {"jsonl",
       {".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz"},
       HoldsDataset,
       ConvertWith<WriteJsonLines>,
       RowFlags() + std::vector{kCompressionFlag},
       true}};
}

// Two npz files are better compared as tensors.
bool AreDatasets(Artifact& a, Artifact& b) {
  return HoldsDataset(a) && HoldsDataset(b) && (a.kind() != "npz" || b.kind() != "npz");
}

}  // namespace

std::vector<Flag> RowFlags() {
  return {
      {"select", "REGEX", "convert", "only the columns whose name matches", true},
      {"exclude", "REGEX", "convert", "not the columns whose name matches", true},
      {"skip", "N", "convert", "pass over the first N elements or records"},
      {"limit", "N", "convert", "stop after N elements or records"},
      {"shuffle", "SEED", "convert", "shuffle all rows; a seed gives one order on any machine"}};
}

Family MakeFamily() {
  return {
      .kinds = DatasetKinds(),
      .targets = DatasetTargets(),
      .comparers = {{AreDatasets,
                     CompareDatasets,
                     {{"top", "N", "diff", "list only the first N"},
                      {"values", "", "diff",
                       "compare Examples by their values, not their bytes"}}}},
      .verbs = {{"index",
                 "PATH DST",
                 "write the offset and size of each record, for random access",
                 {"tfdig index train.tfrecord train.tfrecord.idx", "tfdig index shards/ indexes/"},
                 RunIndex,
                 OutputFlags(),
                 "tfrecord"},
                {"extract",
                 "PATH NAME FOLDER",
                 "write each value of a bytes column as a file",
                 {"tfdig extract train.tfrecord image/encoded images/ --limit 100"},
                 RunExtract,
                 OutputFlags(),
                 "tfrecord snapshot jsonl parquet"}}};
}

}  // namespace tfdig::dataset
