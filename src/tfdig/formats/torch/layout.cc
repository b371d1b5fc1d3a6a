#include "tfdig/formats/torch/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/layers.h"
#include "tfdig/formats/keras/object_layers.h"
#include "tfdig/formats/torch/module.h"

namespace tfdig::torch {
namespace {

using keras::LayerMap;
using keras::WeightPlace;
using Roles = std::map<std::string, Edit*, std::less<>>;
using ClassRules = std::vector<std::pair<Pattern, std::string>>;

std::string Dotted(std::string path) {
  std::ranges::replace(path, '/', '.');
  return path;
}

std::string OuterPath(const std::string& path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

std::string LastStep(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// TF-Slim, and the models that followed BERT, have other names for the same things.
WeightPlace Standardized(WeightPlace place, const Shape& shape) {
  static const std::map<std::string_view, std::string_view> others = {
      {"biases", "bias"},
      {"depthwise_weights", "depthwise_kernel"},
      {"pointwise_weights", "pointwise_kernel"}};
  if (const auto other = others.find(place.role); other != others.end()) place.role = other->second;
  if (place.role.ends_with("_embeddings") && shape.size() == 2)
    return {hdf5::ChildPath(place.layer, place.role), "embeddings"};
  return place;
}

std::string WhyNoWeight(const TensorInfo& tensor, const WeightPlace& place) {
  if (tensor.dtype->type_class == TypeClass::kString ||
      tensor.name.find(".ATTRIBUTES/table") != std::string::npos) {
    return "text or a table, which is no weight";
  }
  if (place.role.starts_with("seed_generator") ||
      place.layer.find("seed_generator") != std::string::npos ||
      tensor.name.find("_random_generator/") != std::string::npos) {
    return "the state of a random generator";
  }
  const TypeClass type = tensor.dtype->type_class;
  const bool is_integer = type == TypeClass::kSigned || type == TypeClass::kUnsigned;
  if ((is_integer && tensor.shape.empty()) || place.role == "global_step") return "a counter";
  return "";
}

class Porter {
 public:
  Porter(std::vector<Edit>& edits, const ClassRules& classes) : edits_(edits), classes_(classes) {}

  void Run(const OnNote& note) {
    for (Edit& edit : edits_) {
      if (edit.is_kept_tensor()) Place(edit);
    }
    for (const auto& [pattern, class_key] : classes_) {
      if (used_classes_.contains(&pattern)) continue;
      throw Usage(fmt::format("--layer-class '{}' matches no layer", pattern.text()),
                  "it goes by paths such as encoder.attention");
    }
    while (!layers_.empty()) {
      Module module = NextModule();
      At("", fmt::format("layer '{}'", module.name), [&] { ApplyRules(module); });
      NameLeftovers(module);
    }
    Advise(note);
    EraseAbsorbed(edits_);
    std::ranges::move(additions_.tensors, std::back_inserter(edits_));
  }

 private:
  std::string GivenClass(const std::string& layer) {
    std::string given;
    for (const auto& [pattern, class_key] : classes_) {
      if (!pattern.Matches(Dotted(layer)) && !pattern.Matches(layer)) continue;
      used_classes_.insert(&pattern);
      given = class_key;
    }
    return given;
  }

  void Place(Edit& edit) {
    const auto [map, is_new] = maps_.try_emplace(edit.store);
    if (is_new) {
      MapLayers(
          *edit.store, [this](const std::string& layer) { return GivenClass(layer); }, map->second);
      facts_.insert(map->second.layers.begin(), map->second.layers.end());
    }
    const WeightPlace place =
        Standardized(map->second.weights.at(edit.source->name), edit.source->shape);
    edit.result.slices.clear();
    edit.result.name = Dotted(hdf5::ChildPath(place.layer, place.role));
    if (std::string given = GivenClass(place.layer); !given.empty())
      facts_[place.layer].class_key = std::move(given);
    if (edit.is_settled) {
      if (HasWord("kernel depthwise_kernel embeddings gamma", place.role))
        edit.result.name = Dotted(hdf5::ChildPath(place.layer, "weight"));
      return;
    }
    edit.why_dropped = WhyNoWeight(*edit.source, place);
    if (edit.kept() && !layers_[place.layer].emplace(place.role, &edit).second)
      edit.why_unsure = "another tensor has the same role in its layer";
  }

  bool IsAttention(const std::string& path) const {
    const auto has_kernel = [&](const char* part) {
      const auto layer = layers_.find(hdf5::ChildPath(path, part));
      if (layer == layers_.end()) return false;
      const auto kernel = layer->second.find("kernel");
      return kernel != layer->second.end() && kernel->second->result.shape.size() == 3;
    };
    return std::ranges::all_of(kAttentionParts, has_kernel);
  }

  // Takes the first layer, with those that belong to the same module.
  Module NextModule() {
    std::string path = layers_.begin()->first;
    Module module{.class_key = facts_[path].class_key, .additions = &additions_};
    if (std::ranges::count(kAttentionParts, LastStep(path)) > 0 && IsAttention(OuterPath(path))) {
      path = OuterPath(path);
      module.is_attention = true;
      for (const char* part : kAttentionParts) {
        const auto layer = layers_.extract(hdf5::ChildPath(path, part));
        for (const auto& [role, edit] : layer.mapped())
          module.weights[hdf5::ChildPath(part, role)] = edit;
      }
    } else {
      module.weights = std::move(layers_.extract(layers_.begin()).mapped());
    }
    // In TF-Slim, "weights" is a kernel. Alone and as a matrix, it could be anything.
    if (const Edit* slim = module.Find("weights");
        slim != nullptr && (slim->result.shape.size() > 2 || module.weights.size() > 1 ||
                            !module.class_key.empty() || layers_.contains(path + "/BatchNorm"))) {
      auto weight = module.weights.extract("weights");
      weight.key() = module.class_key == "embedding" ? "embeddings" : "kernel";
      if (module.Find(weight.key()) != nullptr) weight.key() = "weights";
      module.weights.insert(std::move(weight));
    }
    const bool is_recurrent = module.Find("recurrent_kernel") != nullptr;
    if (is_recurrent && path.find('/') != path.npos &&
        keras::WithoutNumber(LastStep(path)).ends_with("cell")) {
      path = OuterPath(path);
    }
    module.settings = facts_[path].settings;
    if (is_recurrent && path.find('/') != path.npos) {
      const std::string half = LastStep(path);
      if (half.starts_with("backward_")) module.suffix = "_reverse";
      module.is_two_way = half.starts_with("forward_") || half.starts_with("backward_");
      if (module.is_two_way) path = OuterPath(path);
    }
    module.name = Dotted(path);
    return module;
  }

  // A vector has only one layout, but a position is no name.
  static void NameLeftovers(const Module& module) {
    const bool is_metric = std::ranges::all_of(module.weights, [](const auto& weight) {
      return keras::IsMetricSum(keras::WithoutNumber(weight.first));
    });
    for (const auto& [role, edit] : module.weights) {
      if (is_metric) {
        edit->why_dropped = "the state of a metric";
      } else if (ParseInt(role)) {
        edit->why_unsure =
            keras::HasKnownWeights(module.class_key)
                ? fmt::format("the file does not name the weights of the layer '{}'", module.name)
                : fmt::format("the layer '{}' is of no known class", module.name);
      } else if (edit->result.shape.size() > 1) {
        edit->why_unsure = !module.why_unsure.empty() ? module.why_unsure
                           : module.class_key.empty()
                               ? "its name is none of the standard ones"
                               : fmt::format("no rule covers it in the layer '{}', of the class {}",
                                             module.name, module.class_key);
      }
    }
  }

  void Advise(const OnNote& note) {
    for (const auto& [path, facts] : facts_) {
      if (facts.class_key != "flatten" || !additions_.has_convolutions) continue;
      additions_.advice["put the channels last before flattening, as Keras has them"].push_back(
          Dotted(path));
    }
    for (auto& [sentence, modules] : additions_.advice) {
      modules.erase(std::unique(modules.begin(), modules.end()), modules.end());
      note(fmt::format("weights cannot carry this: {}: {}", sentence, JoinSome(modules, 5)));
    }
  }

  static constexpr const char* kAttentionParts[] = {"query", "key", "value", "attention_output"};

  std::vector<Edit>& edits_;
  const ClassRules& classes_;
  std::set<const Pattern*> used_classes_;
  std::map<const TensorStore*, LayerMap> maps_;
  std::map<std::string, keras::LayerFacts> facts_;
  std::map<std::string, Roles> layers_;
  Additions additions_;
};

}  // namespace

Edit* Module::Find(std::string_view role) const {
  const auto found = weights.find(role);
  return found == weights.end() ? nullptr : found->second;
}

Edit* Module::Take(std::string_view role, std::string_view leaf) {
  const auto found = weights.find(role);
  if (found == weights.end()) return nullptr;
  Edit* edit = found->second;
  weights.erase(found);
  edit->result.name = NameOf(leaf);
  return edit;
}

void Module::Add(const Edit& like, std::string_view leaf, LazyTensorPtr values,
                 std::string step) const {
  Edit& edit = additions->tensors.emplace_back(
      Edit{{NameOf(leaf), &values->dtype()}, like.store, like.source});
  edit.Become(std::move(values), std::move(step));
  edit.is_new = true;
}

void Module::Advise(const std::string& sentence) const {
  additions->advice[sentence].push_back(name);
}

std::string Module::NameOf(std::string_view leaf) const {
  return fmt::format("{}{}{}", name, name.empty() ? "" : ".", leaf);
}

EditStep LayoutStep(const std::vector<std::pair<std::string, std::string>>& classes) {
  ClassRules rules;
  for (const auto& [expression, name] : classes) {
    std::string key = keras::ClassKey(name);
    if (!keras::HasKnownWeights(key)) {
      throw Usage(fmt::format("there is no rule for the class '{}'", name),
                  "name a class of Keras that has weights of its own, such as Dense, Embedding, "
                  "Conv2D, DepthwiseConv2D, LayerNormalization or LSTMCell");
    }
    rules.emplace_back(Pattern(expression, "--layer-class"), std::move(key));
  }
  return [rules = std::move(rules)](std::vector<Edit>& edits, const OnNote& note) {
    Porter(edits, rules).Run(note);
  };
}

}  // namespace tfdig::torch
