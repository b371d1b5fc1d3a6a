#include "tfdig/graph/model.h"

#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/graph/signatures.h"
#include "tfdig/io/foreign.h"

namespace tfdig::graph {
namespace {

// Blocks of the default size would cost a call of malloc for every few nodes.
google::protobuf::ArenaOptions LargeBlocks() {
  google::protobuf::ArenaOptions options;
  options.max_block_size = kMiB;
  return options;
}

}  // namespace

std::optional<std::string> ModelFile::PathOf(const Asset& asset) const {
  if (!asset.stays_inside()) return std::nullopt;
  std::string path = JoinPath(JoinPath(folder, "assets"), asset.file);
  return Holds(path) ? std::optional(std::move(path)) : std::nullopt;
}

bool ModelFile::Holds(const std::string& path) const {
  if (files->TypeOf(path) == PathType::kMissing) return true;
  const std::string real = files->Resolve(path);
  // In a download cache every file is a link, and all of them lead to one folder.
  // In a copy made of links, they lead to the original's own folder.
  const std::string home = ParentPath(files->Resolve(source->name()));
  const bool is_beside_model = ParentPath(real) == home ||
                               real.starts_with(JoinPath(home, "assets/")) ||
                               real.starts_with(JoinPath(home, "assets.extra/"));
  const bool is_inside = real.starts_with(JoinPath(files->Resolve(folder), ""));
  return is_inside || is_beside_model;
}

std::optional<std::string> FindSavedModelFile(const FileSystem& files, const std::string& folder) {
  for (const char* name : {"saved_model.pb", "saved_model.pbtxt"}) {
    if (std::string path = JoinPath(folder, name); files.IsFile(path)) return path;
  }
  return std::nullopt;
}

std::vector<std::string> ServingVersions(const FileSystem& files, const std::string& folder) {
  std::map<int64_t, std::string> by_number;
  for (const std::string& name : files.List(folder)) {
    const std::optional<int64_t> number = ParseInt(name);
    if (number >= 0 && files.IsFolder(JoinPath(folder, name)))
      by_number[*number] = JoinPath(folder, name);
  }
  std::vector<std::string> versions;
  versions.reserve(by_number.size());
  for (auto& entry : by_number) versions.push_back(std::move(entry.second));
  const auto has_model = [&](const auto& path) {
    return FindSavedModelFile(files, path).has_value();
  };
  return std::ranges::any_of(versions, has_model) ? versions : std::vector<std::string>();
}

ModelFile ModelFile::Of(Input& input, Format assumed) {
  if (input.is_folder()) {
    std::string folder = input.path();
    if (!FindSavedModelFile(*input.files(), folder)) {
      const std::vector<std::string> versions = ServingVersions(*input.files(), folder);
      if (!versions.empty()) folder = versions.back();
    }
    const auto path = FindSavedModelFile(*input.files(), folder);
    if (!path) {
      throw NotFound({.file = folder,
                      .cause = "the folder has no saved_model.pb or saved_model.pbtxt",
                      .way_out = folder == input.path() ? "" : "name an earlier version"});
    }
    return {Format::kSavedModel, input.files(), input.files()->Open(*path), *path, folder};
  }
  ModelFile file{assumed, input.files(), input.source(), input.name()};
  file.format = SniffFormat(input.head()).value_or(assumed);
  if (file.format == Format::kTransfer) {
    throw Unsupported({.file = file.name, .cause = "it is a transfer, which holds no GraphDef"});
  }
  if (file.format == Format::kSavedModel && input.type() == PathType::kFile) {
    file.folder = ParentPath(input.path());
  }
  return file;
}

std::string ModelFile::CheckpointPrefix() const {
  if (!folder.empty()) return JoinPath(folder, "variables/variables");
  constexpr std::string_view kEnding = ".meta";
  return name.ends_with(kEnding) ? name.substr(0, name.size() - kEnding.size()) : "";
}

Encoding ReadMessage(const Source& source, const std::string& name, Message& message,
                     std::vector<std::string>* skipped) {
  const Bytes bytes = source.ReadAll();
  if (bytes.empty()) throw Damaged({.file = name, .cause = "the file is empty"});
  const std::string_view head = bytes.view.substr(0, Input::kHeadSize);
  RefuseStandIn(head, name);
  const Encoding encoding = DetectEncoding(head);
  ParseMessage(bytes, encoding, message, name, skipped);
  return encoding;
}

template <typename Parsed>
const Parsed& Model::Parse(std::vector<std::string>* skipped) {
  auto* parsed = Parsed::default_instance().New(&arena_);
  encoding_ = ReadMessage(*file_.source, file_.name, *parsed, skipped);
  message_ = parsed;
  return *parsed;
}

Model::Model(ModelFile file, const std::vector<std::string>& tags,
             std::vector<std::string>* skipped)
    : file_(std::move(file)), arena_(LargeBlocks()) {
  if (file_.format == Format::kGraphDef) {
    if (!tags.empty()) throw Usage(fmt::format("{} is a GraphDef, which has no tags", file_.name));
    graph_ = &Parse<GraphDef>(skipped);
  } else {
    if (file_.format == Format::kMetaGraph) {
      meta_graphs_.push_back(&Parse<MetaGraphDef>(skipped));
    } else {
      for (const MetaGraphDef& meta : Parse<tensorflow::SavedModel>(skipped).meta_graphs()) {
        meta_graphs_.push_back(&meta);
      }
    }
    meta_ = &Pick(tags);
    graph_ = &meta_->graph_def();
  }
  ops_ = std::make_unique<OpCatalog>(*graph_, meta_->meta_info_def().stripped_op_list());
}

const MetaGraphDef& Model::Pick(const std::vector<std::string>& tags) const {
  if (meta_graphs_.empty()) throw Damaged({.file = file_.name, .cause = "it has no meta graph"});
  const std::set<std::string> given(tags.begin(), tags.end());
  const std::string wanted = tags.empty() ? "serve" : Join({given.begin(), given.end()}, ",");
  std::vector<std::string> offered;
  for (const MetaGraphDef* meta : meta_graphs_) {
    const std::string its = Join(TagsOf(*meta), ",");
    if (its == wanted) return *meta;
    offered.push_back(fmt::format("'{}'", its));
  }
  if (tags.empty()) return *meta_graphs_.front();
  throw NotFound({.file = file_.name,
                  .cause = fmt::format("no meta graph has the tags '{}'", wanted),
                  .way_out = fmt::format("give --tags one of {}", JoinSome(offered))});
}

}  // namespace tfdig::graph
