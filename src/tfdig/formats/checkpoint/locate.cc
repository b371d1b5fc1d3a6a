#include "tfdig/formats/checkpoint/locate.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/table.h"
#include "tfdig/messages/checkpoint.pb.h"

namespace tfdig::checkpoint {
namespace {

constexpr std::string_view kIndexSuffix = ".index";
constexpr std::string_view kDataSuffix = ".data";
constexpr std::string_view kStateName = "checkpoint";

enum class TableKind { kNone, kV1, kV2 };

TableKind KindOfHeader(std::string_view value) {
  return value.starts_with('\x08')   ? TableKind::kV2
         : value.starts_with('\x0a') ? TableKind::kV1
                                     : TableKind::kNone;
}

// By the value under the empty key, which starts the file unless its block is compressed.
TableKind KindOfTable(const SourcePtr& source) {
  const Bytes head = source->Read(0, 64);
  std::string_view row = head.view;
  if (uint64_t size = 0; row.starts_with(std::string_view("\0\0", 2)) &&
                         TakeVarint(row = row.substr(2), size) && size > 0) {
    if (const TableKind kind = KindOfHeader(row); kind != TableKind::kNone) return kind;
  }
  if (!EndsLikeTable(*source)) return TableKind::kNone;
  // Damage hides which it is. An index is known by its name, so the rest are V1.
  TableKind kind = TableKind::kV1;
  Intact(
      [&] {
        const TableReader table(source);
        if (table.block_count() == 0) return;
        table.ReadBlock(0, [&](std::string_view key, const Bytes& value) {
          if (key.empty() && KindOfHeader(value.view) == TableKind::kV2) kind = TableKind::kV2;
        });
      },
      [](const Problem&) {});
  return kind;
}

bool IsStateFile(std::string_view head) {
  const std::string field = FirstFieldName(head);
  return !field.empty() &&
         tensorflow::CheckpointState::descriptor()->FindFieldByName(field) != nullptr;
}

std::optional<std::string> PrefixOfDataFile(std::string_view path) {
  const std::optional<ShardName> shard = ParseSaverShard(path);
  if (!shard || !shard->stem.ends_with(kDataSuffix)) return std::nullopt;
  return WithoutSuffix(shard->stem, kDataSuffix);
}

bool HasDataFile(const FileSystem& files, const std::string& prefix) {
  const std::vector<std::string> names = files.List(ParentPath(prefix));
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    return PrefixOfDataFile(name) == BaseName(prefix);
  });
}

// Other programs keep files named .index too. One that is ours but ruined still has data beside it.
bool HasIndex(const FileSystem& files, const std::string& prefix) {
  const std::string index = prefix + std::string(kIndexSuffix);
  if (prefix.ends_with('/') || !files.IsFile(index)) return false;
  const SourcePtr source = files.Open(index);
  if (source->size() == 0 && files.TypeOf(prefix) == PathType::kMissing) return true;
  return KindOfTable(source) != TableKind::kNone || HasDataFile(files, prefix);
}

bool IsV1File(const FileSystem& files, const std::string& path) {
  return files.IsFile(path) && !PrefixOfDataFile(path) && !path.ends_with(kIndexSuffix) &&
         KindOfTable(files.Open(path)) == TableKind::kV1;
}

Location V1Set(ShardName shard) {
  Location location{.prefix = shard.stem};
  for (shard.index = 0; shard.index < shard.count; ++shard.index)
    location.v1_files.push_back(shard.ToString());
  return location;
}

// `path` is a prefix, a V1 file or a V1 pattern.
std::optional<Location> AtPrefix(const FileSystem& files, std::string path) {
  if (HasIndex(files, path))
    return Location{.prefix = path, .index = path + std::string(kIndexSuffix)};
  if (IsV1File(files, path)) {
    const std::optional<ShardName> shard = ParseSaverShard(path);
    return shard ? V1Set(*shard) : Location{.prefix = path, .v1_files = {path}};
  }
  if (files.TypeOf(path) != PathType::kMissing) return std::nullopt;
  std::optional<int64_t> count;
  if (const size_t marks = path.rfind("-????"
                                      "?-of-");
      marks != path.npos) {
    count = ParseInt(path.substr(marks + 10));
    path.erase(marks);
  }
  for (const std::string& name : files.List(ParentPath(path))) {
    const std::optional<ShardName> shard = ParseSaverShard(name);
    if (shard && shard->stem == BaseName(path) && shard->count == count.value_or(shard->count) &&
        IsV1File(files, JoinPath(ParentPath(path), name))) {
      return V1Set({path, 0, shard->count});
    }
  }
  return std::nullopt;
}

