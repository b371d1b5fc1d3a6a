#include "tfdig/graph/freeze/retype.h"

#include <algorithm>
#include <deque>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/graph/freeze/frozen_library.h"
#include "tfdig/graph/freeze/tables.h"
#include "tfdig/graph/restore.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

bool IsReference(const Variable& variable) { return variable.op != "VarHandleOp"; }

void RetypeList(NodeDef& node, const std::string& attribute, const Handles& handles) {
  for (int i = 0; i < static_cast<int>(handles.size()); ++i) {
    if (handles[i] == nullptr) continue;
    auto& list = *MutableAttr(node, attribute).mutable_list();
    if (i >= list.type_size()) {
      throw Damaged({.place = NodePlace(node),
                     .cause = fmt::format("its attribute '{}' lists too few types", attribute)});
    }
    list.set_type(i, handles[i]->dtype);
  }
}

// A handle was a scalar. Only a loop is sure to give back the variable that it took.
void RetypeOutputShapes(NodeDef& node, const Handles& outputs, bool is_loop) {
  const int listed = WrittenAttr(node, "output_shapes").list().shape_size();
  for (int i = 0; i < std::min(listed, static_cast<int>(outputs.size())); ++i) {
    if (outputs[i] == nullptr) continue;
    auto& shape = *MutableAttr(node, "output_shapes").mutable_list()->mutable_shape(i);
    shape.Clear();
    const std::optional<Shape>& known = outputs[i]->shape;
    if (is_loop && known) {
      SetShape(*known, shape);
    } else {
      shape.set_unknown_rank(true);
    }
  }
}

void Become(NodeDef& node, const char* op,
            std::initializer_list<std::pair<const char*, DataType>> types) {
  node.set_op(op);
  node.clear_attr();
  for (const auto& [attribute, type] : types) MutableAttr(node, attribute).set_type(type);
}

TensorProto& BecomeScalar(NodeDef& node, DataType dtype) {
  Become(node, "Const", {{"dtype", dtype}});
  TensorProto& tensor = *MutableAttr(node, "value").mutable_tensor();
  tensor.set_dtype(dtype);
  tensor.mutable_tensor_shape();
  return tensor;
}

// Retypes the nodes of a graph or of one function, each after its inputs.
class Retyper {
 public:
  Retyper(const GraphIndex& index, Nodes& nodes, FrozenLibrary& library)
      : index_(index), nodes_(nodes), library_(library) {}

  void RunOnGraph(std::deque<Variable>& variables) {
    variables_ = &variables;
    Run();
  }

