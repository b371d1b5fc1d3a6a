#include "tfdig/graph/summary.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/index.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/predictions.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

bool WritesCheckpoint(const NodeDef& node) {
  return IsOneOf(node.op(), {"Save", "SaveV2", "SaveSlices", "MergeV2Checkpoints"});
}

bool IsSaverOp(const NodeDef& node) { return WritesCheckpoint(node) || IsRestore(node); }

// Every model has a saver, so its ops count only where using the model would run them.
void AddSaverEffects(const Model& model, const GraphIndex& index, ModelSummary& summary) {
  const auto count = [&](const std::vector<bool>& marked,
                         const std::vector<const FunctionDef*>& functions, auto* counts) {
    VisitReachable(index, marked, functions, [&](const NodeDef& node) {
      if (counts(node)) summary.effects.files.insert(node.op());
    });
  };
  const MetaGraphDef& meta = model.meta();
  if (summary.variables == 0 && !meta.has_saver_def()) {  // then they belong to no saver
    count(std::vector<bool>(index.size(), true), {}, IsSaverOp);
    return;
  }
  std::vector<int> roots;
  const auto add_root = [&](const std::string& tensor) {
    roots.push_back(index.Find(ParseTensorName(tensor).node));
  };
  for (const std::string& name : InitOpsOf(meta)) add_root(name);
  for (const Signature& signature : summary.signatures) {
    for (const Endpoint& output : PlainTensors(signature.outputs)) add_root(output.tensor);
  }
  std::vector<const FunctionDef*> methods;  // of the object that TensorFlow 2 loads
  for (const auto& entry : meta.object_graph_def().concrete_functions()) {
    methods.push_back(model.ops().Function(entry.first));
  }
  count(index.Closure(roots), methods, IsSaverOp);
  roots.clear();
  add_root(meta.saver_def().restore_op_name());
  count(index.Closure(roots), {}, WritesCheckpoint);
}

// A shape from a damaged or hostile file may be anything, so the sum saturates.
void CountConstant(const NodeDef& node, ModelSummary& summary) {
  const TensorProto& tensor = WrittenAttr(node, "value").tensor();
  const DType* dtype = FindDType(tensor.dtype());
  constexpr __int128 kMost = INT64_MAX;
  __int128 bytes = dtype != nullptr ? dtype->width : 0;
  for (const auto& axis : tensor.tensor_shape().dim()) {
    bytes = std::clamp<__int128>(bytes * axis.size(), 0, kMost);
  }
  ++summary.constants;
  summary.constant_bytes = static_cast<uint64_t>(std::min(bytes + summary.constant_bytes, kMost));
}

void CountNodes(const Model& model, const Nodes& nodes, ModelSummary& summary) {
  for (const NodeDef& node : nodes) {
    if (summary.ops[node.op()]++ == 0 && !IsStockOp(node.op()) &&
        model.ops().Function(node.op()) == nullptr) {
      summary.unknown_ops.insert(node.op());
    }
    if (node.op() == "Const") CountConstant(node, summary);
    summary.variables += IsVariable(node) ? 1 : 0;
    if (!IsSaverOp(node)) AddEffect(node, summary.effects);
  }
}

// Whether a node that nothing reads is there for training, saving or setting up, or was left over
// from building a loop or a branch.
bool IsChore(const GraphIndex& index, int number) {
  const NodeDef& node = index.node(number);
  if (index.ops().OutputCount(node) == 0 || IsPlaceholder(node) || IsVariable(node) ||
      IsSaverOp(node) || IsOneOf(node.op(), {"Const", "Shape", "Switch", "Exit"}) ||
      node.op().ends_with("Summary") || node.name().ends_with("/pred_id") ||
      node.name().find("gradients/") != std::string::npos ||
      StartsWithAny(node.op(), {"Assign", "Apply", "VarIsInitialized", "IsVariableInitialized"})) {
    return true;
  }
  const auto is_from_chore = [&](Edge edge) {
    if (edge.node == kNoNode) return false;
    const NodeDef& source = index.node(edge.node);
    return IsVariable(source) || IsSaverOp(source) || source.op() == "Switch";
  };
  return IsOneOf(node.op(), {"Identity", "ReadVariableOp"}) &&
         std::ranges::any_of(index.inputs(number), is_from_chore);
}

