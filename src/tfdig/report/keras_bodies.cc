// The bodies of a Keras model: its layers, as its config joins them.
#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/report/bodies.h"
#include "tfdig/report/keras_shapes.h"

namespace tfdig::report {
namespace {

using keras::TextOf;

constexpr size_t kMostWeightsListed = 24;
constexpr size_t kMostLayerOutputs = 64;

// One output of a layer, as another layer or the model's list of outputs names it.
struct LayerOutput {
  std::string layer;
  size_t port = 0;
  std::string dtype;
  std::optional<Shape> shape;
  std::string key;  // in a dictionary of them
};

// Each is [layer, call, output], in any nest of lists and dictionaries. Keras 3 puts a layer's
// inputs within objects that have their types.
void CollectOutputs(Json nest, const LayerOutput& known, std::vector<LayerOutput>& found) {
  if (nest["class_name"].text() == "__keras_tensor__") {
    const Json tensor = nest["config"];
    return CollectOutputs(tensor["keras_history"],
                          {.dtype = TextOf(tensor["dtype"]), .shape = ShapeIn(tensor["shape"])},
                          found);
  }
  std::vector<Json> items;
  Untupled(nest).ForEachItem([&](Json item) { items.push_back(item); });
  if (items.size() >= 3 && items[0].text() && items[1].integer() && items[2].integer()) {
    LayerOutput& output = found.emplace_back(known);
    output.layer = TextOf(items[0]);
    output.port = std::clamp<int64_t>(items[2].integer().value_or(0), 0, kMostLayerOutputs);
  }
  for (const Json item : items) CollectOutputs(item, known, found);
  Untupled(nest).ForEachMember([&](std::string_view key, Json item) {
    CollectOutputs(item, {.key = std::string(key)}, found);
  });
}

std::vector<LayerOutput> OutputsNamedIn(Json nest) {
  std::vector<LayerOutput> found;
  CollectOutputs(nest, {}, found);
  return found;
}

// An object is told by its class alone.
std::string JsonSettingText(Json value) {
  if (const auto truth = value.truth()) return *truth ? "true" : "false";
  if (const auto whole = value.integer()) return std::to_string(*whole);
  if (const auto number = value.number()) return fmt::format("{:.6g}", *number);
  if (!Untupled(value).is_array()) return TextOf(value.is_object() ? value["class_name"] : value);
  std::vector<std::string> items;
  Untupled(value).ForEachItem(
      [&](Json item) { items.push_back(item.is_null() ? "None" : JsonSettingText(item)); });
  return "[" + JoinSome(items, 16) + "]";
}

std::vector<Detail> LayerSettings(Json settings) {
  std::vector<Detail> details;
  settings.ForEachMember([&](std::string_view key, Json value) {
    const bool is_told_elsewhere =
        HasWord("name dtype layers input_layers output_layers batch_shape batch_input_shape", key);
    const bool is_usual =
        key.ends_with("_initializer") || (key == "trainable" && value.truth() == true);
    if (!is_told_elsewhere && !is_usual)
      details.push_back({std::string(key), JsonSettingText(value)});
  });
  return details;
}

// The edges among the layers of one model, and the types along them.
class LayerWirer {
 public:
  // `body` has a vertex for each of `layers`.
  LayerWirer(const std::vector<Json>& layers, Body& body)
      : layers_(layers), body_(body), made_(layers.size(), std::vector<LayerOutput>(1)) {
    for (size_t i = 0; i < layers.size(); ++i) numbers_.emplace(body.vertices[i].name, i);
  }

  void Wire(Json config) {
    std::vector<LayerOutput> outputs = OutputsNamedIn(config["output_layers"]);
    const bool is_chain = outputs.empty();
    if (is_chain) outputs.push_back({body_.vertices.back().name});
    for (size_t i = 0; i < layers_.size(); ++i) {
      AddInputs(i, is_chain && i > 0 ? std::vector<LayerOutput>{{body_.vertices[i - 1].name}}
                                     : OutputsNamedIn(layers_[i]["inbound_nodes"]));
    }
    for (size_t i = 0; i < layers_.size(); ++i) SettleTypes(i);
    for (const LayerOutput& output : outputs) {
      const auto found = numbers_.find(output.layer);
      if (found == numbers_.end()) continue;
      Vertex& vertex = body_.vertices[found->second];
      vertex.role = std::max(vertex.role, NodeRole::kOutput);
      if (!output.key.empty()) vertex.AddKey(output.key);
    }
  }

 private:
  // The config records a layer's output only as the input of those that read it.
  void AddInputs(size_t layer, std::vector<LayerOutput> inputs) {
    if (inputs.size() == 1 && !inputs[0].shape) {
      inputs[0].shape = ShapeIn(layers_[layer]["build_config"]["input_shape"]);
    }
    for (const LayerOutput& input : inputs) {
      const auto source = numbers_.find(input.layer);
      if (source == numbers_.end()) continue;
      std::vector<LayerOutput>& made = made_[source->second];
      if (made.size() <= input.port) made.resize(input.port + 1);
      if (!made[input.port].shape) made[input.port] = input;
      body_.vertices[layer].inputs.push_back({source->second, input.port});
    }
  }