Error NoCheckpoint(const FileSystem& files, const std::string& path, std::string cause,
                   const std::string& folder) {
  const std::vector<std::string> there = CheckpointsIn(files, folder);
  return NotFound({.file = path,
                   .cause = std::move(cause),
                   .way_out = there.empty() ? ""
                                            : fmt::format("name one of the checkpoints in '{}': {}",
                                                          folder, JoinSome(there, 20))});
}

tensorflow::CheckpointState ReadState(const FileSystem& files, const std::string& path) {
  tensorflow::CheckpointState state;
  std::vector<std::string> skipped;
  ParseMessage(files.Open(path)->ReadAll(), Encoding::kText, state, path, &skipped);
  return state;
}

// Where a path in the state file of `folder` may lead, the likeliest first. A folder is often a
// copy from another place, so the ends of the path are tried within it before an absolute path is.
std::vector<std::string> PlacesOfStated(const std::string& folder, std::string stated) {
  const bool is_url = stated.find("://") != stated.npos;
  const bool is_absolute = stated.starts_with('/');
  std::vector<std::string> places;
  if (!is_url && !is_absolute) places.push_back(JoinPath(folder, stated));
  for (size_t slash = stated.find_first_of("/\\"); slash != stated.npos;
       slash = stated.find_first_of("/\\", slash + 1)) {
    if (stated[slash + 1] != '/') places.push_back(JoinPath(folder, stated.substr(slash + 1)));
  }
  if (is_absolute) places.push_back(std::move(stated));
  return places;
}

Location FromState(const FileSystem& files, const std::string& path) {
  const std::string latest = ReadState(files, path).model_checkpoint_path();
  const std::string folder = ParentPath(path);
  if (latest.empty()) throw NoCheckpoint(files, path, "it names no checkpoint", folder);
  for (const std::string& place : PlacesOfStated(folder, latest)) {
    if (std::optional<Location> found = AtPrefix(files, place)) return *found;
  }
  throw NoCheckpoint(files, path,
                     fmt::format("the latest checkpoint that it names, '{}', is missing", latest),
                     folder);
}

bool HasState(const FileSystem& files, const std::string& folder) {
  const std::string path = JoinPath(folder, kStateName);
  return files.IsFile(path) && IsStateFile(files.Open(path)->Read(0, Input::kHeadSize).view);
}

Location FromFolder(const FileSystem& files, const std::string& folder) {
  if (HasState(files, folder)) return FromState(files, JoinPath(folder, kStateName));
  const std::vector<std::string> there = CheckpointsIn(files, folder);
  if (there.size() > 1)
    throw NoCheckpoint(files, folder,
                       "it has several checkpoints, and no state file to say which is the latest",
                       folder);
  const std::string prefix =
      JoinPath(folder, there.empty() ? "variables/variables" : there.front());
  if (std::optional<Location> only = AtPrefix(files, prefix)) return *only;
  throw NoCheckpoint(files, folder, "the folder holds no checkpoint", folder);
}

}  // namespace

std::optional<ShardName> ParseSaverShard(std::string_view name) {
  std::optional<ShardName> shard = ShardName::Parse(name);
  if (!shard || shard->index >= shard->count) return std::nullopt;
  return ShardName{shard->stem, shard->index, shard->count}.ToString() == name ? shard
                                                                               : std::nullopt;
}

std::string DataFileName(const std::string& prefix, int shard, int shards) {
  return ShardName{prefix + std::string(kDataSuffix), shard, shards}.ToString();
}

std::vector<std::string> CheckpointsIn(const FileSystem& files, const std::string& folder) {
  // A V1 file can have any name, and opening each file of a large dataset would be slow.
  constexpr int kMostProbes = 64;
  int probes = 0;
  std::set<std::string> prefixes;
  std::set<std::string> probed;
  for (const std::string& name : files.List(folder)) {
    const std::optional<ShardName> shard = ShardName::Parse(name);
    const std::string& stem = shard ? shard->stem : name;
    if (name.ends_with(kIndexSuffix)) {
      if (HasIndex(files, JoinPath(folder, WithoutSuffix(name, kIndexSuffix))))
        prefixes.insert(WithoutSuffix(name, kIndexSuffix));
    } else if (!PrefixOfDataFile(name) && probed.insert(stem).second &&
               (name.find("ckpt") != name.npos || ++probes <= kMostProbes) &&
               IsV1File(files, JoinPath(folder, name))) {
      prefixes.insert(stem);
    }
  }
  return {prefixes.begin(), prefixes.end()};
}

