#include "tfdig/report/node_types.h"

#include <algorithm>
#include <array>

#include "tfdig/graph/shapes/shapes.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::report {
namespace {

constexpr int64_t kMostPorts = 64;
constexpr size_t kMostAxes = 254;

// Shape inference needs every size. So it runs once with each of these in place of the unknown
// ones, and a size that comes out differently is unknown too. The last is too small for some ops,
// and serves only to show that a size is capped.
constexpr std::array<int64_t, 3> kStandIns = {32, 360, 1};
using Trial = std::vector<graph::TensorTypes>;  // by node; empty where it failed

ValueTypes RecordedTypes(const graph::OpCatalog& ops, const graph::NodeDef& node) {
  if (node.op() == "Const") {
    const graph::TensorProto& tensor = graph::WrittenAttr(node, "value").tensor();
    return {{tensor.dtype(), ShapeOf(tensor.tensor_shape())}};
  }
  if (graph::IsPlaceholder(node) || graph::IsVariable(node)) {
    const graph::AttrValue& shape = graph::WrittenAttr(node, "shape");
    return {{graph::WrittenAttr(node, "dtype").type(),
             shape.has_shape() ? ShapeOf(shape.shape()) : std::nullopt}};
  }
  const auto& shapes = graph::WrittenAttr(node, "_output_shapes").list().shape();
  ValueTypes types(
      std::clamp<int64_t>(ops.OutputCount(node).value_or(shapes.size()), 0, kMostPorts));
  for (int port = 0; port < std::ssize(types); ++port) {
    types[port].dtype = ops.OutputType(node, port);
    if (port < shapes.size()) types[port].shape = ShapeOf(shapes[port]);
  }
  return types;
}

bool HaveShapes(const ValueTypes& types) {
  return std::ranges::all_of(types, [](const ValueType& type) { return type.shape.has_value(); });
}

graph::TensorTypes WithStandIn(const ValueTypes& types, int64_t stand_in) {
  graph::TensorTypes tried;
  for (const auto& [dtype, shape] : types) {
    if (!shape || shape->size() > kMostAxes) break;
    if (std::ranges::any_of(*shape, [](int64_t size) { return size > INT32_MAX; })) break;
    tried.push_back({*shape, std::nullopt, static_cast<graph::DataType>(dtype)});
    std::ranges::replace_if(
        tried.back().shape, [](int64_t size) { return size < 0; }, stand_in);
  }
  return tried;
}

graph::TensorTypes Infer(const graph::GraphIndex& index, int number, const Trial& trial) {
  const graph::NodeDef& node = index.node(number);
  std::vector<const graph::TensorType*> inputs;
  for (const graph::Edge edge : index.data_inputs(number)) {
    if (edge.node == graph::kNoNode || edge.port < 0 || edge.port >= std::ssize(trial[edge.node]))
      return {};
    inputs.push_back(&trial[edge.node][edge.port]);
  }
  if (!inputs.empty() && graph::StartsWithAny(node.op(), {"FusedBatchNormV", "ReadVariableOp"}))
    return {*inputs[0]};
  if (!graph::CanInfer(index.ops(), node) || index.ops().OutputCount(node) > kMostPorts) return {};
  try {
    return graph::InferOutputs(index.ops(), node, std::move(inputs));
  } catch (const Error&) {
    return {};  // the shape stays unknown, and damage is for `verify` to name
  }
}

std::optional<Shape> AgreedShape(const std::vector<Trial>& trials, size_t node, size_t port) {
  if (port >= trials[0][node].size() || port >= trials[1][node].size()) return std::nullopt;
  Shape shape = trials[0][node][port].shape;
  for (const Trial& trial : trials) {
    if (port >= trial[node].size()) continue;
    const Shape& other = trial[node][port].shape;
    if (other.size() != shape.size()) return std::nullopt;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != other[axis]) shape[axis] = -1;
    }
  }
  return shape;
}

}  // namespace

ValueTypes ArgumentTypes(const graph::FunctionDef& function) {
  ValueTypes types;
  for (const auto& argument : function.signature().input_arg()) {
    const auto attributes = function.arg_attr().find(static_cast<uint32_t>(types.size()));
    ValueType& type = types.emplace_back(ValueType{argument.type()});
    if (argument.handle_data_size() == 1) {
      type = {argument.handle_data(0).dtype(), ShapeOf(argument.handle_data(0).shape())};
    } else if (argument.type() != tensorflow::DT_RESOURCE &&
               attributes != function.arg_attr().end()) {
      const auto shapes = attributes->second.attr().find("_output_shapes");
      if (shapes != attributes->second.attr().end() && shapes->second.list().shape_size() == 1)
        type.shape = ShapeOf(shapes->second.list().shape(0));
    }
  }
  return types;
}

std::vector<ValueTypes> OutputTypes(const graph::GraphIndex& index, const ValueTypes& arguments) {
  std::vector<ValueTypes> types;
  types.reserve(index.size() + arguments.size());
  for (int i = 0; i < index.size(); ++i) types.push_back(RecordedTypes(index.ops(), index.node(i)));
  const bool are_recorded = std::ranges::all_of(types, HaveShapes);
  for (const ValueType& argument : arguments) types.push_back({argument});
  if (are_recorded) return types;

  const std::vector<int> order =
      index.Order(std::vector<bool>(index.size(), true), nullptr, [](const Problem&) {});
  std::vector<Trial> trials(kStandIns.size(), Trial(types.size()));
  const auto fill_in = [&](size_t node) {
    for (size_t i = 0; i < trials.size(); ++i) {
      if (trials[i][node].empty()) trials[i][node] = WithStandIn(types[node], kStandIns[i]);
    }
  };
  for (size_t argument = index.size(); argument < types.size(); ++argument) fill_in(argument);
  for (const int node : order) {
    for (Trial& trial : trials) trial[node] = Infer(index, node, trial);
    for (size_t port = 0; port < types[node].size(); ++port) {
      if (!types[node][port].shape) types[node][port].shape = AgreedShape(trials, node, port);
    }
    fill_in(node);
  }
  return types;
}

}  // namespace tfdig::report
