#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/graph/verify/verify.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::graph {
namespace {

using tensorflow::SavedObjectGraph;
using tensorflow::TrackableObjectGraph;

constexpr int kUnmatched = -1;

// For each object of the model, the checkpoint's that has the same path, as a restore finds them.
std::vector<int> MatchObjects(const SavedObjectGraph& model, const TrackableObjectGraph& stored) {
  std::vector<int> match(model.nodes_size(), kUnmatched);
  std::vector<int> reached;
  const auto pair = [&](int ours, int theirs) {
    if (ours < 0 || ours >= model.nodes_size() || match[ours] != kUnmatched) return;
    if (theirs < 0 || theirs >= stored.nodes_size()) return;
    match[ours] = theirs;
    reached.push_back(ours);
  };
  pair(0, 0);
  for (size_t next = 0; next < reached.size(); ++next) {
    const int id = reached[next];
    std::map<std::string_view, int> children;
    for (const auto& child : stored.nodes(match[id]).children())
      children[child.local_name()] = child.node_id();
    for (const auto& child : model.nodes(id).children()) {
      const auto twin = children.find(child.local_name());
      if (twin != children.end()) pair(child.node_id(), twin->second);
    }
  }
  for (int id = 0; id < model.nodes_size(); ++id) {
    if (match[id] == kUnmatched) continue;
    std::map<std::pair<int, std::string_view>, int> slots;
    for (const auto& slot : stored.nodes(match[id]).slot_variables())
      slots[{slot.original_variable_node_id(), slot.slot_name()}] = slot.slot_variable_node_id();
    for (const auto& slot : model.nodes(id).slot_variables()) {
      const int original = slot.original_variable_node_id();
      if (original < 0 || original >= model.nodes_size()) continue;
      const auto twin = slots.find({match[original], slot.slot_name()});
      if (twin != slots.end()) pair(slot.slot_variable_node_id(), twin->second);
    }
  }
  return match;
}

bool HasStoredValue(const TrackableObjectGraph::TrackableObject& object,
                    const TensorStore& variables) {
  return !object.registered_saver().name().empty() ||
         std::ranges::any_of(object.attributes(), [&](const auto& attribute) {
           return variables.Find(attribute.checkpoint_key()) != nullptr;
         });
}

}  // namespace

void VerifyObjects(const SavedObjectGraph& model, const TensorStore& variables,
                   const OnDamage& on_damage) {
  if (model.nodes().empty()) return;
  TrackableObjectGraph stored;
  const TensorInfo* tensor = variables.Find(kObjectGraphName);
  if (tensor != nullptr) {
    Bytes bytes;
    // A tensor that cannot be read has been reported already.
    if (!Intact([&] { bytes = ReadToEnd(*variables.ReadWhole(*tensor), "the object graph"); },
                [](const Problem&) {})) {
      return;
    }
    ParseBinary(TakeCanonicalString(bytes.view), stored, variables.path());
  }
  const std::vector<int> match = MatchObjects(model, stored);
  std::vector<std::string> unreached;
  for (int id = 0; id < model.nodes_size(); ++id) {
    if (!model.nodes(id).has_variable()) continue;
    if (match[id] == kUnmatched || !HasStoredValue(stored.nodes(match[id]), variables))
      unreached.push_back(fmt::format("'{}'", model.nodes(id).variable().name()));
  }
  if (unreached.empty()) return;
  on_damage({variables.path(), TensorPlace(kObjectGraphName),
             fmt::format("it leads to no value for {} of the model: {}",
                         Counted(unreached.size(), "variable"), JoinSome(unreached)),
             "the checkpoint is not this model's, or was edited; export the model again"});
}

}  // namespace tfdig::graph
