#include "tfdig/formats/keras/risks.h"

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/layers.h"
#include "tfdig/proto/wire.h"

namespace tfdig::keras {
namespace {

// Of a key that repeats, Python keeps the last.
Json LastMember(Json object, std::string_view wanted) {
  Json last;
  object.ForEachMember([&](std::string_view key, Json value) {
    if (key == wanted) last = value;
  });
  return last;
}

bool Mentions(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// The rest of Keras can download files, or switch the safe mode off.
bool IsPartOfModels(std::string_view module, std::string_view class_name) {
  std::vector<std::string_view> steps = Split(module, '.');
  if (steps.size() > 1 && steps[0] == "tensorflow")
    steps.erase(steps.begin(), steps.begin() + (steps[1] == "python" ? 2 : 1));
  if (steps.empty() || !HasWord("keras tf_keras", steps[0])) return false;
  if (steps.size() > 1 && steps[1] == "src") steps.erase(steps.begin() + 1);
  if (steps.size() == 1) {
    return class_name.ends_with("DTypePolicy") ||
           HasWord(
               "Sequential Model Functional Layer InputSpec Initializer Regularizer Loss "
               "Metric Optimizer Operation Function KerasTensor",
               class_name);
  }
  return class_name == "FeatureSpace" ||
         HasWord(
             "activations applications constraints dtype_policies engine initializers layers "
             "losses metrics mixed_precision models ops optimizers quantizers regularizers",
             steps[1]) ||
         (steps.size() > 2 && steps[1] == "legacy" && HasWord("layers losses", steps[2]));
}

// Keras 2 registers its own optimizers as a user would.
bool IsStockOptimizer(std::string_view name) {
  const std::vector<std::string_view> parts = Split(name, '>');
  return parts.size() == 2 && HasWord("Custom experimentalOptimizer", parts[0]) &&
         HasWord("Adadelta Adafactor Adagrad Adam Adamax AdamW Ftrl Lion Nadam RMSprop SGD",
                 parts[1]);
}

// Keras 2 saves these of its own as it does a user's function.
bool IsStockFunction(std::string_view name) {
  return HasWord(
      "accuracy binary_accuracy binary_crossentropy binary_focal_crossentropy categorical_accuracy "
      "categorical_crossentropy categorical_focal_crossentropy categorical_hinge cosine_similarity "
      "hinge huber kl_divergence log_cosh mean_absolute_error mean_absolute_percentage_error "
      "mean_squared_error mean_squared_logarithmic_error poisson sparse_categorical_accuracy "
      "sparse_categorical_crossentropy sparse_top_k_categorical_accuracy squared_hinge "
      "top_k_categorical_accuracy",
      name);
}

void AddModuleRisk(Json object, const std::string& class_name, Risks& risks) {
  const std::string module = TextOf(LastMember(object, "module"));
  const std::string name =
      class_name == "function" ? TextOf(LastMember(object, "config")) : class_name;
  const bool is_registered = LastMember(object, "registered_name").text() ||
                             (Mentions(name, ">") && !IsStockOptimizer(name));
  if (module.empty() ? is_registered : module == "builtins" && class_name == "function") {
    if (class_name == "function" && IsStockFunction(name)) return;
    risks.custom.insert(fmt::format("'{}', which the loading program must supply", name));
  } else if (!module.empty() && !IsPartOfModels(module, class_name)) {
    risks.python.insert(
        fmt::format("'{}' of the module '{}', which is none of Keras's for models", name, module));
  }
}

// In Keras 2, such a layer calls any function of TensorFlow by its name.
void AddFunctionRisk(const std::string& function, const std::string& layer, Risks& risks) {
  const std::string what = fmt::format("{}, which calls tf.{}", layer, function);
  const std::string lower = Lower(function);
  const auto mentions_any = [&](std::string_view parts) {
    for (const std::string_view part : Split(parts, ' ')) {
      if (Mentions(lower, part)) return true;
    }
    return false;
  };
  if (mentions_any("py_func pyfunc numpy_function")) risks.python.insert(what);
  if (mentions_any("file save restore print summary dataset")) risks.files.insert(what);
  if (mentions_any("rpc service")) risks.network.insert(what);
  if (mentions_any("raw_ops load keras")) risks.custom.insert(what);
}

void AddObjectRisks(Json object, bool is_in_lambda, Risks& risks) {
  object.ForEachItem([&](Json item) { AddObjectRisks(item, is_in_lambda, risks); });
  if (!object.is_object()) return;
  const std::string class_name = TextOf(LastMember(object, "class_name"));
  const Json settings = LastMember(object, "config");
  const std::string layer =
      fmt::format("{} layer '{}'", class_name, TextOf(LastMember(settings, "name")));
  const bool is_lambda = class_name == "Lambda" || class_name.ends_with(">Lambda");
  const bool has_bytecode =
      class_name == "__lambda__" || LastMember(object, "function_type").text() == "lambda";
  if (is_lambda) risks.python.insert(layer);
  if (has_bytecode && !is_in_lambda) risks.python.insert("the bytecode of a Python lambda");
  if (class_name == "TorchModuleWrapper") risks.python.insert(layer + ", which holds a pickle");
  if (class_name == "TFSMLayer") {
    const std::string what = fmt::format("{}, which loads the SavedModel '{}'", layer,
                                         TextOf(LastMember(settings, "filepath")));
    risks.files.insert(what);
    risks.custom.insert(what);
  }
  if (class_name == "TensorFlowOpLayer") {
    risks.custom.insert(fmt::format("{}, which runs the op {}", layer,
                                    TextOf(LastMember(LastMember(settings, "node_def"), "op"))));
  }
  if (HasWord("TFOpLambda SlicingOpLambda", class_name))
    AddFunctionRisk(TextOf(LastMember(settings, "function")), layer, risks);
  if (const auto file = LastMember(settings, "vocabulary").text()) {
    const std::string what = fmt::format("{}, which reads the vocabulary '{}'", layer, *file);
    risks.files.insert(what);
    if (Mentions(*file, "://")) risks.network.insert(what);
  }
  if (!class_name.empty()) AddModuleRisk(object, class_name, risks);
  object.ForEachMember([&](std::string_view /*key*/, Json value) {
    AddObjectRisks(value, is_lambda || is_in_lambda, risks);
  });
}

}  // namespace

void AddConfigRisks(Json config, Risks& risks) { AddObjectRisks(config, false, risks); }

void AddSavedMetadataRisks(std::string_view message, Risks& risks) {
  constexpr uint32_t kNodesField = 1;
  constexpr uint32_t kMetadataField = 5;
  JsonDocument document;
  for (Fields all(message); all.Next(BytesField(kNodesField));) {
    for (Fields node(all.Text()); node.Next(BytesField(kMetadataField));)
      AddConfigRisks(document.Parse(node.Text()), risks);
  }
}

}  // namespace tfdig::keras
