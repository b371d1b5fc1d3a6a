#include "tfdig/formats/keras/layer_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/formats/keras/object_layers.h"

namespace tfdig::keras {
namespace {

using hdf5::ChildPath;

LayerFacts FactsOf(Json described) {
  const std::string key = ClassKey(TextOf(described["class_name"]));
  return {IsUsersClass(described) ? "custom " + key : key, described["config"]};
}

WeightPlace PlaceOfName(std::string_view name) {
  const size_t slash = name.rfind('/');
  if (slash == name.npos) return {"", std::string(name)};
  return {std::string(name.substr(0, slash)), std::string(name.substr(slash + 1))};
}

std::string WithoutUnderscore(std::string_view name) {
  return std::string(name.substr(name.starts_with('_') ? 1 : 0));
}

// The parts of an attention layer go by their own names, whatever attributes hold them.
std::string StepOfAttribute(std::string_view attribute) {
  std::string step = WithoutUnderscore(attribute);
  if (step == "output_dense") return "attention_output";
  return HasWord("query_dense key_dense value_dense", step) ? WithoutSuffix(step, "_dense") : step;
}

// Walks the groups of a file that stores weights by position.
class GroupMapper {
 public:
  GroupMapper(const Model& model, const GivenClass& given, LayerMap& map)
      : objects_(model.objects()), given_(given), map_(map) {}

  void Visit(const std::string& group, const std::string& path, LayerFacts facts, int depth = 0) {
    if (depth > MaxNesting()) throw Unsupported(NestedTooDeeply("layers"));
    if (std::string given = given_(path); !given.empty()) facts.class_key = std::move(given);
    AddWeights(group, path, facts);
    map_.layers[path] = facts;
    for (const std::string& attribute : ChildrenOf(objects_, group)) {
      const std::string inner = ChildPath(group, attribute);
      if (attribute == "vars") continue;
      if (HasWord("layers _layer_checkpoint_dependencies", attribute)) {
        VisitMembers(inner, path, facts.settings, depth);
      } else if (attribute == "_functional") {
        Visit(inner, path, facts, depth + 1);
      } else if (IsList(inner)) {
        VisitList(inner, ChildPath(path, StepOfAttribute(attribute)), depth);
      } else {
        const bool is_wrapped = attribute == "layer" && facts.class_key == "time_distributed";
        Visit(inner, is_wrapped ? path : ChildPath(path, StepOfAttribute(attribute)),
              FactsOfAttribute(group, attribute, facts), depth + 1);
      }
    }
  }

 private:
  std::string StoredName(const std::string& group) const {
    const auto vars = objects_.find(ChildPath(group, "vars"));
    return vars == objects_.end() ? "" : std::string(vars->second.Text("name").value_or(""));
  }

  bool IsList(const std::string& group) const {
    return !objects_.contains(ChildPath(group, "vars"));
  }

  LayerFacts FactsOfAttribute(const std::string& owner, const std::string& attribute,
                              const LayerFacts& outer) const {
    Json described = outer.settings[attribute];
    if (attribute.ends_with("ward_layer") && !described.is_object())
      described = outer.settings["layer"];
    if (described["class_name"].text()) return FactsOf(described);
    if (attribute == "cell") return {"simple_rnn_cell"};  // every stock cell has its roles
    const auto has = [&](const char* part) {
      return objects_.contains(ChildPath(owner, part)) ||
             objects_.contains(ChildPath(owner, std::string("_") + part));
    };
    if (attribute.ends_with("_dense") && has("query_dense") && has("key_dense"))
      return {"einsum_dense"};
    // A layer that nobody named is named after its class.
    std::string key = WithoutNumber(StoredName(ChildPath(owner, attribute)));
    return {HasKnownWeights(key) ? std::move(key) : ""};
  }

