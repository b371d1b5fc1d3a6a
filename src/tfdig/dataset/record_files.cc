// Which files a path stands for, when it names TFRecords.
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/dataset/json_text.h"
#include "tfdig/dataset/records.h"
#include "tfdig/io/record.h"
#include "tfdig/io/shard_name.h"

namespace tfdig::dataset {
namespace {

constexpr std::string_view kInfoName = "dataset_info.json";

// The first shard of the set that `name` belongs to.
std::optional<ShardName> SetOf(std::string_view name) {
  const std::optional<ShardName> shard = ShardName::Parse(name);
  return shard ? std::optional(shard->At(0)) : std::nullopt;
}

std::vector<std::string> ExpandAtSign(const std::string& path) {
  const std::optional<ShardName> set = ShardName::ParseSet(path);
  std::vector<std::string> paths;
  for (int i = 0; set && i < set->count; ++i) paths.push_back(set->At(i).ToString());
  return paths;
}

bool HasWildcard(std::string_view text) { return text.find_first_of("*?[") != std::string::npos; }

std::vector<std::string> ExpandGlob(const FileSystem& files, const std::string& pattern) {
  if (!HasWildcard(pattern) || files.TypeOf(pattern) != PathType::kMissing) return {pattern};
  const std::string part = BaseName(pattern);
  std::vector<std::string> paths;
  for (const std::string& folder : ExpandGlob(files, ParentPath(pattern))) {
    for (const std::string& name : files.List(folder)) {
      if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
      paths.push_back(folder == "." ? name : JoinPath(folder, name));
    }
  }
  return paths;
}

bool IsNamedLikeRecords(std::string_view path) {
  return Lower(BaseName(path)).find(".tfrec") != std::string::npos;
}

bool HoldsRecords(const FileSystem& files, const std::string& path) {
  return Identify(ReadHead(files, {path}).view).framing == Framing::kRecords;
}

// Such as the index of a shard, which has that shard's name in its own.
bool IsSideFile(std::string_view name) {
  return std::ranges::any_of(std::array{".idx", ".index", ".crc", ".md5", ".json"},
                             [&](const char* suffix) { return name.ends_with(suffix); });
}

// Some writers count their shards from 1.
void AddMissingShards(const ShardName& set, std::set<std::string>& names) {
  const auto name_of = [&set](int i) { return set.At(i).ToString(); };
  const int first = !names.contains(name_of(0)) && names.contains(name_of(set.count)) ? 1 : 0;
  const auto is_there = [&](int i) {
    const std::string name = name_of(i);
    const std::string start = name.substr(0, name.rfind("-of-") + 4);
    for (auto at = names.lower_bound(start); at != names.end() && at->starts_with(start); ++at) {
      if (SetOf(*at) == set) return true;
    }
    return false;
  };
  for (int i = first; i < set.count + first; ++i) {
    if (!is_there(i)) names.insert(name_of(i));
  }
}

// The members of -of-N sets, the missing ones too, or else the files that seem to be TFRecords.
std::vector<std::string> FilesOfFolder(const FileSystem& files, const std::string& folder,
                                       size_t most_to_open = SIZE_MAX) {
  std::set<std::string> names;
  std::set<ShardName> sets;
  std::vector<std::string> others;
  for (const std::string& name : files.List(folder)) {
    if (name[0] == '.' || name[0] == '_' || IsSideFile(name)) continue;
    if (const auto set = SetOf(name)) {
      names.insert(name);
      sets.insert(*set);
    } else {
      others.push_back(name);
    }
  }
  for (const ShardName& set : sets) AddMissingShards(set, names);
  for (size_t i = 0; sets.empty() && i < others.size(); ++i) {
    const std::string path = JoinPath(folder, others[i]);
    if (IsNamedLikeRecords(path) ? files.IsFile(path)
                                 : i < most_to_open && HoldsRecords(files, path)) {
      names.insert(others[i]);
    }
  }
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(JoinPath(folder, name));
  return paths;
}

std::vector<std::string> FilesOfPath(Input& input, size_t most_to_open = SIZE_MAX) {
  const FileSystem& files = *input.files();
  if (input.has_content()) return {input.path()};
  if (input.is_folder()) return FilesOfFolder(files, input.path(), most_to_open);
  const auto is_file = [&](const std::string& path) { return files.IsFile(path); };
  std::vector<std::string> paths = ExpandAtSign(input.path());
  if (std::ranges::any_of(paths, is_file)) return paths;
  paths = ExpandGlob(files, input.path());
  std::erase_if(paths, std::not_fn(is_file));
  return paths;
}

// Adds the files that dataset_info.json promises, with their counts.
std::vector<NamedSplit> AddNamedSplits(const std::string& folder, const std::string& wanted,
                                       FileSet& set) {
  const std::string path = JoinPath(folder, kInfoName);
  if (!set.files->IsFile(path)) return {};
  const DatasetInfo info = ParseDatasetInfo(set.files->Open(path)->ReadAll(), path);
  std::vector<NamedSplit> splits;
  std::vector<std::string> names;
  for (const auto& [name, lengths] : info.splits) {
    NamedSplit& split = splits.emplace_back(NamedSplit{name, lengths.size()});
    names.push_back(name);
    const ShardName shard{fmt::format("{}-{}.tfrecord", info.name, name), 0,
                          static_cast<int>(lengths.size())};
    for (int i = 0; i < shard.count; ++i) {
      const uint64_t length = lengths[i];
      split.records = At(path, "", [&] { return CheckedAdd(split.records, length); });
      if (wanted.empty() || wanted == name) {
        set.shards.push_back({{JoinPath(folder, BaseName(shard.At(i).ToString())), length}});
      }
    }
  }
  if (!wanted.empty() && !splits.empty() && std::ranges::find(names, wanted) == names.end()) {
    throw NotFound({folder, "", fmt::format("there is no split '{}'", wanted),
                    "its splits are " + Join(names)});
  }
  return splits;
}

// A pipe's first pieces are kept, so that looking at its start does not use it up.
class RewindablePipe {
 public:
  RewindablePipe(StreamPtr stream, std::string name)
      : stream_(std::move(stream)), name_(std::move(name)) {}

