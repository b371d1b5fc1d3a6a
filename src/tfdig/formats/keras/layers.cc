#include "tfdig/formats/keras/layers.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"

namespace tfdig::keras {
namespace {

using hdf5::ChildPath;

// A layer, as far as it is known.
struct Placed {
  std::string group;
  std::string class_key;
  Json described;
  std::string name;
};

class PositionNamer {
 public:
  PositionNamer(const hdf5::Objects& objects, bool is_from_keras2)
      : objects_(objects), is_from_keras2_(is_from_keras2) {}

  Naming Name(Json config) {
    const Placed root = Place("", "", config, TextOf(config["config"]["name"]));
    for (const Placed& layer : MembersOf(root)) {
      const std::string class_name = TextOf(layer.described["class_name"]);
      naming_.layers.push_back(
          {layer.name, class_name.empty() ? layer.class_key : class_name, layer.group});
    }
    VisitModel(root);
    return std::move(naming_);
  }

 private:
  // Since Keras 3.6, the file has each layer's name.
  std::string StoredName(const std::string& group) const {
    const auto vars = objects_.find(ChildPath(group, "vars"));
    return vars == objects_.end() ? "" : std::string(vars->second.Text("name").value_or(""));
  }

  Placed Place(std::string group, std::string class_key, Json described, std::string name) const {
    if (described.is_object())
      class_key = IsUsersClass(described) ? "" : ClassKey(TextOf(described["class_name"]));
    if (std::string stored = StoredName(group); !stored.empty()) name = std::move(stored);
    return {std::move(group), std::move(class_key), described, std::move(name)};
  }

  std::vector<Placed> MembersOf(const Placed& model) const {
    std::string list = ChildPath(model.group, "_layer_checkpoint_dependencies");
    if (!objects_.contains(list)) list = ChildPath(model.group, "layers");
    std::vector<Placed> members;
    std::map<std::string, int> uses;
    std::set<std::string> seen;
    LayersOf(model.described).ForEachItem([&](Json layer) {
      // An operation such as `x + y` is listed as a layer is, but has no group.
      if (TextOf(layer["module"]).find(".ops") != std::string::npos) return;
      std::string key = ClassKey(TextOf(layer["class_name"]));
      if (const int earlier = uses[key]++; earlier > 0) key += fmt::format("_{}", earlier);
      const std::string name = TextOf(layer["config"]["name"]);
      const Placed member = Place(ChildPath(list, key), "", layer, name);
      if (member.name == name && seen.insert(key).second) members.push_back(member);
    });
    for (const std::string& key : ChildrenOf(objects_, list)) {
      if (!seen.contains(key))
        members.push_back(Place(ChildPath(list, key), WithoutNumber(key), {}, ""));
    }
    return members;
  }

  // In Keras 3, a model builds its layers in its own scope, unless it is made of built ones.
  void VisitModel(const Placed& model) {
    const bool is_functional = model.class_key == "functional" ||
                               (model.class_key.empty() &&
                                objects_.contains(ChildPath(model.group, "layers/input_layer")));
    const bool has_scope = !is_functional && !is_from_keras2_;
    if (has_scope && model.name.empty()) return;
    for (const Placed& layer : MembersOf(model)) Visit(layer, has_scope ? model.name : "");
  }

  void Visit(const Placed& layer, const std::string& outer) {
    if (!objects_.contains(layer.group)) return;
    if (HasWord("sequential functional", layer.class_key)) return VisitModel(layer);
    if (!layer.name.empty()) VisitIn(layer, ChildPath(outer, layer.name));
  }

  void VisitIn(const Placed& layer, const std::string& scope) {
    NameWeights(layer, scope);
    const std::string& key = layer.class_key;
    const Json settings = layer.described["config"];
    const auto inner = [&](std::string_view attribute, std::string class_key, Json described,
                           std::string name) {
      return Place(ChildPath(layer.group, attribute), std::move(class_key), described,
                   std::move(name));
    };
    const auto given = [&](const char* attribute) {
      return inner(attribute, "", settings[attribute],
                   TextOf(settings[attribute]["config"]["name"]));
    };
    if (HasWord("lstm gru simple_rnn", key)) {
      Visit(inner("cell", key + "_cell", {}, key + "_cell"), scope);
    } else if (HasWord("conv_lstm1d conv_lstm2d conv_lstm3d", key)) {
      Visit(inner("cell", "conv_lstm_cell", {}, ""), scope);
    } else if (key == "rnn") {
      Visit(given("cell"), scope);
    } else if (key == "time_distributed") {
      if (is_from_keras2_) return NameWeights(given("layer"), scope);
      Visit(given("layer"), scope);
    } else if (key == "bidirectional") {
      for (const char* way : {"forward_", "backward_"}) Visit(Direction(layer, way), scope);
    } else if (HasWord("multi_head_attention grouped_query_attention", key)) {
      for (const std::string_view part : {"query", "key", "value", "output"}) {
        const std::string name(part == "output" ? "attention_output" : part);
        for (const char* start : {"", "_"})
          Visit(inner(fmt::format("{}{}_dense", start, part), "einsum_dense", {}, name), scope);
      }
    }
  }

