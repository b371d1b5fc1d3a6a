#include "tfdig/report/bodies.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "tfdig/base/strings.h"
#include "tfdig/graph/index.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/tensor/tensor_proto.h"
#include "tfdig/verbs/graph/artifacts.h"

namespace tfdig::report {
namespace {

using graph::NodeDef;

std::string TypeText(int dtype, const std::optional<Shape>& shape) {
  return (dtype == 0 ? "" : DTypeName(dtype)) + (shape ? ShapeText(*shape) : "");
}

std::string DetailOf(const NodeDef& node) {
  if (node.op() == "Const") {
    const graph::TensorProto& tensor = graph::WrittenAttr(node, "value").tensor();
    return TypeText(tensor.dtype(), ShapeOf(tensor.tensor_shape()));
  }
  if (!graph::IsPlaceholder(node) && !graph::IsVariable(node)) return {};
  const graph::AttrValue& shape = graph::WrittenAttr(node, "shape");
  return TypeText(graph::WrittenAttr(node, "dtype").type(),
                  shape.has_shape() ? ShapeOf(shape.shape()) : std::nullopt);
}

class BodyReader {
 public:
  BodyReader(const graph::Model& model, const graph::ModelSummary& summary) : summary_(summary) {
    for (const graph::FunctionDef& function : model.graph().library().function()) {
      numbers_.emplace(&function, numbers_.size() + 1);
    }
  }

  Body OfGraph(const graph::GraphIndex& index) const {
    Body body = Read("graph", index);
    std::vector<graph::Endpoint> outputs = summary_.likely_outputs;
    for (const graph::Signature& signature : summary_.signatures) {
      std::ranges::copy(graph::PlainTensors(signature.outputs), std::back_inserter(outputs));
    }
    for (const graph::Endpoint& output : outputs) {
      MarkOutput(index.Find(graph::ParseTensorName(output.tensor).node), body);
    }
    return body;
  }

  Body OfFunction(const graph::FunctionDef& function, const graph::GraphIndex& index) const {
    Body body = Read(function.signature().name(), index);
    for (const auto& argument : function.signature().input_arg()) {
      const bool is_variable = argument.type() == tensorflow::DT_RESOURCE;
      body.vertices.push_back({argument.name(), "argument",
                               is_variable ? "" : TypeText(argument.type(), {}),
                               is_variable ? NodeRole::kValue : NodeRole::kInput});
    }
    for (const graph::Edge result : index.results()) MarkOutput(result.node, body);
    return body;
  }

 private:
  static void MarkOutput(int node, Body& body) {
    if (node == graph::kNoNode) return;
    body.vertices[node].role = std::max(body.vertices[node].role, NodeRole::kOutput);
  }

  NodeRole RoleOf(const NodeDef& node) const {
    const auto& [files, network, python, programs] = summary_.effects;
    for (const std::set<std::string>* ops :
         {&files, &network, &python, &programs, &summary_.unknown_ops}) {
      if (ops->contains(node.op())) return NodeRole::kEffect;
    }
    if (graph::IsPlaceholder(node)) return NodeRole::kInput;
    return node.op() == "Const" || graph::IsVariable(node) ? NodeRole::kValue : NodeRole::kOp;
  }

  Body Read(std::string name, const graph::GraphIndex& index) const {
    Body body{std::move(name)};
    for (int i = 0; i < index.size(); ++i) {
      const NodeDef& node = index.node(i);
      Vertex vertex{node.name(), node.op(), DetailOf(node), RoleOf(node)};
      for (const graph::Edge edge : index.inputs(i)) {
        if (edge.node == graph::kNoNode) continue;
        vertex.inputs.push_back({static_cast<size_t>(edge.node), edge.is_control()});
      }
      for (const graph::FunctionDef* function : index.ops().NamedFunctions(node)) {
        vertex.callees.push_back(numbers_.at(function));
      }
      body.vertices.push_back(std::move(vertex));
    }
    return body;
  }

  const graph::ModelSummary& summary_;
  std::unordered_map<const graph::FunctionDef*, size_t> numbers_;
};

// The function whose call is all that a body does, or 0.
size_t OnlyCallee(const Body& body) {
  size_t callee = 0;
  for (const Vertex& vertex : body.vertices) {
    if (graph::IsOneOf(vertex.op, {"argument", "Identity", "NoOp"})) continue;
    if (callee != 0 || vertex.callees.size() != 1) return 0;
    callee = vertex.callees[0];
  }
  return callee;
}

}  // namespace

std::vector<Body> BodiesOf(const graph::Model& model, const graph::ModelSummary& summary,
                           const OnDamage& on_damage) {
  const BodyReader reader(model, summary);
  std::vector<Body> bodies;
  bodies.push_back(reader.OfGraph({model.graph(), model.ops(), on_damage}));
  for (const graph::FunctionDef& function : model.graph().library().function()) {
    bodies.push_back(reader.OfFunction(function, {function, model.ops(), on_damage}));
  }
  return bodies;
}

size_t ServingBody(const std::vector<Body>& bodies, const graph::ModelSummary& summary) {
  if (summary.signatures.empty()) return 0;
  auto signature = std::ranges::find(summary.signatures, "serving_default", &graph::Signature::key);
  if (signature == summary.signatures.end()) signature = summary.signatures.begin();
  if (signature->outputs.empty()) return 0;
  const std::string_view name = graph::ParseTensorName(signature->outputs[0].tensor).node;
  const auto call = std::ranges::find(bodies[0].vertices, name, &Vertex::name);
  if (call == bodies[0].vertices.end() || call->callees.size() != 1) return 0;
  size_t body = call->callees[0];
  // Calls may go round.
  for (size_t depth = 0; depth < 100 && OnlyCallee(bodies[body]) != 0; ++depth) {
    body = OnlyCallee(bodies[body]);
  }
  return body;
}

Body BodyOf(const graph::TransferArtifact& transfer, const OnDamage& on_damage) {
  const std::vector<graph::TransferItem> items = graph::ItemsOf(transfer.transfer());
  std::unordered_map<int, size_t> by_id;
  for (size_t i = 0; i < items.size(); ++i) by_id.emplace(items[i].id(), i);
  std::unordered_map<std::string_view, NodeRole> ends;
  for (const auto& end : transfer.transfer().graph_input_node_info()) {
    ends[graph::ParseTensorName(end.name()).node] = NodeRole::kInput;
  }
  for (const auto& end : transfer.transfer().graph_output_node_info()) {
    ends[graph::ParseTensorName(end.name()).node] = NodeRole::kOutput;
  }
  Body body{"transfer"};
  for (const graph::TransferItem& item : items) {
    if (const auto* constant = item.constant) {
      const Shape shape(constant->shape().begin(), constant->shape().end());
      body.vertices.push_back(
          {item.name(), "Const", TypeText(constant->dtype(), shape), NodeRole::kValue});
      continue;
    }
    Vertex& vertex = body.vertices.emplace_back(Vertex{item.name(), item.node->type_name()});
    if (ends.contains(item.name())) vertex.role = ends[item.name()];
    for (const auto& input : item.inputs->node_input()) {
      if (by_id.contains(input.node_id())) {
        vertex.inputs.push_back({by_id[input.node_id()]});
      } else {
        on_damage({transfer.path(), item.place(),
                   fmt::format("it reads id {}, which does not exist", input.node_id())});
      }
    }
  }
  return body;
}

}  // namespace tfdig::report
