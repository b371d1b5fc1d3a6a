// The bodies of a GraphDef and of a transfer.
#include "tfdig/report/bodies.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "tfdig/base/strings.h"
#include "tfdig/graph/index.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/report/node_settings.h"
#include "tfdig/report/node_types.h"
#include "tfdig/verbs/graph/artifacts.h"

namespace tfdig::report {
namespace {

using graph::NodeDef;

std::string TextOfType(const ValueType& type) {
  return TypeText(type.dtype == 0 ? "" : DTypeName(type.dtype), type.shape);
}

// Reads the bodies, and then follows the calls to learn what their arguments and results stand for.
class BodyReader {
 public:
  BodyReader(const graph::Model& model, const graph::ModelSummary& summary,
             const OnDamage& on_damage)
      : model_(model), summary_(summary) {
    const auto& functions = model.graph().library().function();
    for (const graph::FunctionDef& function : functions) {
      numbers_.emplace(&function, numbers_.size() + 1);
    }
    indexes_.reserve(functions.size() + 1);
    bodies_.push_back(
        Read("graph", indexes_.emplace_back(model.graph(), model.ops(), on_damage), {}));
    for (const graph::FunctionDef& function : functions) {
      bodies_.push_back(
          OfFunction(function, indexes_.emplace_back(function, model.ops(), on_damage)));
    }
    keys_.resize(bodies_.size());
    is_called_.resize(bodies_.size());
  }

  std::vector<Body> Bodies() && {
    for (const graph::Endpoint& output : summary_.likely_outputs) MarkOutput(0, EdgeOf(output), "");
    // A tensor that signatures share goes by its key in the main one.
    if (const graph::Signature* main = summary_.MainSignature()) MarkEnds(*main);
    for (const graph::Signature& signature : summary_.signatures) MarkEnds(signature);
    FollowCalls();
    return std::move(bodies_);
  }

 private:
  NodeRole RoleOf(const NodeDef& node) const {
    const auto& [files, network, python, programs] = summary_.effects;
    for (const std::set<std::string>* ops :
         {&files, &network, &python, &programs, &summary_.unknown_ops}) {
      if (ops->contains(node.op())) return NodeRole::kEffect;
    }
    if (graph::IsPlaceholder(node)) return NodeRole::kInput;
    return node.op() == "Const" || graph::IsVariable(node) ? NodeRole::kValue : NodeRole::kOp;
  }

  Body Read(std::string name, const graph::GraphIndex& index, const ValueTypes& arguments) const {
    const std::vector<ValueTypes> types = OutputTypes(index, arguments);
    Body body{std::move(name)};
    for (int i = 0; i < index.size(); ++i) {
      const NodeDef& node = index.node(i);
      Vertex& vertex = body.vertices.emplace_back(Vertex{node.name(), node.op(), RoleOf(node)});
      std::ranges::transform(types[i], std::back_inserter(vertex.types), TextOfType);
      vertex.settings = SettingsOf(index.ops(), node);
      std::vector<std::string> labels = InputLabels(index.ops(), node);
      labels.resize(index.inputs(i).size());
      auto label = labels.begin();
      for (const graph::Edge edge : index.inputs(i)) {
        Vertex::Input input{static_cast<size_t>(edge.node),
                            static_cast<size_t>(std::max(edge.port, 0)), std::move(*label++),
                            edge.is_control()};
        if (edge.node != graph::kNoNode) vertex.inputs.push_back(std::move(input));
      }
      for (const graph::FunctionDef* function : index.ops().NamedFunctions(node)) {
        vertex.callees.push_back(numbers_.at(function));
      }
    }
    return body;
  }

  // What a traced function captured comes after its own arguments.
  int CountCaptures(const graph::FunctionDef& function) const {
    const auto& traced = model_.meta().object_graph_def().concrete_functions();
    const auto found = traced.find(function.signature().name());
    return found == traced.end() ? 0 : found->second.bound_inputs_size();
  }

  Body OfFunction(const graph::FunctionDef& function, const graph::GraphIndex& index) const {
    const ValueTypes types = ArgumentTypes(function);
    Body body = Read(function.signature().name(), index, types);
    const auto& arguments = function.signature().input_arg();
    const int first_capture = arguments.size() - CountCaptures(function);
    for (int i = 0; i < arguments.size(); ++i) {
      const bool is_value = i >= first_capture || arguments[i].type() == tensorflow::DT_RESOURCE;
      body.vertices.push_back({arguments[i].name(),
                               "argument",
                               is_value ? NodeRole::kValue : NodeRole::kInput,
                               {TextOfType(types[i])}});
    }
    for (const graph::Edge result : index.results()) {
      if (result.node == graph::kNoNode) continue;
      body.vertices[result.node].role =
          std::max(body.vertices[result.node].role, NodeRole::kOutput);
    }
    return body;
  }

  graph::Edge EdgeOf(const graph::Endpoint& end) const {
    const graph::TensorName name = graph::ParseTensorName(end.tensor);
    return {indexes_[0].Find(name.node), name.port};
  }

