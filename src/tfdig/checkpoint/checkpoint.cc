#include "tfdig/checkpoint/checkpoint.h"

#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/bundle.h"
#include "tfdig/checkpoint/open.h"
#include "tfdig/checkpoint/slices.h"
#include "tfdig/checkpoint/v1.h"
#include "tfdig/messages/variable.pb.h"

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

Value Checkpoint::Describe(const TensorInfo& tensor) const {
  Value row = TensorStore::Describe(tensor);
  if (!tensor.dtype->is_fixed_width()) row.Set("size_bytes", StoredBytes(tensor));
  if (const std::string_view name = VariableName(tensor); !name.empty()) row.Set("variable", name);
  if (tensor.slices.empty()) return row;
  Value slices;
  for (const Region& region : tensor.slices)
    slices.Push(DescribeSlice(SliceInfoOf(tensor, region)));
  row.Set("parts", tensor.slices.size()).Set("slices", std::move(slices));
  return row;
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

}  // namespace tfdig::checkpoint
