#include "tfdig/formats/keras/from_checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/formats/keras/object_layers.h"

namespace tfdig::keras {
namespace {

ObjectLayers LayersOfCheckpoint(const TensorStore& store) {
  ObjectLayers found = At(store.path(), "", [&] {
    const auto& saved = *FindSource<checkpoint::Checkpoint>(store);
    std::deque<JsonDocument> documents;
    return FindObjectLayers(*saved.object_graph(), DescribeObjects(saved, documents));
  });
  if (found.layers.empty())
    throw Unsupported({.file = store.path(), .cause = "its object graph shows no Keras layer"});
  return found;
}

// An attribute holds 64 KiB, so Keras cuts a long list into several.
void SetNames(hdf5::Object& group, const std::string& list, const std::vector<std::string>& names) {
  constexpr ptrdiff_t kMostNames = 4000;
  for (ptrdiff_t first = 0; first < std::ssize(names); first += kMostNames) {
    const std::string name =
        std::ssize(names) <= kMostNames ? list : list + std::to_string(first / kMostNames);
    const ptrdiff_t end = std::min(first + kMostNames, std::ssize(names));
    group.attributes[name] =
        hdf5::TextListAttribute(name, {names.begin() + first, names.begin() + end});
  }
}

// As one step of a path in HDF5.
std::string PlainName(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '/' || c == '.' || c == '\0'; }, '_');
  return name.empty() ? "_" : name;
}

// Keras names a weight by its scopes, but a file must not have a name twice. Attributes are unique.
std::string PathOfAttributes(const ObjectWeight& weight) {
  std::string path;
  for (size_t i = weight.path.size() > 1 ? 1 : 0; i < weight.path.size(); ++i)
    path = hdf5::ChildPath(path, PlainName(weight.path[i].attribute));
  return path;
}

void AddGroup(const TensorStore& store, const std::string& group, std::vector<ObjectWeight> weights,
              OlderLayout& layout) {
  std::stable_partition(weights.begin(), weights.end(), std::mem_fn(&ObjectWeight::is_trainable));
  std::vector<std::string> names;
  for (const ObjectWeight& weight : weights) {
    const TensorInfo* tensor = store.Find(weight.key);
    if (tensor == nullptr) {
      throw Unsupported({store.path(), TensorPlace(weight.key),
                         "Keras loads such a file by position, and so needs every weight",
                         "neither rename nor leave out weights, or write safetensors"});
    }
    if (tensor->dtype->name == "bfloat16") {
      throw Unsupported({store.path(), TensorPlace(weight.key),
                         "Keras loads no bfloat16 from such a file", "add --cast float32"});
    }
    std::string name = PathOfAttributes(weight) + ":0";
    while (layout.objects.contains(hdf5::ChildPath(group, name))) name += '_';
    const std::string path = hdf5::ChildPath(group, names.emplace_back(std::move(name)));
    for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1))
      layout.objects[path.substr(0, slash)];
    layout.objects[path].dataset = {tensor->dtype, tensor->shape};
    layout.datasets.push_back({{path, tensor->dtype, tensor->shape}, &store, tensor});
  }
  SetNames(layout.objects[group], "weight_names", names);
}

// The scope that the variables of a plain layer share, which is the layer's name.
std::string LayerName(const TensorStore& store, const std::vector<ObjectWeight>& weights) {
  std::set<std::string> scopes;
  for (const ObjectWeight& weight : weights) {
    const TensorInfo* tensor = store.Find(weight.key);
    const std::string_view name = tensor != nullptr ? store.VariableName(*tensor) : "";
    scopes.emplace(name.substr(0, name.find('/') == name.npos ? 0 : name.find('/')));
  }
  const bool is_plain = scopes.size() == 1 && !scopes.begin()->empty();
  return PlainName(is_plain ? *scopes.begin() : weights.front().path.front().attribute);
}

// Whether freezing a part of it would change the order in which Keras lists its weights.
bool OrderDependsOnFreezing(const std::vector<ObjectWeight>& weights) {
  const auto is_nested = [](const ObjectWeight& weight) {
    return weight.path.size() > 2 && weight.path[1].attribute.starts_with("layer_with_weights");
  };
  return std::ranges::any_of(weights, is_nested) ||
         !std::ranges::is_partitioned(weights, &ObjectWeight::is_trainable);
}

}  // namespace

bool IsFromObjects(const TensorStore& store) {
  const auto* source = FindSource<checkpoint::Checkpoint>(store);
  return source != nullptr && FindSource<Model>(store) == nullptr &&
         source->object_graph() != nullptr;
}

EditStep LayoutStep(std::span<const TensorStore* const> sources) {
  if (sources.size() != 1 || !IsFromObjects(*sources[0])) return nullptr;
  return [&store = *sources[0]](std::vector<Edit>& edits, const OnNote& note) {
    const ObjectLayers found = LayersOfCheckpoint(store);
    std::set<std::string_view> keys;
    for (const ObjectWeight& weight : found.own_weights) keys.insert(weight.key);
    for (const std::vector<ObjectWeight>& layer : found.layers) {
      for (const ObjectWeight& weight : layer) keys.insert(weight.key);
    }
    for (Edit& edit : edits) {
      if (edit.kept() && !keys.contains(edit.source->name))
        edit.why_dropped = "it is no weight of a layer";
    }
    if (std::ranges::none_of(found.layers, OrderDependsOnFreezing)) return;
    note(fmt::format(
        "Keras lists the trainable weights of a nested model first, so load this file {}",
        found.knows_trainable ? "with the same layers frozen as when the model was saved"
                              : "before you freeze any layer"));
  };
}

OlderLayout LayOutByPosition(const TensorStore& store) {
  constexpr const char* kOwnGroup = "top_level_model_weights";
  ObjectLayers found = LayersOfCheckpoint(store);
  OlderLayout layout;
  std::vector<std::string> names;
  for (std::vector<ObjectWeight>& weights : found.layers) {
    const std::string wanted = LayerName(store, weights);
    std::string name = wanted;
    for (size_t n = names.size(); layout.objects.contains(name) || name == kOwnGroup; ++n)
      name = fmt::format("{}_{}", wanted, n);
    AddGroup(store, names.emplace_back(std::move(name)), std::move(weights), layout);
  }
  if (!found.own_weights.empty()) AddGroup(store, kOwnGroup, std::move(found.own_weights), layout);
  hdf5::Object& root = layout.objects[""];
  SetNames(root, "layer_names", names);
  // Without a version, Keras 2 takes the weights for those of Keras 1, and rearranges them.
  root.attributes["keras_version"] = hdf5::TextAttribute("keras_version", "2");
  root.attributes["backend"] = hdf5::TextAttribute("backend", "tensorflow");
  return layout;
}

}  // namespace tfdig::keras