  Bytes Piece(size_t number) {
    constexpr uint64_t kMostKept = 64 * kMiB;
    if (number < kept_.size()) return kept_[number];
    if (number < count_) {
      throw Unsupported({name_, "", "a pipe cannot be read twice", "save it to a file first"});
    }
    Bytes piece = stream_->Next();
    if (piece.empty()) return piece;
    ++count_;
    bytes_ += piece.size();
    // A copy, since a small piece may be the start of a large buffer.
    if (bytes_ <= kMostKept) kept_.push_back(Bytes::Own(std::string(piece.view)));
    return piece;
  }

 private:
  StreamPtr stream_;
  std::string name_;
  std::vector<Bytes> kept_;
  size_t count_ = 0;
  uint64_t bytes_ = 0;
};

class PipeStream final : public Stream {
 public:
  explicit PipeStream(std::shared_ptr<RewindablePipe> pipe) : pipe_(std::move(pipe)) {}

  Bytes Next() override {
    Bytes piece = pipe_->Piece(number_);
    if (!piece.empty()) ++number_;
    return piece;
  }

 private:
  std::shared_ptr<RewindablePipe> pipe_;
  size_t number_ = 0;
};

}  // namespace

DataFile DataFileOf(Input& input, bool reads_once) {
  if (input.type() != PathType::kPipe) return {input.path()};
  if (!reads_once) {
    return {input.name(), {}, [source = input.source()] {
              return StreamOf(source, 0, UINT64_MAX, kChunkBytes);
            }};
  }
  auto pipe = std::make_shared<RewindablePipe>(input.OpenStream(), input.name());
  return {input.name(), {}, [pipe] { return std::make_unique<PipeStream>(pipe); }};
}

Match SniffRecords(Input& input, const Options& /*options*/) {
  if (input.has_content()) {
    const Identity identity = Identify(input.head());
    if (identity.framing)
      return identity.framing == Framing::kRecords ? Match::kCertain : Match::kNo;
    if (identity.start.empty()) return Match::kNo;
    // The first header may be the damaged one, and a later record then shows what this is.
    const size_t later = FindRecordHeader(identity.start);
    if (IsNamedLikeRecords(input.path())) {
      return later == std::string_view::npos ? Match::kLastResort : Match::kLikely;
    }
    return later == std::string_view::npos ? Match::kNo : Match::kLastResort;
  }
  constexpr size_t kMostToOpen = 16;
  const std::vector<std::string> paths = FilesOfPath(input, kMostToOpen);
  size_t opened = 0;
  for (const std::string& path : paths) {
    if (!input.files()->IsFile(path)) continue;
    if (IsNamedLikeRecords(path) || HoldsRecords(*input.files(), path)) return Match::kLikely;
    if (++opened == kMostToOpen) break;
  }
  return Match::kNo;
}

DatasetPtr OpenRecords(Input& input, const OpenOptions& options) {
  FileSet set{input.files()};
  std::vector<NamedSplit> splits;
  if (input.has_content()) set.shards.push_back({DataFileOf(input, options.reads_once)});
  if (input.is_folder()) splits = AddNamedSplits(input.path(), options.split, set);
  if (splits.empty() && !options.split.empty()) {
    throw Error(ErrorCode::kUsage,
                {input.name(), "", "--split needs a folder whose dataset_info.json lists splits"});
  }
  if (set.shards.empty() && splits.empty()) {
    for (std::string& path : FilesOfPath(input)) set.shards.push_back({{std::move(path)}});
    if (set.shards.empty()) throw NotFound({input.name(), "", "there is no TFRecord file there"});
  }
  return std::make_shared<RecordDataset>(input.name(), std::move(set), options, std::move(splits));
}

}  // namespace tfdig::dataset
