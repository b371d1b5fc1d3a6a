// freeze, lower, and convert to DOT.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/dot.h"
#include "tfdig/graph/freeze/freeze.h"
#include "tfdig/graph/lower/lower.h"
#include "tfdig/graph/lower/op_ids.h"
#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/commands.h"
#include "tfdig/verbs/graph/flags.h"
#include "tfdig/verbs/graph/summary_view.h"
#include "tfdig/verbs/tflite/artifact.h"

namespace tfdig::graph {
namespace {

ModelArtifact& RequireModel(Artifact& source) {
  auto* model = dynamic_cast<ModelArtifact*>(&source);
  if (model != nullptr) return *model;
  Problem problem = source.Lacks(source.context().verb).problem();
  problem.way_out = "give a SavedModel, a .meta file or a GraphDef";
  throw Unsupported(problem);
}

Encoding EncodingFor(const std::string& destination) {
  const std::string name = Lower(destination);
  if (name.ends_with(".pbtxt")) return Encoding::kText;
  return name.ends_with(".json") ? Encoding::kJson : Encoding::kBinary;
}

FreezeOptions ReadFreezeFlags(Context& context) {
  FreezeOptions options{.signature = context.options[kSignatureFlag].value_or(""),
                        .outputs = context.options[kOutputFlag],
                        .checkpoint = context.options[kCheckpointFlag].value_or("")};
  context.Protect(FilesOfCheckpoint(*context.files, options.checkpoint));
  return options;
}

Value TensorsByKey(const std::vector<Endpoint>& endpoints) {
  const auto by_key = [&] {
    std::map<std::string, std::string> tensors;
    for (const Endpoint& endpoint : endpoints) tensors[endpoint.key] = endpoint.tensor;
    return tensors;
  }();
  return Value::Members(by_key.begin(), by_key.end());
}

// "NAME=1,224,224,3", or "NAME=" for a scalar.
LowerInput ParseLowerInput(const std::string& text) {
  const size_t equals = text.rfind('=');
  const auto wrong = [&] {
    return Usage(fmt::format("--input '{}' is not NAME=SHAPE", text),
                 "give every dimension, as in image=1,224,224,3, or none for a scalar");
  };
  if (equals == std::string::npos || equals == 0) throw wrong();
  LowerInput input{text.substr(0, equals)};
  const std::string_view sizes = Trim(std::string_view(text).substr(equals + 1));
  if (sizes.empty()) return input;
  for (const std::string_view word : Split(sizes, ',')) {
    input.shape.push_back(ParseInt(Trim(word)).value_or(-1));
    if (input.shape.back() < 0) throw wrong();
  }
  return input;
}

// Turns a key of the plan into its tensor. Any other name stays.
void Translate(const std::vector<Endpoint>& endpoints, std::string& name) {
  const auto found = std::ranges::find(endpoints, name, &Endpoint::key);
  if (found == endpoints.end()) return;
  const TensorName tensor = ParseTensorName(found->tensor);
  name = InputText(tensor.node, tensor.port);
}

// If the model has every --output as a node, it is cut there. Otherwise a signature is frozen, and
// the names may be its keys, or nodes within its functions.
GraphDef FreezeForLowering(ModelArtifact& source, FreezeOptions freezing, LowerOptions& lowering) {
  const Model& model = source.model();
  const auto is_node = [&](const std::string& name) {
    return std::ranges::count(model.graph().node(), ParseTensorName(name).node, &NodeDef::name) > 0;
  };
  const bool has_signatures = !SignaturesOf(model.meta()).empty();
  if (!freezing.signature.empty() ||
      (has_signatures && !std::ranges::all_of(freezing.outputs, is_node))) {
    freezing.outputs.clear();
  }
  std::vector<std::string> cuts;
  for (const LowerInput& input : lowering.inputs) {
    if (!freezing.outputs.empty() && is_node(input.name)) cuts.push_back(input.name);
  }
  FreezePlan plan = PlanFreeze(model, freezing, cuts);
  if (lowering.outputs.empty()) {
    for (const Endpoint& output : plan.outputs) lowering.outputs.push_back(output.key);
  }
  for (std::string& output : lowering.outputs) Translate(plan.outputs, output);
  for (LowerInput& input : lowering.inputs) {
    if (cuts.empty()) Translate(plan.inputs, input.name);
  }
  return FillWeights(std::move(plan)).graph;
}

}  // namespace

Findings RunFreeze(Call& call) {
  Context& context = call.context();
  const ArtifactPtr opened = call.OpenFirst();
  ModelArtifact& source = RequireModel(*opened);
  const FreezeOptions options = ReadFreezeFlags(context);
  const std::string& destination = call.arguments()[1];
  Output output(destination, context.output_options());
  FileSink& file = output.File();

  FreezePlan plan = PlanFreeze(source.model(), options);
  const int nodes = plan.graph.node_size();
  const size_t variables = plan.weights.size();
  Findings findings{
      Value::Object({{"signature", plan.signature.empty() ? Value() : plan.signature},
                     {"inputs", TensorsByKey(plan.inputs)},
                     {"outputs", TensorsByKey(plan.outputs)},
                     {"initializer", plan.initializer.empty() ? Value() : plan.initializer},
                     {"nodes", nodes},
                     {"functions", plan.graph.library().function_size()},
                     {"variables", variables}})};
  Table ends = EndsTable("", plan.inputs, plan.outputs);
  const std::string initializer = plan.initializer;
  uint64_t size = 0;
  if (const Encoding encoding = EncodingFor(destination); encoding == Encoding::kBinary) {
    size = WriteFrozen(plan, file);
  } else {
    WriteMessage(FillWeights(std::move(plan)).graph, encoding, file);
    size = file.size();
  }
  output.Commit();
  findings.data.Set("size_bytes", size);
  findings.Say(fmt::format("Froze {} into {}: {}, {}.", Counted(variables, "variable"), destination,
                           Counted(nodes, "node"), HumanBytes(size)));
  findings.Add(std::move(ends));
  if (!initializer.empty())
    findings.Say(fmt::format(
        "It has tables: run the node '{}' once in each session, before any output.", initializer));
  return findings;
}

Findings RunLower(Call& call) {
  Context& context = call.context();
  const ArtifactPtr opened = call.OpenFirst();
  ModelArtifact& source = RequireModel(*opened);
  const FreezeOptions freezing = ReadFreezeFlags(context);
  LowerOptions options{.outputs = freezing.outputs,
                       .lose_attributes = context.options[kLoseAttributesFlag]};
  for (const std::string& text : context.options[kInputFlag]) {
    options.inputs.push_back(ParseLowerInput(text));
  }
  if (const auto table = context.options[kOpsFlag]) {
    options.op_ids = ReadOpIds(*context.files, *table);
  }
  const std::string& destination = call.arguments()[1];
  Output output(destination, context.output_options());
  Sink& file = output.Stream();

  const Model& model = source.model();
  std::optional<GraphDef> frozen;
  if (!model.meta_graphs().empty() || !freezing.checkpoint.empty() || !freezing.signature.empty()) {
    frozen = FreezeForLowering(source, freezing, options);
  }
  const LoweredGraph lowered = At(
      model.file().name, "", [&] { return LowerGraph(frozen ? *frozen : model.graph(), options); });
  WriteMessage(lowered.transfer, EncodingFor(destination), file);
  output.Commit();
  for (const std::string& warning : lowered.warnings) context.note("warning: " + warning);

  const int nodes = lowered.transfer.node_info_size();
  const int constants = lowered.transfer.const_node_info_size();
  Findings findings{
      Value::Object({{"nodes", nodes}, {"constants", constants}, {"warnings", lowered.warnings}})};
  findings.Say(fmt::format("Lowered to {}: {} and {}.", destination, Counted(nodes, "node"),
                           Counted(constants, "constant")));
  return findings;
}

bool CanDraw(Artifact& source) {
  return dynamic_cast<ModelArtifact*>(&source) != nullptr || source.kind() == "tflite" ||
         dynamic_cast<TransferArtifact*>(&source) != nullptr;
}

Findings Draw(Sources sources, const std::string& destination, Context& context) {
  Output output(destination, context.output_options());
  Sink& file = output.Stream();
  Artifact& source = *sources.front();
  At(source.path(), "", [&] {
    if (auto* transfer = dynamic_cast<TransferArtifact*>(&source)) {
      WriteDot(transfer->transfer(), file);
    } else if (auto* lite = dynamic_cast<tflite::LiteArtifact*>(&source)) {
      WriteDot(DrawingsOf(lite->model()), file);
    } else {
      WriteDot(RequireModel(source).model(), file);
    }
  });
  output.Commit();
  Findings findings;
  findings.Say(fmt::format("Wrote {}, which Graphviz draws with `dot -Tsvg`.", destination));
  return findings;
}

}  // namespace tfdig::graph
