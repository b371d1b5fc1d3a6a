#include "tfdig/formats/keras/object_layers.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/proto/wire.h"

namespace tfdig::keras {
namespace {

using ObjectPath = std::vector<ObjectStep>;

class ObjectWalk {
 public:
  ObjectWalk(const ObjectGraph& graph, const Descriptions& described)
      : graph_(graph.message()), described_(described), optimizer_keys_(graph.OptimizerKeys()) {}

  ObjectLayers Run() {
    if (graph_.nodes().empty()) return {};
    const int model = FindModel();
    for (const char* sign : {"_operations", "_layers", "_all_variables", "_functional"}) {
      if (Child(model, sign) < 0) continue;
      throw Unsupported({.cause = "Keras 3 saved it, and not Keras 2",
                         .way_out = "restore it in Keras 3, and call save_weights there"});
    }
    if (const int list = Child(model, "trainable_variables"); list >= 0) {
      trainable_.emplace();
      for (const auto& child : graph_.nodes(list).children()) trainable_->insert(child.node_id());
    }
    found_.knows_trainable = trainable_ || !described_.empty();
    ObjectPath path;
    std::vector<ObjectPath> layers;
    seen_ = {0, model};
    Sort(model, path, found_.own_weights, layers);
    for (ObjectPath& layer : layers) {
      // A weight that two layers share is listed by both.
      seen_ = {0, model, layer.back().node};
      std::vector<ObjectWeight> weights;
      Collect(layer, weights);
      if (!weights.empty()) found_.layers.push_back(std::move(weights));
    }
    return std::move(found_);
  }

 private:
  int Child(int node, std::string_view name) const {
    for (const auto& child : graph_.nodes(node).children()) {
      if (child.local_name() == name) return child.node_id();
    }
    return -1;
  }

  // Empty unless the node is a variable.
  std::string KeyOf(int node) const {
    for (const auto& attribute : graph_.nodes(node).attributes()) {
      if (attribute.name() == "VARIABLE_VALUE") return attribute.checkpoint_key();
    }
    return "";
  }

  // A tf.train.Checkpoint holds the model beside the optimizer and counters.
  int FindModel() {
    if (Child(0, "layer-0") >= 0 || Child(0, "keras_api") >= 0) return 0;
    std::vector<ObjectWeight> own;
    std::vector<ObjectPath> held;
    ObjectPath path;
    seen_ = {0};
    Sort(0, path, own, held);
    std::erase_if(held, [&](ObjectPath& object) {
      std::vector<ObjectWeight> weights;
      Collect(object, weights);
      return weights.empty();
    });
    const bool is_holder = held.size() == 1 && (Child(0, "save_counter") >= 0 ||
                                                HasWord("model net", held[0].back().attribute));
    return is_holder ? held[0].back().node : 0;
  }

  bool IsMetric(int node) const {
    bool has_sums = false;
    for (const auto& child : graph_.nodes(node).children()) {
      if (KeyOf(child.node_id()).empty()) continue;
      if (!IsMetricSum(child.local_name())) return false;
      has_sums = true;
    }
    return has_sums && Child(node, "layer-0") < 0;
  }

  // A list or a dict. Only a SavedModel marks its layers, so elsewhere a dict passes for one.
  bool IsContainer(int node) const {
    return Child(node, "0") >= 0 || (Child(0, "keras_api") >= 0 && Child(node, "keras_api") < 0);
  }

  // Sorts what an object holds into its own variables and its sublayers.
  void Sort(int node, ObjectPath& path, std::vector<ObjectWeight>& weights,
            std::vector<ObjectPath>& layers) {
    constexpr std::string_view kNoWeights =
        "variables trainable_variables non_trainable_variables regularization_losses keras_api "
        "signatures states save_counter _random_generator";
    if (std::ssize(path) > MaxNesting()) throw Unsupported(NestedTooDeeply("layers"));
    for (const auto& child : graph_.nodes(node).children()) {
      const int id = child.node_id();
      if (HasWord(kNoWeights, child.local_name()) || !seen_.insert(id).second) continue;
      path.push_back({id, child.local_name()});
      if (std::string key = KeyOf(id); !key.empty()) {
        if (!optimizer_keys_.contains(key))
          weights.push_back({std::move(key), path, IsTrainable(path)});
      } else if (!IsMetric(id)) {
        IsContainer(id) ? Sort(id, path, weights, layers) : layers.push_back(path);
      }
      path.pop_back();
    }
  }

  void Collect(ObjectPath& path, std::vector<ObjectWeight>& weights) {
    std::vector<ObjectPath> layers;
    Sort(path.back().node, path, weights, layers);
    for (ObjectPath& layer : layers) Collect(layer, weights);
  }

  // A SavedModel lists its trainable variables only if it has traced functions.
  bool IsTrainable(const ObjectPath& path) const {
    if (trainable_) return trainable_->contains(path.back().node);
    const auto is_frozen = [&](const ObjectStep& step) {
      const auto layer = described_.find(step.node);
      return layer != described_.end() && layer->second["trainable"].truth() == false;
    };
    return std::ranges::none_of(path, is_frozen) &&
           !HasWord("moving_mean moving_variance mean variance adapt_mean adapt_variance count",
                    path.back().attribute);
  }

  const tensorflow::TrackableObjectGraph& graph_;
  const Descriptions& described_;
  std::set<std::string> optimizer_keys_;
  std::optional<std::set<int>> trainable_;
  std::set<int> seen_;
  ObjectLayers found_;
};

}  // namespace

Descriptions DescribeObjects(const checkpoint::Checkpoint& saved,
                             std::deque<JsonDocument>& documents) {
  constexpr uint32_t kNodes = 1;
  constexpr uint32_t kNodeNumber = 2;
  constexpr uint32_t kDescription = 5;
  Descriptions described;
  if (!saved.read_keras_metadata) return described;
  At(saved.path(), "keras_metadata.pb", [&] {
    const Bytes message = saved.read_keras_metadata();
    for (Fields all(message.view); all.Next(BytesField(kNodes));) {
      const std::string_view node = all.Text();
      int number = 0;
      for (Fields field(node); field.Next(NumberField(kNodeNumber));)
        number = static_cast<int>(field.Number());
      for (Fields field(node); field.Next(BytesField(kDescription));)
        described[number] = documents.emplace_back().Parse(field.Text());
    }
  });
  return described;
}

ObjectLayers FindObjectLayers(const ObjectGraph& graph, const Descriptions& described) {
  return ObjectWalk(graph, described).Run();
}

bool IsMetricSum(std::string_view name) {
  return HasWord(
      "total count accumulator true_positives true_negatives false_positives false_negatives "
      "total_cm total_confusion_matrix",
      name);
}

}  // namespace tfdig::keras
