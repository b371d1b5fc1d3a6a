#include "tfdig/verbs/keras/artifact.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/verbs/risks.h"
#include "tfdig/verbs/tensors/common.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/summary.h"

namespace tfdig::keras {
namespace {

Value TextOrNull(const std::string& text) { return text.empty() ? Value() : Value(text); }

// For programs, and for people.
std::pair<const char*, const char*> FormNames(const Model& model) {
  const Form form = model.package().form;
  if (form == Form::kArchive) return {"archive", "Keras model"};
  if (form == Form::kFolder) return {"folder", "Keras model, as a folder"};
  if (form == Form::kShards) return {"shards", "Keras weights, in shards"};
  if (model.layout() == Layout::kByPosition) return {"weights", "Keras weights"};
  if (model.layout() == Layout::kOther) return {"hdf5", "HDF5 file, in no layout of Keras's"};
  if (model.config().is_null()) return {"legacy_weights", "Keras weights, in the older layout"};
  return {"legacy_model", "Keras model, in the older layout"};
}

// The sum saturates, since shapes may be lies.
uint64_t ParametersUnder(const Model& model, const std::string& prefix) {
  uint64_t sum = 0;
  for (auto at = std::ranges::lower_bound(model.List(), prefix, {}, &TensorInfo::name);
       at != model.List().end() && at->name.starts_with(prefix); ++at) {
    if (!model.IsOptimizerState(at->name))
      sum = std::min<uint64_t>(sum + ElementCount(at->shape), INT64_MAX);
  }
  return sum;
}

Table LayerTable(const Model& model) {
  Table table{"Layers", {{"name"}, {"class"}, {"parameters", Unit::kCount}, {"group"}}};
  for (const Layer& layer : model.layers()) {
    table.rows.push_back(Value::Object({{"name", TextOrNull(layer.name)},
                                        {"class", TextOrNull(layer.class_name)},
                                        {"parameters", ParametersUnder(model, layer.group + "/")},
                                        {"group", layer.group}}));
  }
  return table;
}

// Keras 2 may wrap a tuple in an object.
Json Unwrapped(Json value) {
  return value["class_name"].text() == "__tuple__" ? value["items"] : value;
}

// An end is [layer, call, output], and ends may be nested in lists and dictionaries.
void AddEnds(Json ends, std::vector<std::string>& names) {
  std::optional<std::string_view> first;
  Unwrapped(ends).ForEachItem([&](Json item) {
    if (!first) first = item.text();
    AddEnds(item, names);
  });
  if (first) names.emplace_back(*first);
  if (Unwrapped(ends).is_object())
    ends.ForEachMember([&](std::string_view, Json item) { AddEnds(item, names); });
}

Value DescribeInput(Json settings) {
  const Json given = Unwrapped(settings["batch_shape"].is_null() ? settings["batch_input_shape"]
                                                                 : settings["batch_shape"]);
  Shape shape;
  given.ForEachItem([&](Json size) { shape.push_back(size.integer().value_or(-1)); });
  return Value::Object({{"name", TextOf(settings["name"])},
                        {"dtype", TextOrNull(TextOf(settings["dtype"]))},
                        {"shape", given.is_array() ? Value(shape) : Value()}});
}

void AddInputsAndOutputs(Json config, Findings& findings) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  AddEnds(config["config"]["input_layers"], inputs);
  AddEnds(config["config"]["output_layers"], outputs);
  const bool is_chain = outputs.empty();
  std::map<std::string, Json> settings;
  LayersOf(config).ForEachItem([&](Json layer) {
    const std::string name = TextOf(layer["config"]["name"]);
    settings[name] = layer["config"];
    if (inputs.empty()) inputs = {name};
    if (is_chain) outputs = {name};
  });
  Table table{"Inputs and outputs", {{"side"}, {"name"}, {"dtype"}, {"shape"}}};
  Value::Array described;
  for (const std::string& name : inputs) {
    described.push_back(DescribeInput(settings[name]));
    table.rows.push_back(Value(described.back()).Set("side", "in"));
  }
  for (const std::string& name : outputs)
    table.rows.push_back(Value::Object({{"side", "out"}, {"name", name}}));
  findings.data.Set("inputs", std::move(described)).Set("outputs", outputs);
  findings.Add(std::move(table));
}

class KerasArtifact final : public Artifact, public Screened {
 public:
  KerasArtifact(Input& input, Context& context) : Artifact("keras", input.name(), context) {
    const bool is_verify = context.verb == "verify";
    const OnDamage keep = [this](const Problem& problem) { opening_problems_.push_back(problem); };
    model_ = Open(input, is_verify ? OnNote(IgnoreNote) : context.note,
                  is_verify || context.verb == "repair" ? keep : OnDamage(ThrowDamage));
    context.Protect(model_->Files());
  }

  const TensorStore* tensors() override { return model_.get(); }
  Risks FindRisks() override { return model_->FindRisks(); }

  Findings Show() override {
    const Json config = model_->config();
    const auto [form, what] = FormNames(*model_);
    const Table layers = LayerTable(*model_);
    Findings findings{.data = Value::Object({{"format", form},
                                             {"keras_version", TextOrNull(model_->keras_version())},
                                             {"name", TextOrNull(TextOf(config["config"]["name"]))},
                                             {"class", TextOrNull(TextOf(config["class_name"]))},
                                             {"model_parameters", ParametersUnder(*model_, "")},
                                             {"layers", layers.rows}})};
    const Value& data = findings.data;
    Summarize(*model_,
              {path(),
               {{"kind", what},
                {"Keras", data["keras_version"]},
                {"name", data["name"]},
                {"class", data["class"]},
                {"model's parameters", data["model_parameters"], Unit::kCount}}},
              findings);
    findings.Add(layers);
    AddInputsAndOutputs(config, findings);
    if (!AddRisks(FindRisks(), findings)) {
      findings.Say(config.is_null() ? "It has no config, and so names no code."
                                    : "Its config names no Lambda, outside module or other file.",
                   Tone::kGood);
    }
    return findings;
  }

  Findings Verify(const OnDamage& on_damage) override {
    for (const Problem& problem : opening_problems_) on_damage(problem);
    model_->CheckWhole(on_damage);
    Findings findings = VerifyTensors(*model_, on_damage);
    if (model_->package().form != Form::kArchive)
      findings.Say("HDF5 has no checksums, so only the structure was checked.");
    return findings;
  }

  // Keras loads no model that lacks weights, so what is left may go to another format.
  Findings Repair(const std::string& destination) override {
    const TensorWriter& named = ChooseTensorWriter("", destination);
    if (!named.is_checkpoint && &named != &Writer())
      return RepairTensors(*model_, opening_problems_, {}, named, destination, context());
    if (!opening_problems_.empty()) {
      Problem first = opening_problems_.front();
      first.way_out = "Keras could not load what is left, so repair it to a .safetensors file";
      throw Damaged(first);
    }
    return RepairTensors(*model_, {}, {}, Writer(), destination, context());
  }

 private:
  std::vector<Problem> opening_problems_;
  std::shared_ptr<const Model> model_;
};

}  // namespace

ArtifactPtr OpenArtifact(Input& input, Context& context) {
  return std::make_unique<KerasArtifact>(input, context);
}

}  // namespace tfdig::keras
