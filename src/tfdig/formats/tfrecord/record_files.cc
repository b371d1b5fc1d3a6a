#include "tfdig/formats/tfrecord/record_files.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/file_names.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/shard_name.h"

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

  void Add(const FileSystem& files, const Scope& scope, int depth) {
    for (const std::string& name : files.List(scope.folder)) {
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
      candidates.push_back(std::move(entry));
    }
  }
};

Listing ListCandidates(const FileSystem& files, const std::string& path) {
  Listing listing;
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
        if (files.IsFile(entry.path()) && HoldsRecords(files, entry.path())) entry.why_not = "";
      }
    }
  }
  return listing;
}

// The first header may be the damaged one, and a later record then shows what the file is.
std::optional<Compression> CompressionOfRecords(const FileSystem& files, const std::string& path) {
  const Bytes head = ReadHead(files, {path});
  const Identity identity = Identify(head.view);
  if (identity.framing == Framing::kRecords) return identity.compression;
  const bool has_later = !identity.framing && FindRecordHeader(identity.start) != std::string::npos;
  return has_later && !FindForeignFormat(head.view, path) ? std::optional(identity.compression)
                                                          : std::nullopt;
}

bool FolderSeemsToHoldRecords(const FileSystem& files, const Listing& listing) {
  constexpr size_t kMostToOpen = 16;
  constexpr size_t kMostOfOnePattern = 4;
  std::map<std::string, size_t> opened;
  size_t total = 0;
  const auto is_named = [](const Candidate& entry) {
    return entry.why_not.empty() && IsNamedLikeRecords(entry.name);
  };
  return std::ranges::any_of(listing.candidates, is_named) ||
         std::ranges::any_of(listing.candidates, [&](const Candidate& entry) {
           return entry.why_not.empty() && ++opened[NamePattern(entry.name)] <= kMostOfOnePattern &&
                  ++total <= kMostToOpen && HoldsRecords(files, entry.path());
         });
}

bool IsUnreadData(const FileSystem& files, const Candidate& entry) {
  if (IsSideFile(entry.name)) return false;
  if (!files.IsFolder(entry.path())) return HoldsRecords(files, entry.path());
  return FolderSeemsToHoldRecords(files, ListCandidates(files, entry.path()));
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
RecordFiles SortCandidates(const FileSystem& files, const Listing& listing) {
  std::map<std::string, Compression> patterns;
  for (const Candidate& entry : listing.candidates) {
    if (!entry.why_not.empty() || patterns.contains(NamePattern(entry.name))) continue;
    if (const auto compression = CompressionOfRecords(files, entry.path()))
      patterns[NamePattern(entry.name)] = *compression;
  }
  RecordFiles found{.is_partitioned = listing.is_partitioned};
  std::map<std::pair<std::string, std::string>, std::vector<const Candidate*>> sets;
  for (const Candidate& entry : listing.candidates) {
    const auto pattern = patterns.find(NamePattern(entry.name));
    if (!entry.why_not.empty()) {
      found.left_out.push_back({entry.path(), entry.why_not, IsUnreadData(files, entry)});
    } else if (pattern == patterns.end() && !IsNamedLikeRecords(entry.name)) {
      found.left_out.push_back({entry.path(), "no TFRecord file"});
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

Listing CandidatesOf(const FileSystem& files, const std::string& path) {
  Listing set{ExpandAtSign(files, path)};
  return set.candidates.empty() ? ListCandidates(files, path) : set;
}

RecordFiles FilesOfSplits(const FileSystem& files, const std::string& folder,
                          std::vector<NamedSplit> splits, const std::string& wanted) {
  RecordFiles found{.splits = std::move(splits)};
  std::vector<std::string> names;
  std::set<std::string> listed;
  for (const NamedSplit& split : found.splits) {
    names.push_back(split.name);
    for (const DataFile& file : split.files) {
      listed.insert({file.path, ParentPath(file.path)});
      if (wanted.empty() || wanted == split.name) found.shards.push_back(file);
    }
  }
  if (!wanted.empty() && std::ranges::count(names, wanted) == 0) {
    throw NotFound({folder, "", fmt::format("there is no split '{}'", wanted),
                    "its splits are " + Join(names)});
  }
  for (const Candidate& entry : ListCandidates(files, folder).candidates) {
    if (listed.contains(entry.path())) continue;
    found.left_out.push_back({entry.path(),
                              entry.why_not.empty() ? "not in dataset_info.json" : entry.why_not,
                              IsUnreadData(files, entry)});
  }
  return found;
}

}  // namespace

bool HoldsRecords(const FileSystem& files, const std::string& path) {
  return Identify(ReadHead(files, {path}).view).framing == Framing::kRecords;
}

bool SeemsToNameRecords(const FileSystem& files, const std::string& path) {
  if (FolderSeemsToHoldRecords(files, CandidatesOf(files, path))) return true;
  try {
    return files.IsFolder(path) && !ReadNamedSplits(files, path).empty();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kIo) throw;
    return error.code() == ErrorCode::kUnsupported;
  }
}

RecordFiles FindRecordFiles(const FileSystem& files, const std::string& path,
                            const std::string& split) {
  std::vector<NamedSplit> splits;
  if (files.IsFolder(path)) splits = ReadNamedSplits(files, path);
  if (!splits.empty()) return FilesOfSplits(files, path, std::move(splits), split);
  RecordFiles found = SortCandidates(files, CandidatesOf(files, path));
  if (!found.shards.empty() || files.IsFolder(path)) return found;
  // The user named these very files, so each is read, and says what is wrong with it.
  for (const Candidate& entry : CandidatesOf(files, path).candidates) {
    if (entry.why_not.empty()) found.shards.push_back({entry.path()});
  }
  found.left_out.clear();
  return found;
}

}  // namespace tfdig::dataset