Endpoint GuessedEndpoint(const GraphIndex& index, const NodeDef& node) {
  Endpoint endpoint{node.name(), TensorText({node.name(), 0}), index.ops().OutputType(node, 0)};
  const AttrValue& declared = WrittenAttr(node, "shape");
  const auto& recorded = WrittenAttr(node, "_output_shapes").list().shape();
  if (IsPlaceholder(node) && declared.has_shape()) {
    endpoint.shape = ShapeOf(declared.shape());
  } else if (!recorded.empty()) {
    endpoint.shape = ShapeOf(recorded[0]);
  }
  return endpoint;
}

void GuessEnds(const GraphIndex& index, ModelSummary& summary) {
  std::vector<bool> is_read(index.size());
  for (int number = 0; number < index.size(); ++number) {
    for (const Edge edge : index.inputs(number)) {
      if (edge.node != kNoNode) is_read[edge.node] = true;
    }
  }
  std::vector<int> outputs = FindPredictions(index);
  for (int number = 0; number < index.size(); ++number) {
    if (!is_read[number] && !IsChore(index, number)) outputs.push_back(number);
  }
  for (const int number : outputs)
    summary.likely_outputs.push_back(GuessedEndpoint(index, index.node(number)));
  // One with a default that no output needs is such as the saver's file name.
  const std::vector<bool> needed = index.Closure(outputs);
  for (int number = 0; number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    if (IsPlaceholder(node) && (needed[number] || node.op() != "PlaceholderWithDefault")) {
      summary.likely_inputs.push_back(GuessedEndpoint(index, node));
    }
  }
}

// A SavedModel holds a copy of its layers in each function that was traced.
void CountServingOps(const GraphIndex& index, const Signature& signature, ModelSummary& summary) {
  std::vector<int> roots;
  for (const Endpoint& output : PlainTensors(signature.outputs)) {
    roots.push_back(index.Find(ParseTensorName(output.tensor).node));
  }
  VisitReachable(index, index.Closure(roots), {},
                 [&](const NodeDef& node) { ++summary.serving_ops[node.op()]; });
}

}  // namespace

const Signature* ModelSummary::MainSignature() const {
  if (signatures.empty()) return nullptr;
  const auto found = std::ranges::find(signatures, "serving_default", &Signature::key);
  return found == signatures.end() ? &signatures.front() : &*found;
}

ModelSummary Summarize(const Model& model) {
  const GraphDef& graph = model.graph();
  ModelSummary summary;
  summary.nodes = graph.node_size();
  summary.functions = graph.library().function_size();
  CountNodes(model, graph.node(), summary);
  for (const FunctionDef& function : graph.library().function()) {
    CountNodes(model, function.node_def(), summary);
  }
  summary.signatures = SignaturesOf(model.meta());
  summary.assets = At(model.file().name, "", [&] { return AssetsOf(model.meta()); });
  summary.tags = TagsOf(model.meta());
  for (const MetaGraphDef* meta : model.meta_graphs()) summary.meta_graphs.push_back(TagsOf(*meta));
  summary.tensorflow_version = model.meta().meta_info_def().tensorflow_version();

  const GraphIndex index(graph, model.ops(), [](const Problem&) {});
  AddSaverEffects(model, index, summary);
  if (const Signature* main = summary.MainSignature()) CountServingOps(index, *main, summary);
  if (summary.signatures.empty()) GuessEnds(index, summary);
  return summary;
}

}  // namespace tfdig::graph
