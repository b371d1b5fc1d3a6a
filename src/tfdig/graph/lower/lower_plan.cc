#include "tfdig/graph/lower/lower_plan.h"

#include <algorithm>
#include <map>

#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

// Nodes that have something in common.
struct NodeTally {
  const NodeDef* first = nullptr;
  uint64_t count = 0;

  void Add(const NodeDef& node) {
    if (count++ == 0) first = &node;
  }
  std::string ToString() const {
    const std::string more = count > 1 ? fmt::format(" and {} more", WithCommas(count - 1)) : "";
    return fmt::format("node '{}'{}", first->name(), more);
  }
};

std::string ListOps(const std::map<std::string, NodeTally>& ops) {
  std::vector<std::string> parts;
  parts.reserve(ops.size());
  for (const auto& [op, nodes] : ops) parts.push_back(fmt::format("{} ({})", op, nodes.ToString()));
  return Join(parts);
}

void PlanInput(const GraphIndex& index, const LowerInput& input, LowerPlan& plan) {
  const int number = index.Resolve(input.name).node;
  const NodeDef& node = index.node(number);
  if (index.ops().OutputCount(node) != 1) {
    throw Refused(node, "an input must be a node with exactly one output");
  }
  if (!plan.types[number].empty()) throw Usage(fmt::format("'{}' is an input twice", input.name));
  if (std::ranges::any_of(input.shape, [](int64_t size) { return size < 0 || size > INT32_MAX; })) {
    throw Usage(fmt::format("the shape of input '{}' is {}", input.name, ShapeText(input.shape)),
                "give every dimension, from 0 to 2147483647");
  }
  plan.inputs.push_back(number);
  plan.types[number] = {{input.shape, std::nullopt, index.ops().OutputType(node, 0)}};
}

void RequireInputs(const GraphIndex& index, const std::vector<int>& order) {
  std::vector<std::string> flags;
  std::vector<std::string> names;
  for (const int number : order) {
    const NodeDef& node = index.node(number);
    if (!IsOneOf(node.op(), {"Placeholder", "PlaceholderV2"})) continue;
    const auto shape = ShapeOf(WrittenAttr(node, "shape").shape());
    const bool is_declared = shape && WrittenAttr(node, "shape").has_shape();
    names.push_back(fmt::format("'{}' {}", node.name(), is_declared ? ShapeText(*shape) : "[...]"));
    flags.push_back(fmt::format("--input {}=SHAPE", node.name()));
  }
  if (names.empty()) return;
  throw Usage(fmt::format("the outputs need the Placeholder {}", JoinSome(names)),
              fmt::format("give {}, with a SHAPE such as 1,224,224,3", JoinSome(flags)));
}

void RequireOps(const GraphIndex& index, const LowerPlan& plan) {
  std::map<std::string, NodeTally> unlisted;
  std::map<std::string, NodeTally> shapeless;
  bool has_variables = false;
  for (const int number : plan.order) {
    const NodeDef& node = index.node(number);
    has_variables |= IsVariable(node);
    if (node.op() != "Const" && !plan.op_ids.contains(node.op())) {
      unlisted[node.op()].Add(node);
    } else if (!CanInfer(index.ops(), node)) {
      shapeless[node.op()].Add(node);
    }
  }
  std::vector<std::string> causes;
  if (!unlisted.empty()) causes.push_back("the op table lacks " + ListOps(unlisted));
  if (!shapeless.empty())
    causes.push_back("tfdig cannot infer the shapes of " + ListOps(shapeless));
  if (causes.empty()) return;
  throw Unsupported(
      {.cause = Join(causes, ", and "),
       .way_out = has_variables ? "the graph has variables, so give --checkpoint to freeze it first"
                                : "give a wider table with --ops, or lower only a part of the "
                                  "graph with --input and --output"});
}

void InferTypes(const GraphIndex& index, LowerPlan& plan) {
  uint64_t memory = 0;  // a few bytes of a Split can ask for many outputs
  for (const int number : plan.order) {
    std::vector<const TensorType*> operands;
    for (const Edge edge : index.data_inputs(number)) {
      operands.push_back(&plan.types[edge.node][edge.port]);
    }
    plan.types[number] = InferOutputs(index.ops(), index.node(number), std::move(operands));
    for (const TensorType& type : plan.types[number]) {
      memory += sizeof type +
                sizeof(int64_t) * (type.shape.size() + (type.values ? type.values->size() : 0));
    }
    CheckItemSize(memory, "inferring the shapes");
  }
}

// Whether the transfer holds the attribute in some form, or has no use for it.
bool SurvivesLowering(const std::string& name, const AttrValue& value) {
  return name.starts_with('_') || value.has_type() ||
         IsOneOf(name, {"padding", "strides", "ksize", "N", "num", "num_split", "use_cudnn_on_gpu",
                        "grad_a", "grad_b", "grad_x", "grad_y", "validate_indices"});
}

}  // namespace

LowerPlan PlanLowering(const GraphIndex& index, const LowerOptions& options) {
  if (options.outputs.empty()) {
    throw Usage("no output is named", "give --output NAME; `tfdig show` lists likely ones");
  }
  LowerPlan plan{options.op_ids.empty() ? HexagonOpIds() : options.op_ids};
  plan.types.resize(index.size());
  for (const LowerInput& input : options.inputs) PlanInput(index, input, plan);
  std::vector<int> roots = plan.inputs;
  for (const std::string& output : options.outputs) {
    const Edge edge = plan.outputs.emplace_back(index.Resolve(output));
    if (edge.is_control()) throw Refused(index.node(edge.node), "it has no output");
    roots.push_back(edge.node);
  }

  const auto is_input = [&](int number) { return !plan.types[number].empty(); };
  const Follows follows = [&](int reader, Edge) { return !is_input(reader); };
  plan.order = index.Order(index.Closure(std::move(roots), follows), follows);
  std::erase_if(plan.order, is_input);
  RequireInputs(index, plan.order);
  RequireOps(index, plan);

  InferTypes(index, plan);
  return plan;
}

std::vector<std::string> LostAttributes(const GraphIndex& index, const std::vector<int>& nodes) {
  std::map<std::pair<std::string, std::string>, NodeTally> lost;
  for (const int number : nodes) {
    const NodeDef& node = index.node(number);
    if (node.op() == "Const") continue;
    for (const auto& attribute : node.attr()) {
      if (SurvivesLowering(attribute.first, attribute.second)) continue;
      const AttrValue* usual = index.ops().Default(node, attribute.first);
      if (usual == nullptr || SerializeBinary(*usual) != SerializeBinary(attribute.second)) {
        lost[{node.op(), attribute.first}].Add(node);
      }
    }
  }
  std::vector<std::string> warnings;
  warnings.reserve(lost.size());
  for (const auto& [key, tally] : lost) {
    warnings.push_back(
        fmt::format("the transfer loses '{}' of {}, which is not at its default in {}", key.second,
                    key.first, tally.ToString()));
  }
  return warnings;
}

}  // namespace tfdig::graph