  // A member's group is named by its class, and counts those of that class before it.
  void VisitMembers(const std::string& list, const std::string& path, Json settings, int depth) {
    std::map<std::string, Json> described;
    std::map<std::string, int> uses;
    settings["layers"].ForEachItem([&](Json layer) {
      if (TextOf(layer["module"]).find(".ops") != std::string::npos) return;
      const std::string key = ClassKey(TextOf(layer["class_name"]));
      const int earlier = uses[key]++;
      described[earlier == 0 ? key : fmt::format("{}_{}", key, earlier)] = layer;
    });
    for (const std::string& key : ChildrenOf(objects_, list)) {
      const std::string group = ChildPath(list, key);
      const Json layer = described[key];
      const std::string listed = TextOf(layer["config"]["name"]);
      std::string name = StoredName(group);
      if (name.empty()) name = listed.empty() ? key : listed;
      Visit(group, ChildPath(path, name),
            name == listed ? FactsOf(layer) : LayerFacts{WithoutNumber(key)}, depth + 1);
    }
  }

  // The file keeps the order of a list only among layers of one class.
  void VisitList(const std::string& list, const std::string& path, int depth) {
    const std::vector<std::string> keys = ChildrenOf(objects_, list);
    const bool is_uniform = std::ranges::all_of(keys, [&](const std::string& key) {
      return WithoutNumber(key) == WithoutNumber(keys.front());
    });
    for (const std::string& key : keys) {
      const std::string group = ChildPath(list, key);
      const std::string class_key = WithoutNumber(key);
      std::string step = StoredName(group);
      if (is_uniform) step = key == class_key ? "0" : key.substr(class_key.size() + 1);
      Visit(group, ChildPath(path, step.empty() ? key : step), {class_key}, depth + 1);
    }
  }

  void AddWeights(const std::string& group, const std::string& path, const LayerFacts& facts) {
    const std::string vars = ChildPath(group, "vars");
    const std::vector<std::string> keys = ChildrenOf(objects_, vars);
    const auto roles = WeightNames(facts.class_key, facts.settings, keys.size(), false);
    for (const std::string& key : keys) {
      const int64_t position = ParseInt(key).value_or(-1);
      const bool is_known =
          position >= 0 && position < std::ssize(roles) && !roles[position].empty();
      map_.weights[ChildPath(vars, key)] = {path, is_known ? std::string(roles[position]) : key};
    }
  }

