#include "tfdig/verbs/rows/family.h"

#include "tfdig/formats/jsonl/jsonl.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/rows/source.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"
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
      kExplodeFlag,
  };
}

std::vector<Kind> DatasetKinds() {
  const Flag recompress =
      kCompressionFlag.For("repair", "how to compress (default: as the source is)");
  const std::vector<Flag> snapshot_flags = {kDtypesFlag, kCycleLengthFlag, kRunFlag, recompress};
  const std::vector<Flag> record_flags = {kRecordTypeFlag, kSplitFlag, kFeaturesFlag,
                                          kDescriptorsFlag, kTypeFlag};
  const auto record_kind = [&](const ShardType& type, const Flag& compression) -> Kind {
    const auto open = [&type](Input& input, Context& context) {
      return NewRecordArtifact(OpenRecords(input, RowOptionsOf(context), context.note, type),
                               context);
    };
    return {type.kind, open, ReadingFlags() + record_flags + std::vector{compression}};
  };
  const Flag rechunk = kChunkCodecFlag.For("repair", recompress.help);
  const auto open_lines = [](Input& input, Context& context) -> ArtifactPtr {
    return std::make_unique<DatasetArtifact>("jsonl", OpenJsonLines(input), context);
  };
  // A column that no tensor can hold must be left out for any verb.
  std::vector<Flag> parquet_flags = ReadingFlags();
  for (Flag& flag : parquet_flags) {
    if (flag.name == kSelectFlag.name || flag.name == kExcludeFlag.name)
      flag.verbs = "show ls cat verify stats diff extract";
  }
  return {{"parquet", OpenParquetArtifact,
           parquet_flags + std::vector<Flag>{kRecordTypeFlag, kSplitFlag}},
          {"snapshot", OpenSnapshotArtifact, ReadingFlags() + snapshot_flags},
          record_kind(kTfRecordShards, recompress),
          record_kind(kArrayRecordShards, rechunk),
          record_kind(kRiegeliShards, rechunk),
          {"cache", OpenCacheArtifact, ReadingFlags()},
          {"jsonl", open_lines, ReadingFlags()}};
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
  return {.kinds = DatasetKinds(),
          .targets = DatasetTargets(),
          .comparers = {{AreDatasets, CompareDatasets, {kTopFlag, kValuesFlag}}},
          .verbs = {{"index",
                     "PATH [DST]",
                     "write the offset and size of each record, for random access",
                     {"tfdig index shards/", "tfdig index train.tfrecord train.idx"},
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
