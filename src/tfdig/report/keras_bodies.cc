// The bodies of a Keras model: its layers, as its config joins them.
#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/report/bodies.h"

namespace tfdig::report {
namespace {

using keras::TextOf;

constexpr size_t kMostWeightsListed = 24;
constexpr size_t kMostLayerOutputs = 64;

// Keras may wrap a tuple in an object.
Json Untupled(Json value) {
  return value["class_name"].text() == "__tuple__" ? value["items"] : value;
}

// Nothing for what is no list of sizes, such as a list of shapes.
std::optional<Shape> ShapeIn(Json value) {
  Shape shape;
  bool is_shape = Untupled(value).is_array();
  Untupled(value).ForEachItem([&](Json size) {
    is_shape &= size.is_null() || size.integer().has_value();
    shape.push_back(size.integer().value_or(-1));
  });
  return is_shape ? std::optional(shape) : std::nullopt;
}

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

// No layer reads the last one, so its shape is known only for the classes that models end in.
std::optional<Shape> ShapeAfter(Json layer, std::optional<Shape> shape) {
  const std::string kind = TextOf(layer["class_name"]);
  if (HasWord("Activation Softmax ReLU Dropout BatchNormalization LayerNormalization", kind))
    return shape;
  if (kind != "Dense" || !shape || shape->empty()) return std::nullopt;
  shape->back() = layer["config"]["units"].integer().value_or(-1);
  return shape;
}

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
    if (vertex.op == "InputLayer") {
      vertex.role = NodeRole::kInput;
      const Json shape = settings["batch_shape"].is_null() ? settings["batch_input_shape"]
                                                           : settings["batch_shape"];
      vertex.types = {TypeText(TextOf(settings["dtype"]), ShapeIn(shape))};
    }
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

  // The config records a layer's output only as the input of those that read it.
  static void RecordType(const LayerOutput& output, Vertex& source) {
    if (source.types.size() <= output.port) source.types.resize(output.port + 1);
    if (source.types[output.port].empty())
      source.types[output.port] = TypeText(output.dtype, output.shape);
  }

  Body ReadModel(const Nested& nested) {
    const Json config = nested.model["config"];
    Body body{TextOf(config["name"])};
    std::vector<Json> layers;
    std::map<std::string, size_t> numbers;
    keras::LayersOf(nested.model).ForEachItem([&](Json layer) {
      body.vertices.push_back(ReadLayer(layer, nested));
      numbers.emplace(body.vertices.back().name, layers.size());
      layers.push_back(layer);
    });
    std::vector<LayerOutput> outputs = OutputsNamedIn(config["output_layers"]);
    const bool is_chain = outputs.empty();
    if (is_chain) outputs.push_back({body.vertices.back().name});
    std::vector<std::optional<Shape>> input_shapes(layers.size());
    for (size_t i = 0; i < layers.size(); ++i) {
      std::vector<LayerOutput> inputs = OutputsNamedIn(layers[i]["inbound_nodes"]);
      if (is_chain && i > 0) inputs = {{body.vertices[i - 1].name}};
      if (inputs.size() == 1 && !inputs[0].shape)
        inputs[0].shape = ShapeIn(layers[i]["build_config"]["input_shape"]);
      for (const LayerOutput& input : inputs) {
        const auto source = numbers.find(input.layer);
        if (source == numbers.end()) continue;
        RecordType(input, body.vertices[source->second]);
        body.vertices[i].inputs.push_back({source->second, input.port});
      }
      if (inputs.size() == 1) input_shapes[i] = inputs[0].shape;
    }
    for (const LayerOutput& output : outputs) {
      const auto found = numbers.find(output.layer);
      if (found == numbers.end()) continue;
      Vertex& vertex = body.vertices[found->second];
      vertex.role = std::max(vertex.role, NodeRole::kOutput);
      if (!output.key.empty()) vertex.AddKey(output.key);
      RecordType({.shape = ShapeAfter(layers[found->second], input_shapes[found->second])}, vertex);
    }
    return body;
  }

  const keras::Model& model_;
  std::map<std::string, std::string> groups_;  // of the outermost layers, by name
  std::vector<Nested> queue_;                  // by body
};

}  // namespace

std::vector<Body> BodiesOf(const keras::Model& model) { return LayerReader(model).Read(); }

}  // namespace tfdig::report