  Handles RunOnFunction(FunctionDef& function, const Handles& arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] != nullptr) handles_[index_.size() + static_cast<int>(i)] = {arguments[i]};
    }
    Run();
    // The ops that stand in for others all call their output "output".
    const auto rename = [&](Edge edge, std::string& text) {
      if (!edge.is_control() && replaced_.contains(edge.node)) {
        text = nodes_[edge.node].name() + ":output:0";
      }
    };
    for (int number = 0; number < index_.size(); ++number) {
      int position = 0;
      for (const Edge edge : index_.inputs(number)) {
        std::string& text = *nodes_[number].mutable_input(position++);
        if (!text.starts_with('^')) rename(edge, text);
      }
    }
    int position = 0;
    for (const Edge edge : index_.results()) {
      rename(edge, (*function.mutable_ret())[function.signature().output_arg(position++).name()]);
    }
    return HandlesOf(index_.results());
  }

  // Gives each gather its axis. This comes last, as it moves inputs and adds nodes.
  void AddAxes() {
    for (const auto& [number, axis] : gathers_) {
      NodeDef& gather = nodes_[number];
      std::string name = gather.name() + "/axis";
      while (index_.Find(name) != kNoNode) name += '_';
      NodeDef& constant = *nodes_.Add();
      constant.set_name(name);
      BecomeScalar(constant, tensorflow::DT_INT32).add_int_val(axis);
      // The edge draws the constant into the loop or branch that the gather is in.
      const int indices = index_.inputs(number)[1].node;
      if (!index_.is_argument(indices)) constant.add_input("^" + nodes_[indices].name());
      gather.add_input(variables_ != nullptr ? name : name + ":output:0");
      auto& inputs = *gather.mutable_input();
      std::rotate(inputs.pointer_begin() + 2, inputs.pointer_end() - 1, inputs.pointer_end());
    }
  }

 private:
  void Run() {
    for (const int number : index_.Order(std::vector<bool>(index_.size(), true))) {
      NodeDef& node = nodes_[number];
      if (variables_ == nullptr && IsTableNode(node)) {
        throw Refused(node, "a table made inside a loop or a branch cannot be frozen",
                      kOtherOutputs);
      }
      Handles outputs = IsVariable(node) ? Declare(number) : Retype(number);
      if (AnyHandle(outputs)) handles_[number] = std::move(outputs);
    }
  }

  Handles HandlesOf(std::span<const Edge> edges) const {
    Handles handles;
    for (const Edge edge : edges) {
      const auto found = handles_.find(edge.node);
      const bool known = found != handles_.end() && edge.port >= 0 &&
                         static_cast<size_t>(edge.port) < found->second.size();
      handles.push_back(known ? found->second[edge.port] : nullptr);
    }
    return handles;
  }

  Handles Declare(int number) {
    NodeDef& node = nodes_[number];
    if (variables_ == nullptr) {
      throw Refused(node, "a variable made inside a loop or a branch cannot be frozen");
    }
    const Variable& variable =
        variables_->emplace_back(Variable{number, node.name(), node.op(), SharedName(node),
                                          WrittenAttr(node, "dtype").type(), VariableShape(node)});
    Become(node, "Const", {{"dtype", variable.dtype}});
    node.clear_experimental_type();
    return {&variable};
  }

  Handles Retype(int number) {
    NodeDef& node = nodes_[number];
    Handles inputs = HandlesOf(index_.data_inputs(number));
    Dereference(node, inputs);
    if (!AnyHandle(inputs)) {
      KeepFunctions(node);
      return {};
    }
    node.clear_experimental_type();
    if (auto outputs = PassOn(node, inputs)) return *outputs;
    if (auto outputs = PassToFunctions(node, inputs)) return *outputs;
    if (inputs[0] == nullptr || !ReplaceReader(number, *inputs[0])) {
      throw CannotTake(node, **std::ranges::find_if(inputs, std::identity{}));
    }
    replaced_.insert(number);
    return {};
  }

  // An op that takes a value reads a reference by itself, and needs no change.
  void Dereference(const NodeDef& node, Handles& inputs) const {
    for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
      if (inputs[i] == nullptr || !IsReference(*inputs[i])) continue;
      const OpDef* op = index_.ops().Find(node.op());
      const bool by_reference =
          node.op() == "RefMerge" ||
          (op != nullptr && i < op->input_arg_size() && op->input_arg(i).is_ref());
      if (!by_reference) inputs[i] = nullptr;
    }
  }

  void KeepFunctions(const NodeDef& node) {
    if (index_.ops().Function(node.op()) != nullptr) library_.Specialize(node, node.op(), {});
    for (const std::string_view name : FunctionAttributes(node)) {
      const bool is_op = index_.ops().Function(name) == nullptr && IsStockOp(name);
      if (!is_op) library_.Specialize(node, std::string(name), {});
    }
  }

  static std::optional<Handles> PassOn(NodeDef& node, const Handles& inputs) {
    if (node.op() == "IdentityN") {
      RetypeList(node, "T", inputs);
      return inputs;
    }
    const std::string op = node.op().substr(node.op().starts_with("Ref") ? 3 : 0);
    if (!IsOneOf(op, {"Identity", "Enter", "Exit", "NextIteration", "Switch", "Merge",
                      "StopGradient", "Snapshot"})) {
      return std::nullopt;
    }
    const Variable* variable = *std::ranges::find_if(inputs, std::identity{});
    node.set_op(op);
    MutableAttr(node, "T").set_type(variable->dtype);
    return Handles(op == "Switch" ? 2 : 1, variable);
  }

  std::optional<Handles> PassToFunctions(NodeDef& node, const Handles& inputs) {
    const auto specialize = [&](tensorflow::NameAttrList& function, const Handles& arguments) {
      const FrozenLibrary::Copy& copy = library_.Specialize(node, function.name(), arguments);
      function.set_name(copy.name);
      return copy.outputs;
    };
    const auto named = [&](const char* attribute) {
      return MutableAttr(node, attribute).mutable_func();
    };
    if (index_.ops().Function(node.op()) != nullptr) {
      const FrozenLibrary::Copy& copy = library_.Specialize(node, node.op(), inputs);
      node.set_op(copy.name);
      return copy.outputs;
    }
    if (IsOneOf(node.op(), {"While", "StatelessWhile"})) {
      specialize(*named("cond"), inputs);
      if (TypesKey(specialize(*named("body"), inputs), true) != TypesKey(inputs, true)) {
        throw Refused(node, "its body does not give back the variables that it takes");
      }
      RetypeList(node, "T", inputs);
      RetypeOutputShapes(node, inputs, true);
      return inputs;
    }

    std::vector<tensorflow::NameAttrList*> branches;
    const bool is_call = IsOneOf(node.op(), {"PartitionedCall", "StatefulPartitionedCall"});
    if (is_call) {
      branches = {named("f")};
    } else if (IsOneOf(node.op(), {"If", "StatelessIf"})) {
      branches = {named("then_branch"), named("else_branch")};
    } else if (IsOneOf(node.op(), {"Case", "StatelessCase"})) {
      for (auto& branch : *MutableAttr(node, "branches").mutable_list()->mutable_func()) {
        branches.push_back(&branch);
      }
    }
    if (branches.empty()) return std::nullopt;
    const Handles arguments(inputs.begin() + (is_call ? 0 : 1), inputs.end());
    const Handles outputs = specialize(*branches[0], arguments);
    for (size_t i = 1; i < branches.size(); ++i) {
      if (TypesKey(specialize(*branches[i], arguments), false) != TypesKey(outputs, false)) {
        throw Refused(node, "its branches give variables of different dtypes");
      }
    }
    RetypeList(node, "Tin", arguments);
    RetypeList(node, "Tout", outputs);
    RetypeOutputShapes(node, outputs, false);
    return outputs;
  }

  // False if the node does more with its first input than read it.
  bool ReplaceReader(int number, const Variable& variable) {
    NodeDef& node = nodes_[number];
    const OpCatalog& ops = index_.ops();
    const size_t input_count = index_.data_inputs(number).size();
    const DataType index_type = WrittenAttr(node, "Tindices").type();
    if (IsOneOf(node.op(), {"ReadVariableOp", "DisableCopyOnRead"})) {
      Become(node, "Identity", {{"T", variable.dtype}});
    } else if (node.op() == "VariableShape") {
      Become(node, "Shape",
             {{"T", variable.dtype}, {"out_type", ops.Attr(node, "out_type").type()}});
    } else if (node.op() == "ResourceGatherNd") {
      Become(node, "GatherNd", {{"Tparams", variable.dtype}, {"Tindices", index_type}});
    } else if (node.op() == "ResourceGather" && input_count == 2) {
      const int64_t batch_dims = ops.Attr(node, "batch_dims").i();
      if (batch_dims < 0 || batch_dims > INT32_MAX) throw Refused(node, "batch_dims is no axis");
      Become(
          node, "GatherV2",
          {{"Tparams", variable.dtype}, {"Tindices", index_type}, {"Taxis", tensorflow::DT_INT32}});
      if (batch_dims != 0) MutableAttr(node, "batch_dims").set_i(batch_dims);
      gathers_.emplace_back(number, static_cast<int>(batch_dims));
    } else if (input_count == 1 &&
               IsOneOf(node.op(), {"VarIsInitializedOp", "IsVariableInitialized"})) {
      BecomeScalar(node, tensorflow::DT_BOOL).add_bool_val(true);
      node.set_input(0, "^" + node.input(0).substr(0, node.input(0).find(':')));
    } else {
      return false;
    }
    return true;
  }

  const GraphIndex& index_;
  Nodes& nodes_;
  FrozenLibrary& library_;
  std::deque<Variable>* variables_ = nullptr;  // null in a function
  std::unordered_map<int, Handles> handles_;
  std::set<int> replaced_;
  std::vector<std::pair<int, int>> gathers_;  // the node and its axis
};

}  // namespace

Handles RetypeBody(const GraphIndex& original, const Handles& arguments, FrozenLibrary& library,
                   FunctionDef& copy) {
  Retyper retyper(original, *copy.mutable_node_def(), library);
  Handles outputs =
      At("", FunctionPlace(copy), [&] { return retyper.RunOnFunction(copy, arguments); });
  retyper.AddAxes();
  return outputs;
}

std::vector<Variable> ReplaceVariables(const OpCatalog& ops, GraphDef& graph) {
  const GraphIndex index(graph, ops);
  FrozenLibrary library(ops, *graph.mutable_library());
  std::deque<Variable> variables;
  Retyper retyper(index, *graph.mutable_node(), library);
  retyper.RunOnGraph(variables);
  retyper.AddAxes();
  return {variables.begin(), variables.end()};
}

}  // namespace tfdig::graph