  void GiveKey(size_t body, graph::Edge tensor, const std::string& key) {
    if (tensor.node == graph::kNoNode || key.empty()) return;
    if (keys_[body].emplace(tensor, key).second) bodies_[body].vertices[tensor.node].AddKey(key);
  }

  void MarkOutput(size_t body, graph::Edge tensor, const std::string& key) {
    if (tensor.node == graph::kNoNode) return;
    NodeRole& role = bodies_[body].vertices[tensor.node].role;
    role = std::max(role, NodeRole::kOutput);
    GiveKey(body, tensor, key);
  }

  void MarkEnds(const graph::Signature& signature) {
    for (const graph::Endpoint& end : graph::PlainTensors(signature.inputs))
      GiveKey(0, EdgeOf(end), end.key);
    for (const graph::Endpoint& end : graph::PlainTensors(signature.outputs))
      MarkOutput(0, EdgeOf(end), end.key);
  }

  void FollowCalls() {
    std::vector<size_t> queue = {0};
    for (size_t next = 0; next < queue.size(); ++next) {
      const size_t body = queue[next];
      const graph::GraphIndex& index = indexes_[body];
      PassKeysThroughIdentities(body);
      for (int call = 0; call < index.size(); ++call) {
        const graph::FunctionDef* function = index.ops().Callee(index.node(call));
        if (function == nullptr) continue;
        const size_t callee = numbers_.at(function);
        BindArguments(body, call, callee);
        if (is_called_[callee]) continue;
        is_called_[callee] = true;
        queue.push_back(callee);
        const std::vector<graph::Edge>& results = indexes_[callee].results();
        for (int port = 0; port < std::ssize(results); ++port) {
          const auto key = keys_[body].find({call, port});
          if (key != keys_[body].end()) GiveKey(callee, results[port], key->second);
        }
      }
    }
  }

  // A function returns each result through an Identity.
  void PassKeysThroughIdentities(size_t body) {
    const graph::GraphIndex& index = indexes_[body];
    const std::map<graph::Edge, std::string> keys = keys_[body];
    for (const auto& [tensor, key] : keys) {
      if (index.is_argument(tensor.node) || index.node(tensor.node).op() != "Identity") continue;
      for (const graph::Edge input : index.data_inputs(tensor.node))
        keys_[body].emplace(input, key);
    }
  }

  // An argument is what its callers pass, as long as they agree.
  void BindArguments(size_t body, int call, size_t callee) {
    const std::span<const graph::Edge> given = indexes_[body].data_inputs(call);
    const std::span<Vertex> arguments =
        std::span(bodies_[callee].vertices).subspan(indexes_[callee].size());
    for (size_t i = 0; i < std::min(given.size(), arguments.size()); ++i) {
      if (given[i].node == graph::kNoNode) continue;
      const Vertex& source = bodies_[body].vertices[given[i].node];
      const bool is_value = source.role == NodeRole::kValue;
      const Detail alias = is_value ? Detail{"captures", source.known_name()}
                           : source.role == NodeRole::kInput ? source.alias
                                                             : Detail{};
      Vertex& argument = arguments[i];
      if (is_called_[callee]) {
        if (argument.alias.value == alias.value || argument.role == NodeRole::kOutput) continue;
        argument.alias = {};
        argument.settings.clear();
        if (!is_value) argument.role = NodeRole::kInput;
      } else if (argument.role != NodeRole::kOutput) {
        argument.alias = alias;
        if (!is_value) continue;
        argument.role = NodeRole::kValue;
        argument.types = source.types;
        std::ranges::copy_if(source.settings, std::back_inserter(argument.settings),
                             [](const Detail& setting) { return setting.label == "value"; });
      }
    }
  }

  const graph::Model& model_;
  const graph::ModelSummary& summary_;
  std::unordered_map<const graph::FunctionDef*, size_t> numbers_;
  // By body:
  std::vector<graph::GraphIndex> indexes_;
  std::vector<Body> bodies_;
  std::vector<std::map<graph::Edge, std::string>> keys_;  // of the tensors that a signature names
  std::vector<bool> is_called_;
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
  return BodyReader(model, summary, on_damage).Bodies();
}

size_t ServingBody(const std::vector<Body>& bodies, const graph::ModelSummary& summary) {
  const graph::Signature* signature = summary.MainSignature();
  if (signature == nullptr || signature->outputs.empty()) return 0;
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
          {item.name(), "Const", NodeRole::kValue, {TextOfType({constant->dtype(), shape})}});
      continue;
    }
    Vertex& vertex = body.vertices.emplace_back(Vertex{item.name(), item.node->type_name()});
    if (ends.contains(item.name())) vertex.role = ends[item.name()];
    for (const int32_t size : item.outputs->max_byte_size()) {
      vertex.types.push_back("up to " + HumanBytes(std::max(size, 0)));
    }
    for (const auto& input : item.inputs->node_input()) {
      if (by_id.contains(input.node_id())) {
        vertex.inputs.push_back(
            {by_id[input.node_id()], static_cast<size_t>(std::max(input.output_port(), 0))});
      } else {
        on_damage({transfer.path(), item.place(),
                   fmt::format("it reads id {}, which does not exist", input.node_id())});
      }
    }
  }
  return body;
}

}  // namespace tfdig::report
