#include "tfdig/formats/tfrecord/record_files.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/file_names.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/rows/riegeli/chunks.h"

namespace tfdig::dataset {
namespace {

constexpr int kDeepestPartition = 16;

bool HasWildcard(std::string_view text) { return text.find_first_of("*?[") != std::string::npos; }

bool GlobMatches(const std::string& pattern, const std::string& name) {
  return pattern.empty() || fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0;
}

// The entries of one folder that a pattern matches, or all if that is empty.
struct Scope {
  std::string folder;
  std::string pattern;
};

std::vector<std::string> ExpandFolders(const FileSystem& files, const std::string& pattern) {
  if (!HasWildcard(pattern) || files.TypeOf(pattern) != PathType::kMissing) return {pattern};
  std::vector<std::string> folders;
  for (const std::string& parent : ExpandFolders(files, ParentPath(pattern))) {
    for (const std::string& name : files.List(parent)) {
      if (GlobMatches(BaseName(pattern), name)) folders.push_back(JoinPath(parent, name));
    }
  }
  return folders;
}

// An entry that a scope covers, before its content is looked at.
struct Candidate {
  std::string folder;
  std::string name;
  std::string pattern;  // of its scope
  std::string_view why_not;

  std::string path() const { return JoinPath(folder, name); }
};

struct Listing {
  std::vector<Candidate> candidates;
  bool is_partitioned = false;
  size_t most_files = SIZE_MAX;  // that may be shards, after which it stops

