#include "tfdig/graph/freeze/freeze.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/graph/freeze/extract.h"
#include "tfdig/graph/freeze/inline.h"
#include "tfdig/graph/freeze/retype.h"
#include "tfdig/graph/freeze/tables.h"
#include "tfdig/graph/restore.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

Signature PickSignature(const MetaGraphDef& meta, const std::string& key) {
  const std::vector<Signature> signatures = SignaturesOf(meta);
  if (key.empty() && signatures.size() == 1) return signatures.front();
  std::vector<std::string> keys;
  for (const Signature& signature : signatures) {
    if (signature.key == (key.empty() ? "serving_default" : key)) return signature;
    keys.push_back(fmt::format("'{}'", signature.key));
  }
  const std::string way_out =
      keys.empty() ? "name the nodes to keep with --output; `tfdig show` lists likely ones"
                   : fmt::format("give --signature one of {}, or use --output", JoinSome(keys, 30));
  if (!key.empty()) {
    throw NotFound({.cause = fmt::format("there is no signature '{}'", key), .way_out = way_out});
  }
  throw Usage(keys.empty() ? "it has no signature" : "it has no default signature", way_out);
}

Cut ChooseCut(const Model& model, const GraphIndex& index, const FreezeOptions& options,
              FreezePlan& plan) {
  Cut cut;
  if (!options.outputs.empty()) {
    if (!options.signature.empty()) throw Usage("--signature and --output exclude each other");
    for (const std::string& name : options.outputs) {
      const Edge edge = index.Resolve(name);
      const NodeDef& node = index.node(edge.node);
      cut.outputs.push_back({name, name, model.ops().OutputType(node, edge.port)});
      cut.kept.push_back(edge.node);
    }
    return cut;
  }
  const Signature signature = PickSignature(model.meta(), options.signature);
  plan.signature = signature.key;
  cut = {PlainTensors(signature.inputs), PlainTensors(signature.outputs)};
  for (const auto* side : {&cut.inputs, &cut.outputs}) {
    for (const Endpoint& endpoint : *side) {
      if (index.Find(ParseTensorName(endpoint.tensor).node) != kNoNode) continue;
      throw Damaged({.place = fmt::format("signature '{}'", signature.key),
                     .cause = fmt::format("its tensor '{}' does not exist", endpoint.tensor)});
    }
  }
  return cut;
}

// Refuses what a loader sets up, other than variables and tables: a frozen graph has no loader.
void RefuseLoadedState(const Model& model, const GraphIndex& index, const GraphDef& frozen) {
  std::vector<int> roots = {index.Find(model.meta().saver_def().restore_op_name())};
  for (const std::string& name : InitOpsOf(model.meta())) {
    roots.push_back(index.Find(ParseTensorName(name).node));
  }
  const std::vector<bool> loaded = index.Closure(std::move(roots));
  std::map<std::string, std::string, std::less<>> assets;
  for (const Asset& asset : AssetsOf(model.meta())) {
    assets.emplace(ParseTensorName(asset.tensor).node, asset.file);
  }
  for (const NodeDef& node : frozen.node()) {
    if (const auto asset = assets.find(node.name()); asset != assets.end()) {
      throw Refused(node, fmt::format("it is the path of the asset '{}', which a graph cannot hold",
                                      asset->second));
    }
    if (node.op() == "SymbolicGradient" && !model.graph().library().gradient().empty()) {
      throw Refused(node, "it may use a custom gradient, which a frozen graph does not keep");
    }
    const int number = node.input().empty() ? index.Find(node.name()) : kNoNode;
    if (number != kNoNode && loaded[number] && !IsTableNode(node) &&
        model.ops().OutputType(node, 0) == tensorflow::DT_RESOURCE) {
      throw Refused(node,
                    "this resource is filled when the model loads, and no constant can hold it");
    }
  }
}

// The Placeholders that are not yet among `inputs` join them under their own names.
void AddPlaceholders(const GraphDef& graph, std::vector<Endpoint>& inputs) {
  std::set<std::string> listed;
  for (const Endpoint& input : inputs) listed.insert(input.tensor);
  for (const NodeDef& node : graph.node()) {
    if (!IsPlaceholder(node) || listed.contains(TensorText({node.name(), 0}))) continue;
    const AttrValue& shape = WrittenAttr(node, "shape");
    inputs.push_back({node.name(), TensorText({node.name(), 0}), WrittenAttr(node, "dtype").type(),
                      shape.has_shape() ? ShapeOf(shape.shape()) : std::nullopt});
  }
}

std::vector<const RestoredTensor*> MatchVariables(const std::vector<Variable>& variables,
                                                  const std::vector<RestoredTensor>& restored) {
  std::unordered_map<std::string_view, const RestoredTensor*> by_node;
  std::unordered_map<std::string_view, const RestoredTensor*> by_shared_name;
  for (const RestoredTensor& tensor : restored) {
    by_node.emplace(tensor.variable, &tensor);
    if (!tensor.shared_name.empty()) by_shared_name.emplace(tensor.shared_name, &tensor);
  }
  std::vector<const RestoredTensor*> matches;
  for (const Variable& variable : variables) {
    const RestoredTensor* match = by_node[variable.name];
    if (match == nullptr) match = by_shared_name[variable.shared_name];
    if (match == nullptr) {
      throw Unsupported(
          {.place = fmt::format("node '{}' ({})", variable.name, variable.op),
           .cause = "no restore op sets this variable, so no checkpoint has its value"});
    }
    matches.push_back(match);
  }
  return matches;
}