std::vector<std::string> AllCheckpointsOf(const FileSystem& files, const std::string& folder) {
  std::set<std::string> prefixes;
  for (const std::string& name : CheckpointsIn(files, folder))
    prefixes.insert(JoinPath(folder, name));
  if (!HasState(files, folder)) return {prefixes.begin(), prefixes.end()};
  tensorflow::CheckpointState state = ReadState(files, JoinPath(folder, kStateName));
  state.add_all_model_checkpoint_paths(state.model_checkpoint_path());
  for (const std::string& stated : state.all_model_checkpoint_paths()) {
    for (const std::string& place : PlacesOfStated(folder, stated)) {
      const std::optional<Location> found = AtPrefix(files, place);
      if (!found && !HasDataFile(files, place)) continue;
      prefixes.insert(found ? found->prefix : place);
      break;
    }
  }
  return {prefixes.begin(), prefixes.end()};
}

std::vector<std::string> LeftoversBeside(const FileSystem& files, const std::string& prefix,
                                         int shards) {
  const std::vector<std::string> names = files.List(ParentPath(prefix));
  const auto is_leftover = [&](const std::string& name) {
    if (name.find(".tempstate") != name.npos || name.starts_with("checkpoint.tmp") ||
        name.starts_with(".tfdig-partial-"))
      return true;
    if (const std::optional<std::string> owner = PrefixOfDataFile(name)) {
      return !std::binary_search(names.begin(), names.end(), *owner + std::string(kIndexSuffix)) ||
             (*owner == BaseName(prefix) && ParseSaverShard(name)->count != shards);
    }
    return (name.ends_with("_temp") || name.find("_temp_") != name.npos) &&
           files.IsFolder(JoinPath(ParentPath(prefix), name));
  };
  std::vector<std::string> leftovers;
  std::copy_if(names.begin(), names.end(), std::back_inserter(leftovers), is_leftover);
  return leftovers;
}

Match Sniff(Input& input) {
  const FileSystem& files = *input.files();
  const std::string& path = input.path();
  if (input.type() == PathType::kPipe) return Match::kNo;
  if (input.is_folder()) {
    if (HasState(files, path)) return Match::kSpecific;
    return HasIndex(files, path) || !CheckpointsIn(files, path).empty() ? Match::kLikely
                                                                        : Match::kNo;
  }
  if (input.type() == PathType::kMissing) {
    if (AtPrefix(files, path)) return Match::kSpecific;
    return HasDataFile(files, path) || !CheckpointsIn(files, ParentPath(path)).empty()
               ? Match::kLastResort
               : Match::kNo;
  }
  if (PrefixOfDataFile(path) || IsStateFile(input.head())) return Match::kSpecific;
  if (EndsLikeTable(*input.source())) return Match::kCertain;
  const bool ruined_index =
      path.ends_with(kIndexSuffix) && HasIndex(files, WithoutSuffix(path, kIndexSuffix));
  return ruined_index || KindOfTable(input.source()) != TableKind::kNone ? Match::kPlausible
                                                                         : Match::kNo;
}

Location Locate(const FileSystemPtr& files, const std::string& path) {
  if (files->TypeOf(path) == PathType::kPipe)
    throw Usage("a checkpoint is several files, so it cannot come from a pipe");
  std::string prefix = PrefixOfDataFile(path).value_or(path);
  if (files->IsFolder(path) && (HasState(*files, path) || !HasIndex(*files, path)))
    return FromFolder(*files, path);
  if (files->IsFile(path) && prefix == path) {
    const SourcePtr source = files->Open(path);
    if (path.ends_with(kIndexSuffix))
      return {.prefix = WithoutSuffix(path, kIndexSuffix), .index = path};
    if (IsStateFile(source->Read(0, Input::kHeadSize).view)) return FromState(*files, path);
    if (KindOfTable(source) == TableKind::kV2) return {.prefix = path, .index = path};
    if (path.ends_with(".meta")) prefix = WithoutSuffix(path, ".meta");
  }
  if (std::optional<Location> found = AtPrefix(*files, prefix)) return *found;
  if (HasDataFile(*files, prefix)) {
    throw Damaged(
        {.file = prefix + std::string(kIndexSuffix),
         .cause = "it is missing, and the data files mean nothing without it",
         .way_out = "copy it too; if the save was interrupted, use an earlier checkpoint"});
  }
  throw NoCheckpoint(
      *files, path,
      files->IsFile(path) ? "it is no checkpoint" : "no such file, folder or checkpoint",
      ParentPath(path));
}

}  // namespace tfdig::checkpoint
