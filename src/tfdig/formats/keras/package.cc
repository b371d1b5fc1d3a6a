#include "tfdig/formats/keras/package.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/io/json.h"
#include "tfdig/io/sink.h"
#include "tfdig/io/zip.h"

namespace tfdig::keras {
namespace {

constexpr size_t kMostAssets = 100'000;

Error LacksPart(std::string_view name) {
  return Damaged({.cause = fmt::format("it lacks {}, which every Keras model has", name)});
}

SourcePtr Expand(const SourcePtr& zip, const ZipMember& member) {
  ScratchFile scratch;
  const StreamPtr content = OpenZipMember(zip, member, kChunkSize);
  for (Bytes piece; scratch.size() <= member.size && !(piece = content->Next()).empty();)
    scratch.Write(piece.view);
  if (scratch.size() != member.size)
    throw Damaged({.cause = "its size is not what the zip directory says"});
  return scratch.AsSource(zip->name());
}

void ReadArchive(const SourcePtr& zip, Package& package) {
  std::set<std::string> names;
  for (const ZipMember& member : ReadZipDirectory(*zip)) {
    // Readers differ on which of the two counts, so one could hide behind the other.
    if (!names.insert(member.name.substr(0, member.name.find('\0'))).second)
      throw Damaged({.place = member.name, .cause = "two members have this name"});
    if (member.name != kWeightsName) {
      package.parts[member.name] = [zip, member] { return OpenZipMember(zip, member, kChunkSize); };
      continue;
    }
    package.weights.push_back(At("", kWeightsName, [&] {
      return member.deflated ? Expand(zip, member) : StoredZipMember(zip, member);
    }));
    if (!member.deflated) package.weights_crc = member.crc;
  }
  if (package.weights.empty() && names.contains("model.weights.npz")) {
    throw Unsupported({.cause = "its weights are in model.weights.npz, as pickles, which tfdig "
                                "does not read and which can run any code when they are loaded"});
  }
}

// Symbolic links to folders are not entered, so the walk ends and stays inside.
void AddAssets(const Input& input, const std::string& relative, Package& package) {
  const FileSystemPtr& files = input.files();
  const std::string path = JoinPath(input.path(), relative);
  if (files->IsFile(path)) {
    if (package.parts.size() > kMostAssets)
      throw Unsupported({.cause = fmt::format("it has over {}", Counted(kMostAssets, "asset"))});
    package.parts[relative] = [files, path] { return files->OpenStream(path); };
    package.files.push_back(path);
  } else if (files->IsFolder(path)) {
    if (files->Resolve(path) != path &&
        files->Resolve(path) != JoinPath(files->Resolve(input.path()), relative)) {
      throw Unsupported({.place = relative,
                         .cause = "it is a symbolic link to a folder, which is not followed",
                         .way_out = "copy the folder in its place"});
    }
    for (const std::string& name : files->List(path))
      AddAssets(input, JoinPath(relative, name), package);
  }
}

void ReadFolder(const Input& input, Package& package) {
  for (const std::string_view name : {kMetadataName, kConfigName, std::string_view("assets")})
    AddAssets(input, std::string(name), package);
  const std::string weights = JoinPath(input.path(), kWeightsName);
  if (!input.files()->IsFile(weights)) return;
  package.weights.push_back(input.files()->Open(weights));
  package.files.push_back(weights);
}

void ReadShards(Input& input, const OnDamage& on_damage, Package& package) {
  CheckHeaderSize(input.source()->size());
  JsonDocument document;
  const Json map = document.Parse(input.source()->ReadAll().view)["weight_map"];
  if (!map.is_object()) throw Damaged({.cause = "it has no weight_map"});
  std::set<std::string> names;
  const auto add = [&](Json file) {
    const std::string name(file.text().value_or(""));
    if (name.empty() || name.find_first_of("/\0", 0, 2) != name.npos)
      throw Damaged({.cause = fmt::format("the shard '{}' is no file of the same folder", name)});
    names.insert(name);
  };
  map.ForEachMember([&](std::string_view group, Json files) {
    package.groups.emplace_back(group.substr(group.starts_with('/') ? 1 : 0));
    if (files.is_array()) return files.ForEachItem(add);
    add(files);
  });
  for (const std::string& name : names) {
    const std::string path = JoinPath(ParentPath(input.path()), name);
    package.files.push_back(path);
    if (input.files()->IsFile(path)) {
      package.weights.push_back(input.files()->Open(path));
    } else {
      on_damage({.file = input.name(), .cause = fmt::format("the shard '{}' is missing", name)});
    }
  }
}

// Keras goes by the name and the end of such a file, so other bytes before the zip must not hide
// it.
bool IsNamedAsArchive(Input& input) {
  if (input.type() != PathType::kFile || !input.path().ends_with(".keras")) return false;
  constexpr uint64_t kLongestEnd = 22 + UINT16_MAX;
  const uint64_t size = input.source()->size();
  const Bytes tail = input.source()->Read(size - std::min(size, kLongestEnd), kLongestEnd);
  return tail.view.find("PK\5\6") != std::string_view::npos;
}

bool IsKerasArchive(Input& input) {
  const std::string_view head = input.head();
  if (!head.starts_with("PK\3\4") || head.size() < 30) return false;
  const std::string_view first = head.substr(30, Load<uint16_t>(head.data() + 26));
  if (first == kWeightsName || (first == kMetadataName && head.find("keras_version") != head.npos))
    return true;
  if (first.ends_with(".npy")) return false;
  try {
    const std::vector<ZipMember> members = ReadZipDirectory(*input.source());
    return std::ranges::find(members, kWeightsName, &ZipMember::name) != members.end();
  } catch (const Error&) {
    return input.path().ends_with(".keras");
  }
}

}  // namespace

bool IsShardIndex(std::string_view head) {
  return Trim(head).starts_with('{') && head.find("\"weight_map\"") != head.npos &&
         head.find(".weights.h5\"") != head.npos;
}

Match Sniff(Input& input) {
  if (input.is_folder()) {
    const auto has = [&](std::string_view name) {
      return input.files()->IsFile(JoinPath(input.path(), name));
    };
    return has(kWeightsName) && has(kConfigName) ? Match::kSpecific : Match::kNo;
  }
  if (IsShardIndex(input.head()) || IsNamedAsArchive(input)) return Match::kSpecific;
  return input.head().starts_with(hdf5::kSignature) || IsKerasArchive(input) ? Match::kCertain
                                                                             : Match::kNo;
}

Package Package::Of(Input& input, const OnDamage& on_damage) {
  Package package{.files = {input.path()}};
  if (input.is_folder()) {
    package.form = Form::kFolder;
    ReadFolder(input, package);
  } else if (input.head().starts_with("PK") || IsNamedAsArchive(input)) {
    package.form = Form::kArchive;
    ReadArchive(input.source(), package);
  } else if (Trim(input.head()).starts_with('{')) {
    package.form = Form::kShards;
    ReadShards(input, on_damage, package);
    return package;
  } else {
    package.weights = {input.source()};
    return package;
  }
  if (package.weights.empty()) throw LacksPart(kWeightsName);
  if (!package.parts.contains(kConfigName)) throw LacksPart(kConfigName);
  return package;
}

std::optional<std::string> Package::ReadPart(std::string_view name) const {
  const auto part = parts.find(name);
  if (part == parts.end()) return std::nullopt;
  std::string text;
  const StreamPtr content = part->second();
  for (Bytes piece; !(piece = content->Next()).empty();)
    CheckHeaderSize((text += piece.view).size());
  return text;
}

}  // namespace tfdig::keras
