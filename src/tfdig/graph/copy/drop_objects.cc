// Cutting objects out of a SavedModel's object graph. The numbers of the others must stay.
#include <fmt/format.h>

#include <algorithm>

#include "tfdig/graph/copy/drop_variables.h"

namespace tfdig::graph {
namespace {

using tensorflow::SavedObject;

std::vector<bool> ReachedObjects(const tensorflow::TrackableObjectGraph& graph) {
  std::vector<bool> reached(graph.nodes_size());
  std::vector<int> pending(reached.empty() ? 0 : 1, 0);
  while (!pending.empty()) {
    const int id = pending.back();
    pending.pop_back();
    if (reached[id]) continue;
    reached[id] = true;
    for (const auto& child : graph.nodes(id).children()) pending.push_back(child.node_id());
    for (const auto& slot : graph.nodes(id).slot_variables())
      pending.push_back(slot.slot_variable_node_id());
  }
  return reached;
}

std::vector<std::string> FunctionsOfObject(const SavedObject& object) {
  if (object.has_bare_concrete_function())
    return {object.bare_concrete_function().concrete_function_name()};
  const auto& names = object.function().concrete_functions();
  return {names.begin(), names.end()};
}

Error StillNeeded(std::string place) {
  return Unsupported({.place = std::move(place),
                      .cause = "it uses the optimizer, which therefore cannot be dropped",
                      .way_out = "export the model without its training step"});
}

}  // namespace

void DropFromObjects(const ObjectGraph& before, const ObjectGraph& after,
                     tensorflow::SavedObjectGraph& objects) {
  const std::vector<bool> had = ReachedObjects(before.message());
  const std::vector<bool> has = ReachedObjects(after.message());
  const auto is_gone = [&](int id) {
    return id >= 0 && id < std::ssize(had) && id < std::ssize(has) && had[id] && !has[id];
  };
  const auto leads_away = [&](const auto& reference) { return is_gone(reference.node_id()); };
  auto& functions = *objects.mutable_concrete_functions();
  for (int id = 0; id < objects.nodes_size(); ++id) {
    SavedObject& object = *objects.mutable_nodes(id);
    if (is_gone(id)) {
      object.Clear();
      object.mutable_user_object()->set_identifier("_generic_user_object");
      object.mutable_user_object()->mutable_version()->set_producer(1);
      continue;
    }
    for (const std::string& name : FunctionsOfObject(object)) {
      const auto function = functions.find(name);
      if (function != functions.end() &&
          std::ranges::any_of(function->second.bound_inputs(), is_gone))
        throw StillNeeded(fmt::format("function '{}'", name));
    }
    if (std::ranges::any_of(object.dependencies(), leads_away))
      throw StillNeeded(fmt::format("object {}", id));
    auto& children = *object.mutable_children();
    children.erase(std::remove_if(children.begin(), children.end(), leads_away), children.end());
  }
  for (auto function = functions.begin(); function != functions.end();) {
    const bool is_orphan = std::ranges::any_of(function->second.bound_inputs(), is_gone);
    function = is_orphan ? functions.erase(function) : std::next(function);
  }
}

}  // namespace tfdig::graph
