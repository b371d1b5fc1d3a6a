#include "tfdig/tensor/object_graph.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/views/derived_store.h"

namespace tfdig {
namespace {

using tensorflow::TrackableObjectGraph;
using GraphNode = TrackableObjectGraph::TrackableObject;

template <typename List, typename Predicate>
void EraseFromField(List& list, Predicate doomed) {
  list.erase(std::remove_if(list.begin(), list.end(), doomed), list.end());
}

void CheckNodeNumbers(const TrackableObjectGraph& graph) {
  const auto check = [&](int id) {
    if (id < 0 || id >= graph.nodes_size())
      throw Damaged({.cause = fmt::format("it refers to node {}, which it lacks", id)});
  };
  for (const GraphNode& node : graph.nodes()) {
    for (const auto& child : node.children()) check(child.node_id());
    for (const auto& slot : node.slot_variables()) {
      check(slot.original_variable_node_id());
      check(slot.slot_variable_node_id());
    }
  }
}

bool HasChild(const GraphNode& node, std::initializer_list<std::string_view> names) {
  return std::any_of(node.children().begin(), node.children().end(), [&](const auto& child) {
    return std::find(names.begin(), names.end(), child.local_name()) != names.end();
  });
}

// Keras 2 keeps a step count, a decay and other settings, and nothing of any other name.
bool IsKeras2Optimizer(const GraphNode& node) {
  constexpr std::string_view kSettings =
      "iter iterations lr learning_rate decay momentum rho beta_1 beta_2 learning_rate_power "
      "l1_regularization_strength l2_regularization_strength beta momentum_cache weight_decay";
  const auto is_setting = [&](const auto& child) { return HasWord(kSettings, child.local_name()); };
  return HasChild(node, {"decay"}) && std::ranges::all_of(node.children(), is_setting) &&
         (HasChild(node, {"iter"}) || HasChild(node, {"lr", "learning_rate"}));
}

// The graph records no classes, so an optimizer is known by what it holds, or by the usual name.
std::vector<bool> FindOptimizers(const TrackableObjectGraph& graph) {
  std::vector<bool> found(graph.nodes_size());
  for (int id = 0; id < graph.nodes_size(); ++id) {
    const GraphNode& node = graph.nodes(id);
    const bool counts_steps = HasChild(node, {"_iterations", "iterations", "iter"});
    const bool has_rate =
        HasChild(node, {"_learning_rate", "_current_learning_rate", "_variables"}) ||
        IsKeras2Optimizer(node);
    const bool is_model =
        HasChild(node, {"_layers", "layer_with_weights-0", "_operations", "optimizer"});
    if (!node.slot_variables().empty() || (counts_steps && has_rate && !is_model)) found[id] = true;
    for (const auto& child : node.children()) {
      if (child.local_name() == "optimizer" && graph.nodes(child.node_id()).attributes().empty())
        found[child.node_id()] = true;
    }
  }
  if (!found.empty()) found[0] = false;
  return found;
}

std::vector<bool> ReachedAvoiding(const TrackableObjectGraph& graph,
                                  const std::vector<bool>& avoided) {
  std::vector<bool> reached(graph.nodes_size());
  std::vector<int> pending(reached.empty() ? 0 : 1, 0);
  while (!pending.empty()) {
    const int id = pending.back();
    pending.pop_back();
    if (reached[id] || avoided[id]) continue;
    reached[id] = true;
    for (const auto& child : graph.nodes(id).children()) pending.push_back(child.node_id());
  }
  return reached;
}

// Cutting the links, too, lets assert_existing_objects_matched tell that a variable was not
// restored.
void Unlink(TrackableObjectGraph& graph, const std::vector<bool>& gone) {
  for (int id = 0; id < graph.nodes_size(); ++id) {
    GraphNode& node = *graph.mutable_nodes(id);
    if (gone[id]) node.Clear();
    EraseFromField(*node.mutable_children(),
                   [&](const auto& child) { return gone[child.node_id()]; });
    EraseFromField(*node.mutable_slot_variables(), [&](const auto& slot) {
      return gone[slot.original_variable_node_id()] || gone[slot.slot_variable_node_id()];
    });
  }
}

// For each node of `other`, the node of `graph` that has the same path, or -1.
std::vector<int> MatchNodes(const TrackableObjectGraph& graph, const TrackableObjectGraph& other) {
  std::vector<int> match(other.nodes_size(), -1);
  std::vector<int> pending = {0};
  match[0] = 0;
  while (!pending.empty()) {
    const int id = pending.back();
    pending.pop_back();
    std::map<std::string_view, int> known;
    for (const auto& child : graph.nodes(match[id]).children())
      known[child.local_name()] = child.node_id();
    for (const auto& child : other.nodes(id).children()) {
      const auto twin = known.find(child.local_name());
      if (twin == known.end() || match[child.node_id()] >= 0) continue;
      match[child.node_id()] = twin->second;
      pending.push_back(child.node_id());
    }
  }
  return match;
}

}  // namespace

std::optional<ObjectGraph> ObjectGraph::Of(const TensorStore& store) {
  const TensorInfo* tensor = store.Find(kObjectGraphName);
  if (tensor == nullptr) return std::nullopt;
  auto graph = std::make_shared<TrackableObjectGraph>();
  At(store.path(), TensorPlace(kObjectGraphName), [&] {
    if (tensor->dtype->type_class != TypeClass::kString || !tensor->shape.empty())
      throw Damaged({.cause = "it is no scalar string"});
    Bytes canonical = ReadToEnd(*store.ReadWhole(*tensor), "the object graph");
    ParseBinary(TakeCanonicalString(canonical.view), *graph, store.path());
    CheckNodeNumbers(*graph);
  });
  ObjectGraph result;
  for (const GraphNode& node : graph->nodes()) {
    for (const auto& attribute : node.attributes())
      result.names_.emplace(attribute.checkpoint_key(), attribute.full_name());
  }
  result.store_ = &store;
  result.graph_ = std::move(graph);
  return result;
}

std::string_view ObjectGraph::VariableName(std::string_view key) const {
  const auto found = names_.find(key);
  return found == names_.end() ? std::string_view() : found->second;
}

std::vector<const TensorInfo*> ObjectGraph::TensorsOf(const std::string& key) const {
  if (const TensorInfo* exact = store_->Find(key)) return {exact};
  const std::vector<TensorInfo>& all = store_->List();
  std::vector<const TensorInfo*> found;
  if (key.find(".ATTRIBUTES/") == key.npos) return found;
  auto next = std::partition_point(all.begin(), all.end(),
                                   [&](const TensorInfo& t) { return t.name < key; });
  for (; next != all.end() && next->name.starts_with(key); ++next) found.push_back(&*next);
  return found;
}

std::vector<std::string> ObjectGraph::AbsentKeys() const {
  std::vector<std::string> absent;
  for (const auto& named : names_) {
    if (std::string key(named.first); TensorsOf(key).empty()) absent.push_back(std::move(key));
  }
  return absent;
}

std::set<std::string> ObjectGraph::OptimizerKeys() const {
  const std::vector<bool> kept = ReachedAvoiding(*graph_, FindOptimizers(*graph_));
  std::set<std::string> keys;
  for (int id = 0; id < graph_->nodes_size(); ++id) {
    if (kept[id]) continue;
    for (const auto& attribute : graph_->nodes(id).attributes()) {
      for (const TensorInfo* tensor : TensorsOf(attribute.checkpoint_key()))
        keys.insert(tensor->name);
    }
  }
  return keys;
}

TrackableObjectGraph ObjectGraph::Edited(const Renamer& rename, bool without_optimizers) const {
  TrackableObjectGraph edited = *graph_;
  std::vector<bool> gone(edited.nodes_size());
  if (without_optimizers) {
    gone = ReachedAvoiding(edited, FindOptimizers(edited));
    gone.flip();
  }
  for (int id = 0; id < edited.nodes_size(); ++id) {
    auto& attributes = *edited.mutable_nodes(id)->mutable_attributes();
    if (attributes.empty()) continue;
    for (auto& attribute : attributes) {
      // An attribute is restored whole or not at all, so it goes with any of its tensors.
      const std::string key = std::move(*attribute.mutable_checkpoint_key());
      attribute.clear_checkpoint_key();
      for (const TensorInfo* tensor : TensorsOf(key)) {
        const std::optional<std::string> name = rename(*tensor);
        const std::string_view extension = std::string_view(tensor->name).substr(key.size());
        const bool follows = name && name->ends_with(extension);
        attribute.set_checkpoint_key(follows ? name->substr(0, name->size() - extension.size())
                                             : "");
        if (!follows) break;
      }
    }
    EraseFromField(attributes,
                   [](const auto& attribute) { return attribute.checkpoint_key().empty(); });
    if (id != 0 && attributes.empty() && edited.nodes(id).children().empty()) gone[id] = true;
  }
  Unlink(edited, gone);
  return edited;
}

void MergeObjectGraphs(TrackableObjectGraph& graph, const TrackableObjectGraph& other) {
  if (graph.nodes().empty() || other.nodes().empty()) return graph.MergeFrom(other);
  std::vector<int> place = MatchNodes(graph, other);
  for (int& id : place) {
    if (id >= 0) continue;
    id = graph.nodes_size();
    graph.add_nodes();
  }
  for (int id = 0; id < other.nodes_size(); ++id) {
    GraphNode& target = *graph.mutable_nodes(place[id]);
    GraphNode added = other.nodes(id);
    std::set<std::string_view> known;
    for (const auto& child : target.children()) known.insert(child.local_name());
    EraseFromField(*added.mutable_children(),
                   [&](const auto& child) { return known.contains(child.local_name()); });
    for (auto& child : *added.mutable_children()) child.set_node_id(place[child.node_id()]);
    for (auto& slot : *added.mutable_slot_variables()) {
      slot.set_original_variable_node_id(place[slot.original_variable_node_id()]);
      slot.set_slot_variable_node_id(place[slot.slot_variable_node_id()]);
    }
    target.MergeFrom(added);
  }
}

bool HasSlotName(std::string_view name, const TensorStore& store) {
  if (const auto* format = FindSource<KnowsOptimizer>(store)) return format->IsOptimizerState(name);
  static const Pattern usual(
      "/(Adam|AdamW|AdamWeightDecayOptimizer|AdaMax|Nadam|LazyAdam|LAMB|Momentum|RMSProp|Adagrad|"
      "AdagradDA|"
      "ProximalAdagrad|Adadelta|Ftrl|Adafactor|LARSOptimizer)(_[0-9]+)?$|/(adam|lamb)_[mv]$|/"
      "adafactor_(m|v|vr|vc)$|"
      "(^|/)beta[12]_power(_[0-9]+)?$|"
      "(^|/)(Adam|Adamax|Nadam|SGD|RMSprop|Adagrad|Adadelta|Ftrl)(_[0-9]+)?/"
      "(iter|iterations|lr|learning_rate|decay|beta_[12]|momentum|rho)$",
      "");
  // Keras in TensorFlow 1 writes "training/Adam/dense/kernel/m". Such a short ending is a slot's
  // only if the variable is there too.
  static const Pattern keras(
      "^(?:.*/)?(?:Adam|Adamax|Nadam|SGD|RMSprop|Adagrad|Adadelta|Ftrl)(?:_[0-9]+)?/(.+)/[a-z_]+$",
      "");
  return usual.Matches(name) ||
         (keras.Matches(name) && store.Find(keras.Replace(std::string(name), "\\1")) != nullptr);
}

std::string_view WithoutAttribute(std::string_view name) {
  return name.substr(0, name.find("/.ATTRIBUTES/"));
}

}  // namespace tfdig
