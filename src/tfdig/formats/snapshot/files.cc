// Which files a path stands for, when it names a snapshot.
#include <algorithm>
#include <map>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/formats/snapshot/metadata.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/io/foreign.h"
#include "tfdig/rows/source.h"

namespace tfdig::dataset {
namespace {

bool IsNumbered(std::string_view name, std::string_view suffix) {
  return name.ends_with(suffix) && name.size() > suffix.size() &&
         name.find_first_not_of("0123456789") == name.size() - suffix.size();
}

struct ChunkName {
  int64_t index;
  int64_t stream;
  int64_t count;

  auto operator<=>(const ChunkName&) const = default;
};

std::optional<ChunkName> ParseChunkName(std::string_view name) {
  const std::vector<std::string_view> parts = Split(name, '_');
  if (parts.size() != 4 || parts[0] != "chunk") return {};
  const auto stream = ParseInt(parts[1]);
  const auto index = ParseInt(parts[2]);
  const auto count = ParseInt(parts[3]);
  if (!stream || !index || !count || *index < 0 || *index == INT64_MAX) return {};
  return ChunkName{*index, *stream, *count};
}

bool HasMetadata(const FileSystem& files, const std::string& folder) {
  return files.IsFile(JoinPath(folder, kMetadataName)) || files.IsFile(JoinPath(folder, kSpecName));
}

// The folder itself, or else those within it that are named as the ops name them.
std::vector<std::string> SnapshotsIn(const FileSystem& files, const std::string& folder) {
  if (HasMetadata(files, folder)) return {folder};
  std::vector<std::string> found;
  for (const std::string& name : files.List(folder)) {
    const bool is_hash = name.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (!is_hash && !name.starts_with(kNamedSnapshotPrefix)) continue;
    if (HasMetadata(files, JoinPath(folder, name))) found.push_back(JoinPath(folder, name));
  }
  return found;
}

// The folder with the metadata of a data file, or of the metadata file itself; empty if none.
std::string FolderAbove(Input& input) {
  const std::string name = BaseName(input.path());
  if (input.type() != PathType::kFile) return {};
  if (name == kMetadataName) return ParentPath(input.path());
  if (!name.ends_with(".snapshot") && !ParseChunkName(name)) return {};
  std::string folder = ParentPath(input.path());
  for (int level = 0; level <= 3; ++level) {
    if (input.files()->IsFile(JoinPath(folder, kMetadataName))) return folder;
    const bool is_dots = BaseName(folder) == "." || BaseName(folder) == "..";
    folder = is_dots ? JoinPath(folder, "..") : ParentPath(folder);
  }
  return {};
}

std::vector<std::string> NumberedNames(const FileSystem& files, const std::string& folder,
                                       std::string_view suffix) {
  std::vector<std::string> names = files.List(folder);
  std::erase_if(names, [&](const std::string& name) { return !IsNumbered(name, suffix); });
  return names;
}

void AddChunks(const std::string& folder, FileSet& set) {
  std::map<ChunkName, std::string> chunks;
  for (const std::string& name : set.files->List(folder)) {
    if (const auto chunk = ParseChunkName(name)) chunks[*chunk] = name;
  }
  std::map<int64_t, int64_t> next_index;  // by stream
  for (const auto& [chunk, name] : chunks) {
    set.shards.push_back({{JoinPath(folder, name)}});
    if (chunk.count >= 0) set.shards.back()[0].count = chunk.count;
    const int64_t expected = std::exchange(next_index[chunk.stream], chunk.index + 1);
    if (chunk.index <= expected) continue;
    set.problems.push_back({folder, "",
                            fmt::format("chunk_{}_{}_* is missing, as {} comes next in its stream",
                                        chunk.stream, expected, name)});
  }
}

void AddLegacyFiles(const std::string& folder, FileSet& set) {
  int64_t expected = 0;
  for (const std::string& name : NumberedNames(*set.files, folder, ".snapshot")) {
    const int64_t number = ParseInt(name.substr(0, name.find('.'))).value_or(expected);
    if (number > expected) {
      set.shards.push_back({{JoinPath(folder, fmt::format("{:08}.snapshot", expected))}});
    }
    expected = std::min(number, INT64_MAX - 1) + 1;
    set.shards.push_back({{JoinPath(folder, name)}});
  }
  // TensorFlow writes the first file even for no elements.
  if (set.shards.empty()) set.shards.push_back({{JoinPath(folder, "00000000.snapshot")}});
}

void AddShardFolders(const std::string& folder, FileSet& set) {
  for (const std::string& name : NumberedNames(*set.files, folder, ".shard")) {
    const std::string shard = JoinPath(folder, name);
    set.shards.emplace_back();
    for (const std::string& file : NumberedNames(*set.files, shard, ".snapshot")) {
      set.shards.back().push_back({JoinPath(shard, file)});
    }
    if (set.shards.back().empty()) set.problems.push_back({shard, "", "this shard has no file"});
  }
}

std::vector<std::string> RunsIn(const FileSystem& files, const std::string& folder) {
  std::vector<std::string> runs;
  for (const std::string& name : files.List(folder)) {
    const std::vector<std::string> inside = files.List(JoinPath(folder, name));
    if (std::ranges::any_of(inside, [](const std::string& entry) {
          return IsNumbered(entry, ".shard") || IsNumbered(entry, ".snapshot");
        })) {
      runs.push_back(name);
    }
  }
  return runs;
}

void ChooseRun(const FileSystem& files, const std::string& wanted, SnapshotMetadata& metadata) {
  SnapshotInfo& info = metadata.info;
  info.other_runs = RunsIn(files, info.folder);
  const std::string choices =
      info.other_runs.empty() ? "" : "--run takes " + Join(info.other_runs, " or ");
  if (!wanted.empty() && wanted != info.run) {
    if (std::ranges::count(info.other_runs, wanted) == 0) {
      throw NotFound({info.folder, "", fmt::format("there is no run '{}'", wanted), choices});
    }
    info.run = wanted;
    info.finalized.reset();
    info.created_us.reset();
    metadata.count.reset();
  }
  if (info.run.empty()) {
    throw Damaged({JoinPath(info.folder, kMetadataName), "", "it is missing", choices});
  }
  std::erase(info.other_runs, info.run);
}

void AddRun(const RowOptions& options, SnapshotMetadata& metadata, FileSet& set) {
  const SnapshotInfo& info = metadata.info;
  if (info.layout == "distributed") {
    if (!options.run.empty()) throw Usage("a distributed save has no runs for --run to pick");
    AddChunks(JoinPath(info.folder, "chunks"), set);
  } else {
    ChooseRun(*set.files, options.run, metadata);
    (info.version < 2 ? AddLegacyFiles : AddShardFolders)(JoinPath(info.folder, info.run), set);
    if (info.version == 2) set.cycle_length = SIZE_MAX;
    const std::string run = JoinPath(info.folder, info.run);
    if (info.layout == "snapshot" && info.finalized == true && set.shards.empty() &&
        !metadata.count && set.files->TypeOf(run) == PathType::kMissing) {
      set.problems.push_back({run, "", "the folder of this run is missing"});
    }
  }
  set.count = metadata.count;
  if (info.finalized != false) return;
  const std::string why = metadata.failure.empty() ? "its writer stopped early or is still running"
                                                   : "its writer failed with " + metadata.failure;
  set.problems.push_back({info.folder, "", "it is not finalized: " + why,
                          info.other_runs.empty()
                              ? std::string("`tfdig repair` keeps what was written")
                              : "--run " + Join(info.other_runs, " or ") + " reads an older run"});
}

// By the first element that can be made out.
std::optional<Framing> FindFraming(const FileSet& set) {
  for (const Shard& shard : set.shards) {
    for (const DataFile& file : shard) {
      const Identity identity = Identify(ReadHead(*set.files, file).view);
      if (identity.framing) return identity.framing;
      for (std::string_view rest = identity.start; !rest.empty(); rest.remove_prefix(1)) {
        if (const auto framing = FrameAt(rest)) return framing;
      }
    }
  }
  return std::nullopt;
}

// The version of a file that has no metadata.
int64_t JudgeVersion(Input& input, const RowOptions& options) {
  RefuseStandIn(input.head(), input.name());
  const Identity identity = Identify(input.head());
  if (identity.framing.value_or(Framing::kRecords) != Framing::kRecords) {
    return identity.compression == Compression::kSnappy ? 0 : 1;
  }
  if (!options.dtypes.empty()) return 2;
  throw Error(ErrorCode::kUsage,
              {input.name(), "", "with no snapshot.metadata, nothing tells where its elements end",
               "list the components with --dtypes, as in float32,int64,string"});
}

void SetFormat(const SnapshotMetadata& metadata, FileSet& set) {
  const SnapshotInfo& info = metadata.info;
  if (info.version == 2) {
    if (info.dtypes.empty()) {
      throw Damaged({info.folder, "", "its metadata lists no dtypes", "give them with --dtypes"});
    }
    set.format.parts = info.dtypes.size();
    for (const DType* dtype : info.dtypes) set.format.dtypes.push_back(dtype->number);
    return;
  }
  if (metadata.has_records) return;
  set.format.framing = FindFraming(set).value_or(Framing::kFrames);
  if (set.format.framing != Framing::kRecords) set.format.parts = info.dtypes.size();
}

std::string TheSnapshotIn(Input& input) {
  std::vector<std::string> found = SnapshotsIn(*input.files(), input.path());
  if (found.empty()) throw NotFound({input.name(), "", "there is no snapshot.metadata there"});
  if (found.size() == 1) return found[0];
  throw Error(ErrorCode::kUsage,
              {input.name(), "", "it holds several snapshots", "name one of " + JoinSome(found)});
}

}  // namespace

Match SniffSnapshot(Input& input, const Hints& hints) {
  if (input.is_folder()) {
    return SnapshotsIn(*input.files(), input.path()).empty() ? Match::kNo : Match::kSpecific;
  }
  if (!input.has_content()) return Match::kNo;
  if (!FolderAbove(input).empty()) return Match::kSpecific;
  const Identity identity = Identify(input.head());
  if (!identity.framing) return Match::kNo;
  if (identity.framing != Framing::kRecords) return Match::kCertain;
  return hints.has_dtypes ? Match::kSpecific : Match::kNo;
}

RowSourcePtr OpenSnapshot(Input& input, const RowOptions& options) {
  FileSet set{input.files()};
  const bool is_lone = input.has_content() && BaseName(input.path()) != kMetadataName;
  const std::string folder = input.has_content() ? FolderAbove(input) : TheSnapshotIn(input);
  SnapshotMetadata metadata = folder.empty()
                                  ? SnapshotMetadata{{.version = JudgeVersion(input, options)}}
                                  : ReadSnapshotMetadata(*set.files, folder);
  if (!options.dtypes.empty() && options.dtypes != metadata.info.dtypes) {
    metadata.info.dtypes = options.dtypes;
    metadata.info.spec = {};
  }
  if (is_lone) {
    if (!options.run.empty())
      throw Usage("--run needs the snapshot's folder, not one of its files");
    set.shards.push_back({DataFileOf(input, options.reads_once)});
  } else {
    AddRun(options, metadata, set);
  }
  if (options.cycle_length) set.cycle_length = *options.cycle_length;
  SetFormat(metadata, set);
  return std::make_shared<Snapshot>(input.name(), std::move(set), std::move(metadata.info));
}

}  // namespace tfdig::dataset