std::unique_ptr<TensorStore> OpenWeights(const Model& model, const std::string& given) {
  const ModelFile& file = model.file();
  if (!given.empty()) return checkpoint::OpenStore(file.files, given);
  const std::string prefix = file.CheckpointPrefix();
  const char* way_out = "name the checkpoint with --checkpoint PREFIX";
  if (prefix.empty())
    throw Usage("the graph has variables, whose values it does not hold", way_out);
  try {
    return checkpoint::OpenStore(file.files, prefix);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kNotFound) throw;
    throw NotFound(
        {.cause = fmt::format("its variables need a checkpoint, and there is none at '{}'", prefix),
         .way_out = way_out});
  }
}

Weight FindWeight(const Variable& variable, const RestoredTensor& wanted,
                  const std::vector<RestoredTensor>& restored, const TensorStore& store) {
  if (auto fault = FindRestoreFault(wanted, store)) {
    if (fault->kind == RestoreFault::Kind::kMissing) {
      fault->problem.way_out =
          KeyHints::Question(KeyHints(store, UnusedKeys(restored, store)).For(wanted));
    }
    throw Damaged(fault->problem);
  }
  const TensorInfo& tensor = *store.Find(wanted.key);
  const std::string place = fmt::format("node '{}' ({})", variable.name, variable.op);
  if (tensor.dtype != FindDType(variable.dtype)) {
    throw Damaged({.place = place,
                   .cause = fmt::format("it is {}, but is restored from {}",
                                        DTypeName(variable.dtype), tensor.dtype->name)});
  }
  if (!tensor.dtype->is_fixed_width() && tensor.dtype->type_class != TypeClass::kString) {
    throw Unsupported({.place = place,
                       .cause = fmt::format("a {} cannot become a constant", tensor.dtype->name)});
  }
  return {variable.node, &tensor, wanted.slice.value_or(Region::Whole(tensor.shape))};
}

void CheckFrozenSize(const FreezePlan& plan) {
  uint64_t size = plan.graph.ByteSizeLong();
  for (const Weight& weight : plan.weights) size = CheckedAdd(size, weight.fixed_bytes());
  if (size > kMaxMessageSize) {
    throw Unsupported({.cause = fmt::format("the frozen graph would take {}, and a GraphDef holds "
                                            "2 GiB at most",
                                            HumanBytes(size)),
                       .way_out = "freeze a part of it with --output"});
  }
  for (const Weight& weight : plan.weights) plan.store->CheckStructure(*weight.tensor);
}

FreezePlan MakePlan(const Model& model, const FreezeOptions& options,
                    const std::vector<std::string>& more_inputs) {
  const GraphIndex index(model.graph(), model.ops());
  FreezePlan plan;
  Cut cut = ChooseCut(model, index, options, plan);
  for (const std::string& name : more_inputs) cut.inputs.push_back({name, name});
  GraphWithTables extracted = ExtractWithTables(model, index, cut);
  plan.graph = std::move(extracted.graph);
  plan.initializer = std::move(extracted.initializer);
  std::vector<Variable> variables = ReplaceVariables(model.ops(), plan.graph);
  RefuseLoadedState(model, index, plan.graph);
  if (model.graph().has_versions()) *plan.graph.mutable_versions() = model.graph().versions();
  plan.inputs = std::move(cut.inputs);
  plan.outputs = std::move(cut.outputs);
  AddPlaceholders(plan.graph, plan.inputs);

  if (!variables.empty() || !extracted.saved.empty()) {
    std::vector<RestoredTensor> restored = TraceRestore(index, model.meta());
    std::ranges::move(TraceOriginals(index, model.meta(), restored), std::back_inserter(restored));
    auto matches = MatchVariables(variables, restored);
    for (int number = 0; number < plan.graph.node_size(); ++number) {
      const NodeDef& node = plan.graph.node(number);
      const auto saved = extracted.saved.find(node.name());
      if (saved == extracted.saved.end()) continue;
      variables.push_back({number, node.name(), node.op(), "", WrittenAttr(node, "dtype").type()});
      matches.push_back(&saved->second);
    }
    plan.store = OpenWeights(model, options.checkpoint);
    for (size_t i = 0; i < variables.size(); ++i) {
      plan.weights.push_back(FindWeight(variables[i], *matches[i], restored, *plan.store));
    }
    std::ranges::sort(plan.weights, {}, &Weight::node);
  }
  CheckFrozenSize(plan);
  return plan;
}

}  // namespace

FreezePlan PlanFreeze(const Model& model, const FreezeOptions& options,
                      const std::vector<std::string>& more_inputs) {
  return At(model.file().name, "", [&] { return MakePlan(model, options, more_inputs); });
}

}  // namespace tfdig::graph