  // Nothing if its inputs differ, or are unknown.
  std::optional<Shape> InputShape(const Vertex& vertex) const {
    std::optional<Shape> shape;
    for (const Vertex::Input& input : vertex.inputs) {
      const std::optional<Shape>& other = made_[input.source][input.port].shape;
      if (!other || (shape && shape != other)) return std::nullopt;
      shape = other;
    }
    return shape;
  }

  void SettleTypes(size_t layer) {
    Vertex& vertex = body_.vertices[layer];
    LayerOutput& first = made_[layer][0];
    const Json settings = layers_[layer]["config"];
    if (vertex.op == "InputLayer") {
      first.dtype = TextOf(settings["dtype"]);
      first.shape = ShapeIn(
          settings[settings["batch_shape"].is_null() ? "batch_input_shape" : "batch_shape"]);
    } else if (const std::optional<Shape> input = InputShape(vertex); input && !first.shape) {
      first.shape = ShapeAfter(layers_[layer], *input);
    }
    for (const LayerOutput& output : made_[layer])
      vertex.types.push_back(TypeText(output.dtype, output.shape));
  }

  const std::vector<Json>& layers_;
  Body& body_;
  std::map<std::string, size_t> numbers_;
  std::vector<std::vector<LayerOutput>> made_;  // by layer and port
};

class LayerReader {
 public:
  explicit LayerReader(const keras::Model& model) : model_(model) {
    for (const keras::Layer& layer : model.layers()) groups_.emplace(layer.name, layer.group);
  }

  std::vector<Body> Read() && {
    if (keras::LayersOf(model_.config()).size() > 0) queue_.push_back({model_.config()});
    std::vector<Body> bodies;
    while (bodies.size() < queue_.size())
      bodies.push_back(ReadModel(Nested(queue_[bodies.size()])));
    return bodies;
  }

 private:
  struct Nested {
    Json model;
    std::string group;  // of the outermost layer that it is in
    bool is_inner = false;
  };

  // Within a nested model, only the names of the variables tell whose they are.
  std::vector<Detail> WeightsOf(const std::string& group, std::string_view inner_layer) const {
    std::vector<Detail> weights;
    if (group.empty()) return weights;
    const std::string prefix = group + "/";
    const std::string scope = fmt::format("/{}/", inner_layer);
    size_t count = 0;
    for (auto at = std::ranges::lower_bound(model_.List(), prefix, {}, &TensorInfo::name);
         at != model_.List().end() && at->name.starts_with(prefix); ++at) {
      const std::string_view variable = model_.VariableName(*at);
      const std::string name = "/" + (variable.empty() ? at->name : std::string(variable));
      if (!inner_layer.empty() && name.find(scope) == name.npos) continue;
      if (++count > kMostWeightsListed) continue;
      const std::string last = WithoutSuffix(name.substr(name.rfind('/') + 1), ":0");
      weights.push_back(
          {ParseInt(last) ? "weight " + last : last, TypeText(at->dtype->name, at->shape)});
    }
    if (count > kMostWeightsListed)
      weights.push_back({"and", Counted(count - kMostWeightsListed, "more weight")});
    return weights;
  }

  Vertex ReadLayer(Json layer, const Nested& outer) {
    const Json settings = layer["config"];
    Vertex vertex{TextOf(layer["name"].is_null() ? settings["name"] : layer["name"]),
                  TextOf(layer["class_name"])};
    if (vertex.op == "Lambda") vertex.role = NodeRole::kEffect;
    if (vertex.op == "InputLayer") vertex.role = NodeRole::kInput;
    const auto stored = groups_.find(vertex.name);
    const std::string group =
        outer.is_inner || stored == groups_.end() ? outer.group : stored->second;
    if (keras::LayersOf(layer).size() > 0) {
      vertex.callees.push_back(queue_.size());
      queue_.push_back({layer, group, true});
    } else {
      vertex.settings = WeightsOf(group, outer.is_inner ? vertex.name : "");
    }
    std::ranges::move(LayerSettings(settings), std::back_inserter(vertex.settings));
    return vertex;
  }

  Body ReadModel(const Nested& nested) {
    Body body{TextOf(nested.model["config"]["name"])};
    std::vector<Json> layers;
    keras::LayersOf(nested.model).ForEachItem([&](Json layer) { layers.push_back(layer); });
    for (const Json layer : layers) body.vertices.push_back(ReadLayer(layer, nested));
    if (!layers.empty()) LayerWirer(layers, body).Wire(nested.model["config"]);
    return body;
  }

  const keras::Model& model_;
  std::map<std::string, std::string> groups_;  // of the outermost layers, by name
  std::vector<Nested> queue_;                  // by body
};

}  // namespace

std::vector<Body> BodiesOf(const keras::Model& model) { return LayerReader(model).Read(); }

}  // namespace tfdig::report