  Placed Direction(const Placed& both, const std::string& way) const {
    const Json settings = both.described["config"];
    const Json described =
        settings[way + "layer"].is_object() ? settings[way + "layer"] : settings["layer"];
    std::string name = TextOf(described["config"]["name"]);
    if (!name.empty() && !name.starts_with(way)) name.insert(0, way);
    const std::string group = ChildPath(both.group, way + "layer");
    // Keras's recurrent layers give their cells fixed names, which tell the class.
    const std::string cell = StoredName(ChildPath(group, "cell"));
    return Place(group, cell.ends_with("_cell") ? WithoutSuffix(cell, "_cell") : "", described,
                 name);
  }

  void NameWeights(const Placed& layer, const std::string& scope) {
    const std::string vars = ChildPath(layer.group, "vars");
    const size_t count = ChildrenOf(objects_, vars).size();
    std::vector<std::string> paths;
    for (size_t i = 0; i < count; ++i) {
      const auto found = objects_.find(paths.emplace_back(ChildPath(vars, std::to_string(i))));
      if (found == objects_.end() || !found->second.dataset) return;
      // A quantized layer stores other weights, in an order that depends on the mode.
      if (i == 0 && found->second.dataset->dtype->type_class != TypeClass::kFloat) return;
    }
    const auto names =
        WeightNames(layer.class_key, layer.described["config"], count, is_from_keras2_);
    for (size_t i = 0; i < count; ++i) {
      if (!names[i].empty()) naming_.variables[paths[i]] = ChildPath(scope, names[i]);
    }
  }

  const hdf5::Objects& objects_;
  bool is_from_keras2_;
  Naming naming_;
};

}  // namespace

std::string ClassKey(std::string name) {
  name.erase(0, name.rfind('>') + 1);
  const auto is_lower = [&](size_t at) { return name[at] >= 'a' && name[at] <= 'z'; };
  std::string key;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_upper = name[i] >= 'A' && name[i] <= 'Z';
    if (is_upper && i > 0 && (is_lower(i - 1) || is_lower(i + 1))) key += '_';
    key += name[i];
  }
  return Lower(key);
}

bool IsUsersClass(Json layer) {
  const std::string module = TextOf(layer["module"]);
  if (module.empty()) return layer["registered_name"].text().has_value();
  return !HasWord("keras tf_keras", Split(module, '.')[0]);
}

std::string WithoutNumber(const std::string& key) {
  const size_t last = key.find_last_not_of("0123456789");
  return last != key.npos && last + 1 < key.size() && key[last] == '_' ? key.substr(0, last) : key;
}

Json LayersOf(Json model) {
  // The config of an early Sequential is the list itself.
  return model["config"].is_array() ? model["config"] : model["config"]["layers"];
}

Naming NameByPosition(const hdf5::Objects& objects, Json config, bool is_from_keras2) {
  return PositionNamer(objects, is_from_keras2).Name(config);
}

std::vector<std::string> ListedNames(const hdf5::Object& group, const std::string& list) {
  const hdf5::Attributes& all = group.attributes;
  if (all.contains(list)) return all.at(list).texts;
  std::vector<std::string> names;
  for (int i = 0; all.contains(list + std::to_string(i)); ++i)
    std::ranges::copy(all.at(list + std::to_string(i)).texts, std::back_inserter(names));
  return names;
}

Naming NameByAttributes(const hdf5::Objects& objects, Json config, const OnDamage& on_damage) {
  Naming naming;
  const auto is_present = [&](const std::string& path) {
    if (objects.contains(path)) return true;
    on_damage({.place = fmt::format("'/{}'", path), .cause = "it is listed, but is not there"});
    return false;
  };
  std::map<std::string, std::string> classes;
  LayersOf(config).ForEachItem(
      [&](Json layer) { classes[TextOf(layer["config"]["name"])] = TextOf(layer["class_name"]); });
  const std::string top = objects.contains("model_weights") ? "model_weights" : "";
  for (const std::string& name : ListedNames(objects.at(top), "layer_names")) {
    if (is_present(ChildPath(top, name)))
      naming.layers.push_back({name, classes[name], ChildPath(top, name)});
  }
  for (const auto& [group, object] : objects) {
    for (const std::string& name : ListedNames(object, "weight_names")) {
      if (is_present(ChildPath(group, name)))
        naming.variables[ChildPath(group, name)] = WithoutSuffix(name, ":0");
    }
  }
  return naming;
}

}  // namespace tfdig::keras