  const hdf5::Objects& objects_;
  const GivenClass& given_;
  LayerMap& map_;
};

// The member of a model that has this name, or null.
Json MemberNamed(Json model, std::string_view name) {
  Json found;
  LayersOf(model).ForEachItem([&](Json layer) {
    if (layer["config"]["name"].text() == name) found = layer;
  });
  return found;
}

// Finds a layer at any depth, since Keras 2 leaves the names of models out of those of variables.
// `path` gains the models on the way.
Json FindNested(Json model, std::string_view name, std::string& path) {
  Json found = MemberNamed(model, name);
  LayersOf(model).ForEachItem([&](Json layer) {
    if (found.is_object()) return;
    std::string inner = ChildPath(path, TextOf(layer["config"]["name"]));
    found = FindNested(layer, name, inner);
    if (found.is_object()) path = std::move(inner);
  });
  return found;
}

// Follows the scopes of a variable's name through the config of a top layer.
std::string MapScopes(std::string path, Json described, std::span<const std::string_view> scopes,
                      LayerMap& map) {
  for (const std::string_view scope : scopes) {
    if (described.is_object()) map.layers[path] = FactsOf(described);
    const Json wrapped = described["config"]["layer"];
    if (TextOf(described["class_name"]) == "TimeDistributed") {
      described = wrapped;
      if (wrapped["config"]["name"].text() == scope) continue;
    }
    described = TextOf(described["class_name"]) == "Bidirectional"
                    ? wrapped
                    : FindNested(described, scope, path);
    path = ChildPath(path, scope);
  }
  if (TextOf(described["class_name"]) == "TimeDistributed")
    described = described["config"]["layer"];
  if (described.is_object()) map.layers[path] = FactsOf(described);
  return path;
}

void MapOlderFile(const Model& model, LayerMap& map) {
  std::map<std::string, Json> members;
  LayersOf(model.config()).ForEachItem([&](Json layer) {
    members[TextOf(layer["config"]["name"])] = layer;
  });
  for (const Layer& layer : model.layers()) {
    const Json described = members[layer.name];
    if (described.is_object()) map.layers[layer.name] = FactsOf(described);
    for (const std::string& listed : ListedNames(model.objects().at(layer.group), "weight_names")) {
      const std::string name = WithoutSuffix(listed, ":0");
      std::vector<std::string_view> scopes = Split(name, '/');
      const std::string role(scopes.back());
      scopes.pop_back();
      // Older versions number the scope of a layer whose name was used before.
      const auto own = std::ranges::find_if(scopes, [&](std::string_view scope) {
        return scope == layer.name || WithoutNumber(std::string(scope)) == layer.name;
      });
      if (own != scopes.end()) scopes.erase(scopes.begin(), own + 1);
      map.weights[ChildPath(layer.group, listed)] = {MapScopes(layer.name, described, scopes, map),
                                                     role};
    }
  }
}

void MapSavedModel(const checkpoint::Checkpoint& saved, LayerMap& map) {
  Descriptions described = DescribeObjects(saved, map.documents);
  if (described.empty()) return;
  for (const auto& [number, object] : described) {
    if (TextOf(object["class_name"]) == "Flatten")
      map.layers[TextOf(object["name"])] = FactsOf(object);
  }
  const ObjectLayers found = FindObjectLayers(*saved.object_graph(), described);
  for (const std::vector<ObjectWeight>& layer : found.layers) {
    for (const ObjectWeight& weight : layer) {
      std::string path;
      bool is_wrapped = false;
      for (size_t i = 0; i + 1 < weight.path.size(); ++i) {
        const ObjectStep& step = weight.path[i];
        const Json object = described[step.node];
        const bool is_member =
            step.attribute.starts_with("layer_with_weights-") && object.is_object();
        if (!is_wrapped)
          path =
              ChildPath(path, is_member ? TextOf(object["name"]) : StepOfAttribute(step.attribute));
        if (object.is_object()) map.layers[path] = FactsOf(object);
        is_wrapped = TextOf(object["class_name"]) == "TimeDistributed";
      }
      map.weights[weight.key] = {path, WithoutUnderscore(weight.path.back().attribute)};
    }
  }
}

// A name that is empty or repeated cannot say which tensor it is, so those go by their keys.
void MapNames(const TensorStore& store, LayerMap& map) {
  std::map<std::string_view, int> uses;
  for (const TensorInfo& tensor : store.List()) ++uses[store.VariableName(tensor)];
  for (const TensorInfo& tensor : store.List()) {
    if (map.weights.contains(tensor.name)) continue;
    const std::string_view own = store.VariableName(tensor);
    const bool is_usable = !own.empty() && uses[own] == 1;
    WeightPlace place =
        PlaceOfName(WithoutSuffix(is_usable ? own : WithoutAttribute(tensor.name), ":0"));
    place.role = WithoutUnderscore(place.role);
    if (!own.empty() && ParseInt(place.role))
      place = {ChildPath(place.layer, place.role), PlaceOfName(own).role};
    map.weights[tensor.name] = std::move(place);
  }
}

}  // namespace

void MapLayers(const TensorStore& store, const GivenClass& given, LayerMap& map) {
  const auto* saved = FindSource<checkpoint::Checkpoint>(store);
  if (const auto* model = FindSource<Model>(store)) {
    if (model->layout() == Layout::kByName) MapOlderFile(*model, map);
    if (model->layout() == Layout::kByPosition)
      GroupMapper(*model, given, map).Visit("", "", {"", model->config()["config"]});
  } else if (saved != nullptr && saved->object_graph() != nullptr) {
    MapSavedModel(*saved, map);
  }
  MapNames(store, map);
}

}  // namespace tfdig::keras
