#include "tfdig/formats/tfrecord/tfrecord.h"

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfds/features.h"
#include "tfdig/formats/tfrecord/file_names.h"
#include "tfdig/rows/riegeli/footer.h"

namespace tfdig::dataset {
namespace {

// Of a file that has Riegeli's signature, or is named as if it had.
bool IsArrayRecord(const std::string& path, const SourcePtr& source) {
  return IsNamedLikeArrayRecord(BaseName(path)) || riegeli::FindFooter(source);
}

Match SniffChunked(Input& input, const ShardType& type) {
  const bool wants_index = type.container == Container::kArrayRecord;
  const FileSystem& files = *input.files();
  if (!input.has_content()) {
    if (const std::string format = TfdsFormat(files, input.path()); !format.empty())
      return format == type.kind ? Match::kLikely : Match::kNo;
    const std::string sample = SampleShard(files, input.path(), type);
    if (!files.IsFile(sample) || sample.ends_with(".xplane.riegeli")) return Match::kNo;
    return IsArrayRecord(sample, files.Open(sample)) == wants_index ? Match::kPlausible
                                                                    : Match::kNo;
  }
  if (!riegeli::HasSignature(input.head())) {
    const bool is_named = type.is_named(BaseName(input.path())) && !input.head().empty();
    return is_named ? Match::kPlausible : Match::kNo;
  }
  if (IsArrayRecord(input.path(), input.source()) != wants_index) return Match::kNo;
  return wants_index ? Match::kSpecific : Match::kLikely;
}

std::optional<FeatureSpec> FindSpec(const std::string& path, const FileSet& set,
                                    const RowOptions& options, bool is_tfds, const OnNote& note) {
  if (!options.features.empty()) {
    if (options.record_type > RecordType::kSequenceExample)
      throw Usage("only Examples have features to describe");
    return ParseFeatures(options.features);
  }
  if (!is_tfds || options.record_type) return std::nullopt;
  const auto stored_kinds = [&] {
    const RecordDataset records(path, set, {.record_type = RecordType::kExample});
    StoredKinds kinds;
    ExampleParser parser;
    const Chunk first = records.FirstRows(100);
    for (const Row& row : first.rows) {
      if (!Intact([&] { records.Parse(row, parser); }, [](const Problem&) {})) continue;
      for (const ExampleEntry& entry : parser.entries()) {
        if (entry.kinds != 0) kinds[parser.key(entry.key).name] = FeatureDType(entry.value.kind);
      }
    }
    return kinds;
  };
  return ReadTfdsFeatures(*set.files, path, stored_kinds, note);
}

}  // namespace

void RecordSet::RequireOneSplit() const {
  if (found_.splits.size() < 2 || !options().split.empty()) return;
  std::vector<std::string> names;
  for (const NamedSplit& split : found_.splits) names.push_back(split.name);
  throw Error(ErrorCode::kUsage,
              {path(), "", "it has the splits " + Join(names), "pick one with --split NAME"});
}

RowReaderPtr RecordSet::Rows() const {
  RequireOneSplit();
  return RecordDataset::Rows();
}

std::vector<FileSplit> RecordSet::Splits(uint64_t bytes) const {
  RequireOneSplit();
  return RecordDataset::Splits(bytes);
}

std::unique_ptr<RowIndex> RecordSet::NewIndex() const {
  RequireOneSplit();
  return RecordDataset::NewIndex();
}

Match SniffArrayRecord(Input& input) { return SniffChunked(input, kArrayRecordShards); }

Match SniffRiegeli(Input& input) { return SniffChunked(input, kRiegeliShards); }

Match SniffRecords(Input& input) {
  if (input.has_content()) {
    const Identity identity = Identify(input.head());
    if (identity.framing)
      return identity.framing == Framing::kRecords ? Match::kCertain : Match::kNo;
    if (identity.start.empty()) return Match::kNo;
    // The first header may be the damaged one, and a later record then shows what this is.
    const size_t later = FindRecordHeader(identity.start);
    if (IsNamedLikeRecords(BaseName(input.path()))) {
      return later == std::string_view::npos ? Match::kLastResort : Match::kLikely;
    }
    return later == std::string_view::npos ? Match::kNo : Match::kLastResort;
  }
  return SeemsToNameRecords(*input.files(), input.path()) ? Match::kLikely : Match::kNo;
}

RowSourcePtr OpenRecords(Input& input, const RowOptions& options, const OnNote& note,
                         const ShardType& type, ForeignReader read_foreign) {
  const bool reads_once = options.reads_once && type.container == Container::kStream;
  RecordFiles found = input.has_content()
                          ? RecordFiles{{DataFileOf(input, reads_once)}}
                          : FindRecordFiles(*input.files(), input.path(), options.split, type);
  if (found.splits.empty() && !options.split.empty()) {
    throw Error(ErrorCode::kUsage,
                {input.name(), "", "--split needs a folder whose dataset_info.json lists splits"});
  }
  if (found.shards.empty() && found.splits.empty())
    throw NotFound({input.name(), "", fmt::format("there is no {} file there", type.title)});
  TellWhatIsNotRead(found, input.name(), note);
  FileSet set{
      .files = input.files(), .container = type.container, .read_foreign = std::move(read_foreign)};
  for (DataFile& file : std::exchange(found.shards, {})) set.shards.push_back({std::move(file)});
  std::optional<FeatureSpec> spec =
      FindSpec(input.path(), set, options, !found.splits.empty(), note);
  return std::make_shared<RecordSet>(input.name(), std::move(set), options, std::move(spec),
                                     std::move(found), type);
}

}  // namespace tfdig::dataset
