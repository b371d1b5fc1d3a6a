#include "tfdig/formats/tfrecord/tfrecord.h"

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/file_names.h"

namespace tfdig::dataset {
namespace {

void TellWhatIsNotRead(const RecordFiles& found, const std::string& path, const OnNote& note) {
  std::vector<std::string> unread;
  for (const LeftOut& entry : found.left_out) {
    if (entry.holds_records) unread.push_back(fmt::format("{} ({})", entry.path, entry.reason));
  }
  if (!unread.empty()) note("warning: the records in these are not read: " + JoinSome(unread));
  if (found.is_partitioned) {
    note(path + ": the values in the names of its folders are not part of the records");
  }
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

RowSourcePtr OpenRecords(Input& input, const RowOptions& options, const OnNote& note) {
  RecordFiles found = input.has_content()
                          ? RecordFiles{{DataFileOf(input, options.reads_once)}}
                          : FindRecordFiles(*input.files(), input.path(), options.split);
  if (found.splits.empty() && !options.split.empty()) {
    throw Error(ErrorCode::kUsage,
                {input.name(), "", "--split needs a folder whose dataset_info.json lists splits"});
  }
  if (found.shards.empty() && found.splits.empty())
    throw NotFound({input.name(), "", "there is no TFRecord file there"});
  TellWhatIsNotRead(found, input.name(), note);
  FileSet set{input.files()};
  for (DataFile& file : std::exchange(found.shards, {})) set.shards.push_back({std::move(file)});
  return std::make_shared<RecordSet>(input.name(), std::move(set), options, std::move(found));
}

}  // namespace tfdig::dataset