  void Add(const FileSystem& files, const Scope& scope, int depth) {
    for (const std::string& name : files.List(scope.folder)) {
      if (most_files == 0) return;
      if (!GlobMatches(scope.pattern, name)) continue;
      Candidate entry{scope.folder, name, scope.pattern};
      const PathType type = IsSideFile(name) ? PathType::kFile : files.TypeOf(entry.path());
      if (type == PathType::kFolder && IsPartitionFolder(name) && depth < kDeepestPartition) {
        is_partitioned = true;
        Add(files, {entry.path()}, depth + 1);
        continue;
      }
      entry.why_not = IsSideFile(name)            ? "a side file"
                      : type == PathType::kFolder ? "a folder"
                      : type == PathType::kPipe   ? "no regular file"
                      : IsStrayCopy(name)         ? "a backup or an unfinished copy"
                                                  : "";
      most_files -= entry.why_not.empty() ? 1 : 0;
      candidates.push_back(std::move(entry));
    }
  }
};

Listing ListCandidates(const FileSystem& files, const std::string& path, const ShardType& type,
                       size_t most_files = SIZE_MAX) {
  Listing listing{.most_files = most_files};
  if (files.IsFolder(path)) {
    listing.Add(files, {path}, 0);
  } else if (HasWildcard(path)) {
    for (const std::string& folder : ExpandFolders(files, ParentPath(path))) {
      listing.Add(files, {folder, BaseName(path)}, 0);
    }
    // A pattern that asks for nothing else, such as *.bak, means those.
    const auto is_plain = [](const Candidate& entry) { return entry.why_not.empty(); };
    if (std::ranges::none_of(listing.candidates, is_plain)) {
      for (Candidate& entry : listing.candidates) {
        if (files.IsFile(entry.path()) && HoldsRecords(files, entry.path(), type))
          entry.why_not = "";
      }
    }
  }
  return listing;
}

// The first header may be the damaged one, and a later record then shows what the file is.
std::optional<Compression> CompressionOfRecords(const FileSystem& files, const std::string& path,
                                                const ShardType& type) {
  if (!type.magic.empty())
    return HoldsRecords(files, path, type) ? std::optional(Compression::kNone) : std::nullopt;
  const Bytes head = ReadHead(files, {path});
  const Identity identity = Identify(head.view);
  if (identity.framing == Framing::kRecords) return identity.compression;
  const bool has_later = !identity.framing && FindRecordHeader(identity.start) != std::string::npos;
  return has_later && !FindForeignFormat(head.view, path) ? std::optional(identity.compression)
                                                          : std::nullopt;
}

// Null if none seems to be a shard.
const Candidate* FindSample(const FileSystem& files, const Listing& listing,
                            const ShardType& type) {
  constexpr size_t kMostToOpen = 16;
  constexpr size_t kMostOfOnePattern = 4;
  std::map<std::string, size_t> opened;
  size_t total = 0;
  for (const Candidate& entry : listing.candidates) {
    if (entry.why_not.empty() && type.is_named(entry.name)) return &entry;
  }
  for (const Candidate& entry : listing.candidates) {
    if (entry.why_not.empty() && !IsNamedLikeRecords(entry.name) &&
        ++opened[NamePattern(entry.name)] <= kMostOfOnePattern && ++total <= kMostToOpen &&
        HoldsRecords(files, entry.path(), type)) {
      return &entry;
    }
  }
  return nullptr;
}

bool IsUnreadData(const FileSystem& files, const Candidate& entry, const ShardType& type) {
  if (IsSideFile(entry.name)) return false;
  if (!files.IsFolder(entry.path())) return HoldsRecords(files, entry.path(), type);
  return FindSample(files, ListCandidates(files, entry.path(), type), type) != nullptr;
}

Error TwoSets(const Candidate& a, const Candidate& b) {
  return {ErrorCode::kUsage,
          {a.folder, "",
           fmt::format("'{}' and '{}' belong to two sets of one name, so rows would come twice",
                       a.name, b.name),
           "name one set with a glob or as NAME@N, or move the other away"}};
}

// The names that `members`, which have one SetName, lack. Some writers count their shards from 1.
std::vector<std::string> MissingShards(const FileSystem& files,
                                       const std::vector<const Candidate*>& members) {
  const Candidate& model = *members.front();
  std::optional<ShardName> set = ShardName::Parse(model.name);
  std::map<int, const Candidate*> by_index;
  for (const Candidate* member : members) {
    const std::optional<ShardName> shard = ShardName::Parse(member->name);
    if (member != &model && (!set || !shard || shard->count != set->count))
      throw TwoSets(model, *member);
    if (!shard) continue;
    const auto [place, is_new] = by_index.emplace(shard->index, member);
    if (!is_new) throw TwoSets(*place->second, *member);
    set->width = std::min(set->width, shard->width);
  }
  if (!set) return {};
  const auto is_there = [&](int index) {
    return by_index.contains(index) ||
           files.IsFile(JoinPath(model.folder, set->At(index).ToString()));
  };
  const int first = !is_there(0) && is_there(set->count) ? 1 : 0;
  std::vector<std::string> missing;
  for (int i = first; i < set->count + first; ++i) {
    std::string name = set->At(i).ToString();
    if (!by_index.contains(i) && GlobMatches(model.pattern, name))
      missing.push_back(std::move(name));
  }
  return missing;
}

// A file is a shard if it is named like records, or like a file that holds some.
RecordFiles SortCandidates(const FileSystem& files, const Listing& listing, const ShardType& type) {
  std::map<std::string, Compression> patterns;
  for (const Candidate& entry : listing.candidates) {
    if (!entry.why_not.empty() || patterns.contains(NamePattern(entry.name))) continue;
    if (const auto compression = CompressionOfRecords(files, entry.path(), type))
      patterns[NamePattern(entry.name)] = *compression;
  }
  RecordFiles found{.is_partitioned = listing.is_partitioned};
  std::map<std::pair<std::string, std::string>, std::vector<const Candidate*>> sets;
  for (const Candidate& entry : listing.candidates) {
    const auto pattern = patterns.find(NamePattern(entry.name));
    if (!entry.why_not.empty()) {
      found.left_out.push_back({entry.path(), entry.why_not, IsUnreadData(files, entry, type)});
    } else if (pattern == patterns.end() && !type.is_named(entry.name)) {
      found.left_out.push_back({entry.path(), type.stranger});
    } else {
      const bool is_deflated = pattern != patterns.end() ? pattern->second == Compression::kGzip ||
                                                               pattern->second == Compression::kZlib
                                                         : entry.name.ends_with(".gz");
      found.shards.push_back({.path = entry.path(), .is_deflated = is_deflated});
      sets[{entry.folder, SetName(entry.name)}].push_back(&entry);
      found.is_counted = found.is_counted && ShardName::Parse(entry.name);
    }
  }
  for (const auto& [key, members] : sets) {
    for (const std::string& name : MissingShards(files, members))
      found.shards.push_back({JoinPath(key.first, name)});
  }
  std::ranges::sort(found.shards, {}, &DataFile::path);
  return found;
}

// Empty unless the path is NAME@N, and a file of that set is there.
std::vector<Candidate> ExpandAtSign(const FileSystem& files, const std::string& path) {
  const std::optional<ShardName> set = ShardName::ParseSet(BaseName(path));
  std::vector<Candidate> members;
  if (!set || files.IsFolder(path)) return members;
  for (const std::string& name : files.List(ParentPath(path))) {
    const std::optional<ShardName> shard = ShardName::Parse(name);
    if (shard && name == set->At(shard->index).ToString())
      members.push_back({ParentPath(path), name});
  }
  // Some stores cannot list.
  for (int i = 0; members.size() == static_cast<size_t>(i) && i < set->count; ++i) {
    const Candidate member{ParentPath(path), set->At(i).ToString()};
    if (files.IsFile(member.path())) members.push_back(member);
  }
  return members;
}

Listing CandidatesOf(const FileSystem& files, const std::string& path, const ShardType& type,
                     size_t most_files = SIZE_MAX) {
  Listing set{ExpandAtSign(files, path)};
  return set.candidates.empty() ? ListCandidates(files, path, type, most_files) : set;
}

RecordFiles FilesOfSplits(const FileSystem& files, const std::string& folder,
                          std::vector<NamedSplit> splits, const std::string& wanted,
                          const ShardType& type) {
  RecordFiles found{.shards = FilesOfSplit(splits, wanted.empty() ? "all" : wanted, folder)};
  found.splits = std::move(splits);
  std::set<std::string> listed;
  for (const NamedSplit& split : found.splits) {
    for (const DataFile& file : split.files) listed.insert({file.path, ParentPath(file.path)});
  }
  for (const Candidate& entry : ListCandidates(files, folder, type).candidates) {
    if (listed.contains(entry.path())) continue;
    found.left_out.push_back({entry.path(),
                              entry.why_not.empty() ? "not in dataset_info.json" : entry.why_not,
                              IsUnreadData(files, entry, type)});
  }
  return found;
}

}  // namespace

const ShardType kTfRecordShards{"tfrecord", "TFRecord",         "no TFRecord file",
                                "",         IsNamedLikeRecords, Container::kStream};
const ShardType kArrayRecordShards{"array_record",         "ArrayRecord",
                                   "no ArrayRecord file",  riegeli::kMagic,
                                   IsNamedLikeArrayRecord, Container::kArrayRecord};
const ShardType kRiegeliShards{"riegeli",       "Riegeli",          "no Riegeli file",
                               riegeli::kMagic, IsNamedLikeRiegeli, Container::kRiegeli};
const ShardType kParquetShards{"parquet", "Parquet",          "no Parquet file",
                               "PAR1",    IsNamedLikeParquet, Container::kForeign};

bool HoldsRecords(const FileSystem& files, const std::string& path, const ShardType& type) {
  const Bytes head = ReadHead(files, {path});
  return type.magic.empty() ? Identify(head.view).framing == Framing::kRecords
                            : head.view.starts_with(type.magic);
}

std::string TfdsFormat(const FileSystem& files, const std::string& path) {
  try {
    const DatasetInfo info = files.IsFolder(path) ? ReadDatasetInfo(files, path) : DatasetInfo();
    return info.splits.empty() ? "" : info.format;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kIo) throw;
    // Opening it then says what is wrong.
    return error.code() == ErrorCode::kUnsupported ? "tfrecord" : "";
  }
}

