#include "tfdig/graph/open.h"

#include <algorithm>

#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/nodes.h"
#include "tfdig/graph/verify/verify.h"

namespace tfdig::graph {
namespace {

// The messages have no magic number, so their structure is all there is to go by.
Match StartsAs(Input& input, Format one, Format other) {
  const std::optional<Format> format = SniffFormat(input.head());
  return format == one || format == other ? Match::kLikely : Match::kNo;
}

}  // namespace

Match SniffGraph(Input& input) { return StartsAs(input, Format::kGraphDef, Format::kMetaGraph); }

Match SniffSavedModel(Input& input) {
  if (input.is_folder()) {
    if (FindSavedModelFile(*input.files(), input.path())) return Match::kSpecific;
    return ServingVersions(*input.files(), input.path()).empty() ? Match::kNo : Match::kPlausible;
  }
  return StartsAs(input, Format::kSavedModel, Format::kSavedModel);
}

Match SniffTransfer(Input& input) { return StartsAs(input, Format::kTransfer, Format::kTransfer); }

std::vector<std::string> FilesOfCheckpoint(const FileSystem& files, const std::string& prefix) {
  if (prefix.empty()) return {};
  const std::string folder = ParentPath(prefix);
  const std::string base = BaseName(prefix);
  std::vector<std::string> paths;
  for (const std::string& name : files.List(folder)) {
    if (name == base + ".index" || name.starts_with(base + ".data-") ||
        (name == base && files.IsFile(prefix))) {
      paths.push_back(JoinPath(folder, name));
    }
  }
  return paths;
}

LazyModel::LazyModel(Input& input, Format assumed, std::vector<std::string> tags,
                     const OnNote& note, OnSkipped on_skipped)
    : file_(ModelFile::Of(input, assumed)),
      path_(input.name()),
      tags_(std::move(tags)),
      on_skipped_(std::move(on_skipped)) {
  if (!input.is_folder() || file_.folder == input.path()) return;
  note(fmt::format("{}: using version {}, the highest, as TensorFlow Serving does", input.name(),
                   BaseName(file_.folder)));
  path_ = file_.folder;
}

std::vector<std::string> LazyModel::Files() const {
  std::vector<std::string> paths = FilesOfCheckpoint(*file_.files, file_.CheckpointPrefix());
  paths.push_back(file_.name);
  return paths;
}

const Model& LazyModel::model() {
  if (model_ != nullptr) return *model_;
  std::vector<std::string> skipped;
  model_ = std::make_unique<Model>(file_, tags_, on_skipped_ ? &skipped : nullptr);
  if (!skipped.empty()) on_skipped_(skipped);
  return *model_;
}

std::unique_ptr<TensorStore> LazyModel::OpenVariables() const {
  try {
    if (file_.folder.empty()) return nullptr;
    auto store = checkpoint::OpenCheckpoint(
        file_.files, checkpoint::Locate(file_.files, file_.CheckpointPrefix()), ThrowDamage);
    if (const std::string path = JoinPath(file_.folder, "keras_metadata.pb");
        file_.files->IsFile(path)) {
      store->read_keras_metadata = [files = file_.files, path] {
        return ReadToEnd(*files->OpenStream(path), "Keras's metadata");
      };
    }
    return store;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kNotFound) throw;
    return nullptr;
  }
}

const TensorStore& LazyModel::variables() {
  if (variables_ == nullptr) variables_ = OpenVariables();
  if (variables_ != nullptr) return *variables_;
  if (model().meta().has_saver_def() && std::ranges::any_of(model().graph().node(), IsVariable)) {
    throw Damaged({.file = file_.name, .cause = "its checkpoint, variables/variables, is missing"});
  }
  variables_ = std::make_unique<ConstantStore>(file_.name, GraphDef::default_instance());
  return *variables_;
}

const TensorStore& LazyModel::constants() {
  if (!constants_) constants_ = std::make_unique<ConstantStore>(file_.name, model().graph());
  return *constants_;
}

bool LazyModel::Verify(const OnDamage& on_damage,
                       const std::function<void(const TensorStore&)>& check_variables) {
  std::unique_ptr<TensorStore> store;
  const bool opens = Intact([&] { store = OpenVariables(); }, on_damage);
  if (store != nullptr) check_variables(*store);
  if (!Intact([&] { model(); }, on_damage)) return false;
  if (!file_.folder.empty() && opens && store == nullptr) Intact([&] { variables(); }, on_damage);
  VerifyModel(model(), store.get(), on_damage);
  return true;
}

}  // namespace tfdig::graph
