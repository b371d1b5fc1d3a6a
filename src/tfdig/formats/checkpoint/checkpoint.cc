#include "tfdig/formats/checkpoint/checkpoint.h"

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/bundle.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/formats/checkpoint/v1.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/tensor/slices.h"

namespace tfdig::checkpoint {

const ObjectGraph* Checkpoint::object_graph() const {
  std::call_once(graph_once_, [this] {
    Intact([this] { graph_ = ObjectGraph::Of(*this); },
           [this](const Problem& problem) { graph_problem_ = problem; });
  });
  return graph_ ? &*graph_ : nullptr;
}

void Checkpoint::CheckObjectGraph(const OnDamage& on_damage) const {
  if (object_graph() == nullptr && graph_problem_) on_damage(*graph_problem_);
}

std::string_view Checkpoint::VariableName(const TensorInfo& tensor) const {
  return object_graph() != nullptr ? object_graph()->VariableName(tensor.name) : "";
}

const TensorInfo& Checkpoint::Resolve(std::string_view name) const {
  if (const TensorInfo* tensor = Find(name)) return *tensor;
  if (const TensorInfo* tensor = Find(std::string(name).append(kValueSuffix))) return *tensor;
  CheckObjectGraph(ThrowDamage);
  std::vector<std::string> keys;
  for (const TensorInfo& tensor : List()) {
    if (!name.empty() && VariableName(tensor) == name) keys.push_back(tensor.name);
  }
  if (keys.size() <= 1) return TensorStore::Resolve(keys.empty() ? name : keys.front());
  throw NotFound({.file = path(),
                  .cause = fmt::format("{} are named '{}'", Counted(keys.size(), "variable"), name),
                  .way_out = "give one of their keys: " + JoinSome(keys)});
}

std::unique_ptr<Checkpoint> OpenCheckpoint(const FileSystemPtr& files, const Location& location,
                                           const OnDamage& on_damage) {
  return location.index.empty() ? OpenV1(files, location, on_damage)
                                : OpenBundle(files, location, on_damage);
}

std::unique_ptr<TensorStore> OpenStore(const FileSystemPtr& files, const std::string& path) {
  return OpenCheckpoint(files, Locate(files, path), ThrowDamage);
}

std::vector<std::string> CheckpointsToVerify(Input& input) {
  const FileSystemPtr& files = input.files();
  if (!input.is_folder()) return {input.path()};
  std::vector<std::string> all = AllCheckpointsOf(*files, input.path());
  // With no state file none is the latest, but all of them can still be checked.
  const bool has_latest = all.size() < 2 || files->IsFile(JoinPath(input.path(), "checkpoint"));
  const std::string first = has_latest ? input.path() : all.back();
  std::erase(all, Locate(files, first).prefix);
  all.insert(all.begin(), first);
  return all;
}

TensorsPtr Open(Input& input, const OnDamage& on_damage) {
  return OpenCheckpoint(input.files(), Locate(input.files(), input.path()), on_damage);
}

}  // namespace tfdig::checkpoint