bool SeemsToNameRecords(const FileSystem& files, const std::string& path) {
  if (const std::string format = TfdsFormat(files, path); !format.empty())
    return format == kTfRecordShards.kind;
  return FindSample(files, CandidatesOf(files, path, kTfRecordShards), kTfRecordShards) != nullptr;
}

std::string SampleShard(const FileSystem& files, const std::string& path, const ShardType& type) {
  constexpr size_t kMostLookedAt = 8;
  const Listing listing = CandidatesOf(files, path, type, kMostLookedAt);
  const Candidate* sample = FindSample(files, listing, type);
  return sample != nullptr ? sample->path() : "";
}

RecordFiles FindRecordFiles(const FileSystem& files, const std::string& path,
                            const std::string& split, const ShardType& type) {
  DatasetInfo info = files.IsFolder(path) ? ReadDatasetInfo(files, path, type.kind) : DatasetInfo();
  if (!info.splits.empty() && info.format != type.kind)
    throw Unsupported({path, "", fmt::format("its files are {}, not {}", info.format, type.title)});
  if (!info.splits.empty()) return FilesOfSplits(files, path, std::move(info.splits), split, type);
  RecordFiles found = SortCandidates(files, CandidatesOf(files, path, type), type);
  if (!found.shards.empty() || files.IsFolder(path)) return found;
  // The user named these very files, so each is read, and says what is wrong with it.
  for (const Candidate& entry : CandidatesOf(files, path, type).candidates) {
    if (entry.why_not.empty()) found.shards.push_back({entry.path()});
  }
  found.left_out.clear();
  return found;
}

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

}  // namespace tfdig::dataset
