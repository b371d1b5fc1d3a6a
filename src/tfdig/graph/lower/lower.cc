#include "tfdig/graph/lower/lower.h"

#include <algorithm>
#include <unordered_map>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/freeze/inline.h"
#include "tfdig/graph/lower/lower_plan.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

using tensorflow::GraphTransferConstNodeInfo;
using tensorflow::GraphTransferInfo;

constexpr size_t kTransferRank = 4;
// TensorFlow's own source and sink nodes took two ids.
constexpr int kUnusedIds = 2;

Shape FourAxes(const NodeDef& node, Shape shape) {
  if (shape.size() > kTransferRank) {
    throw Refused(node, fmt::format("its shape is {}, and a transfer has four axes at most",
                                    ShapeText(shape)));
  }
  shape.insert(shape.begin(), kTransferRank - shape.size(), 1);
  return shape;
}

// A node of the transfer. Here the node of an edge is an id.
struct Operation {
  int id;
  std::string name;
  std::string type;
  int soc_op_id;
  std::vector<Edge> inputs;
  std::vector<int32_t> output_sizes;
  int padding_id = 0;
};

class TransferWriter {
 public:
  TransferWriter(const GraphIndex& index, const LowerPlan& plan, GraphTransferInfo& out)
      : index_(index), plan_(plan), out_(out), ids_(index.size()) {
    for (const int number : plan.inputs) ids_[number] = next_id_++;
    next_id_ += kUnusedIds;
    for (const int number : plan.order) ids_[number] = next_id_++;
  }

  void Write(const LowerOptions& options) {
    Progress progress("lowering", CheckConstants());
    for (const int number : plan_.order) {
      if (index_.node(number).op() == "Const") {
        progress.Advance(AddGraphConstant(number));
      } else {
        AddOperation(Translate(number));
      }
    }
    AddInputs(options);
    for (const Edge output : plan_.outputs) {
      Describe(output, TensorText({index_.node(output.node).name(), output.port}),
               *out_.add_graph_output_node_info());
    }
    auto& nodes = *out_.mutable_node_info();
    std::sort(nodes.pointer_begin(), nodes.pointer_end(),
              [](const auto* a, const auto* b) { return a->node_id() < b->node_id(); });
  }

 private:
  const TensorType& TypeOf(Edge edge) const { return plan_.types[edge.node][edge.port]; }

  int SocOpId(const std::string& op) const {
    const auto found = plan_.op_ids.find(op);
    if (found != plan_.op_ids.end()) return found->second;
    throw Unsupported(
        {.cause = fmt::format("the op table lacks {}, which the transfer needs", op)});
  }

  // Refuses before any is expanded. Returns their size.
  uint64_t CheckConstants() const {
    uint64_t total = 0;
    ExpansionBudget budget;
    for (const int number : plan_.order) {
      const NodeDef& node = index_.node(number);
      if (node.op() != "Const") continue;
      total += ByteSize(node, TypeOf({number, 0}));
      At("", NodePlace(node), [&] { budget.Charge(WrittenAttr(node, "value").tensor()); });
      if (total > kMaxMessageSize) throw Refused(node, "with it, the transfer passes 2 GiB");
    }
    return total;
  }

  GraphTransferConstNodeInfo& AddConstant(int id, const std::string& name, const Shape& shape) {
    GraphTransferConstNodeInfo& constant = *out_.add_const_node_info();
    constant.set_name(name);
    constant.set_node_id(id);
    constant.mutable_shape()->Add(shape.begin(), shape.end());
    return constant;
  }

  size_t AddGraphConstant(int number) {
    const NodeDef& node = index_.node(number);
    const TensorType& type = TypeOf({number, 0});
    auto& constant = AddConstant(ids_[number], node.name(), FourAxes(node, type.shape));
    constant.set_dtype(type.dtype);
    constant.set_data(std::string(DecodeTensor(WrittenAttr(node, "value").tensor()).view));
    return constant.data().size();
  }

  // A constant that the graph does not have. Those of one name are made once.
  Edge Extra(const std::string& name, const Shape& shape, const std::string& data = "",
             DataType dtype = tensorflow::DT_INVALID) {
    const auto [entry, is_new] = extras_.emplace(name, next_id_);
    if (is_new) {
      RefuseClash(name);
      auto& constant = AddConstant(next_id_++, name, shape);
      constant.set_data(data);
      constant.set_dtype(dtype);
    }
    return {entry->second, 0};
  }

  void RefuseClash(const std::string& name) const {
    if (const int number = index_.Find(name); number != kNoNode && ids_[number] != 0) {
      throw Refused(index_.node(number), "the transfer needs this name for a node of its own");
    }
  }

  Edge WindowConstant(const NodeDef& node, const std::string& attribute) {
    const auto& listed = WrittenAttr(node, attribute).list().i();
    const Shape shape(listed.begin(), listed.end());
    if (shape.size() != kTransferRank || std::ranges::min(shape) < 0) {
      throw Refused(node, fmt::format("'{}' must be four sizes", attribute));
    }
    return Extra(fmt::format("const_shape_{}x{}x{}x{}", shape[0], shape[1], shape[2], shape[3]),
                 shape);
  }

  void AddWindow(const NodeDef& node, Operation& operation) {
    const std::string& padding = WrittenAttr(node, "padding").s();
    operation.padding_id = padding == "VALID" ? 1 : padding == "SAME" ? 2 : 3;
    const Edge strides = WindowConstant(node, "strides");  // made first, but listed last
    if (node.attr().contains("ksize")) operation.inputs.push_back(WindowConstant(node, "ksize"));
    operation.inputs.push_back(strides);
  }

  // The target wants margins for all four axes.
  void WidenMargins(int number, Operation& operation) {
    const NodeDef& node = index_.node(number);
    const Edge edge = index_.inputs(number)[1];
    const NodeDef& source = index_.node(edge.node);
    const TensorType& margins = TypeOf(edge);
    if (source.op() != "Const" || !margins.values)
      throw Refused(node, "its margins must be a Const");
    FourAxes(node, TypeOf({number, 0}).shape);
    if (margins.shape[0] == kTransferRank) return;
    if (margins.dtype != tensorflow::DT_INT32) {
      throw Refused(node, "below rank 4, its margins must be int32");
    }
    std::string data((2 * kTransferRank - margins.values->size()) * sizeof(int32_t), '\0');
    for (const int64_t margin : *margins.values) AppendFixed(data, static_cast<int32_t>(margin));
    operation.inputs[1] = Extra(fmt::format("const_tensor__{}_{}_1", source.name(), node.name()),
                                {1, 1, kTransferRank, 2}, data, tensorflow::DT_INT32);
  }

  Operation Translate(int number) {
    const NodeDef& node = index_.node(number);
    Operation operation{ids_[number], node.name(), node.op(), SocOpId(node.op())};
    for (const Edge edge : index_.data_inputs(number)) {
      operation.inputs.push_back({ids_[edge.node], edge.port});
    }
    for (const TensorType& type : plan_.types[number]) {
      operation.output_sizes.push_back(ByteSize(node, type));
    }
    if (node.op() == "Pad") {
      WidenMargins(number, operation);
    } else if (node.attr().contains("padding") && node.attr().contains("strides")) {
      AddWindow(node, operation);
    } else if (IsOneOf(node.op(), {"Transpose", "ExpandDims"})) {
      std::string rank;
      AppendFixed(rank, static_cast<int32_t>(TypeOf(index_.inputs(number)[0]).shape.size()));
      operation.inputs.push_back(
          Extra(fmt::format("const_val_{}_2", operation.id), {1, 1, 1, 1}, rank));
    } else if (node.op() == "Reshape") {
      const Shape shape = FourAxes(node, TypeOf({number, 0}).shape);
      if (shape == Shape{1, 1, 1, shape[3]}) operation.soc_op_id = SocOpId("FLATTEN");
    }
    return operation;
  }

  // One node takes all the inputs, and each input then reads a port of it.
  void AddInputs(const LowerOptions& options) {
    Operation all{0, "graph_transfer_aggregated_input", "RemoteFusedGraphExecute",
                  SocOpId("INPUT")};
    RefuseClash(all.name);
    for (const int number : plan_.inputs) {
      all.output_sizes.push_back(ByteSize(index_.node(number), TypeOf({number, 0})));
    }
    AddOperation(all);
    for (int i = 0; i < static_cast<int>(plan_.inputs.size()); ++i) {
      const int number = plan_.inputs[i];
      AddOperation({ids_[number],
                    index_.node(number).name(),
                    "Identity",
                    SocOpId("Identity"),
                    {Edge{0, i}},
                    {all.output_sizes[i]}});
      Describe({number, 0}, options.inputs[i].name, *out_.add_graph_input_node_info());
    }
  }

  void AddOperation(const Operation& operation) {
    auto& node = *out_.add_node_info();
    node.set_name(operation.name);
    node.set_node_id(operation.id);
    node.set_type_name(operation.type);
    node.set_soc_op_id(operation.soc_op_id);
    node.set_padding_id(operation.padding_id);
    node.set_input_count(static_cast<int>(operation.inputs.size()));
    node.set_output_count(static_cast<int>(operation.output_sizes.size()));

    auto& inputs = *out_.add_node_input_info();
    inputs.set_node_id(operation.id);
    for (const Edge edge : operation.inputs) {
      auto& input = *inputs.add_node_input();
      input.set_node_id(edge.node);
      input.set_output_port(edge.port);
    }
    auto& outputs = *out_.add_node_output_info();
    outputs.set_node_id(operation.id);
    for (const int32_t size : operation.output_sizes) outputs.add_max_byte_size(size);
  }

  template <typename End>
  void Describe(Edge edge, const std::string& name, End& end) const {
    end.set_name(name);
    end.set_dtype(TypeOf(edge).dtype);
    for (const int64_t size : FourAxes(index_.node(edge.node), TypeOf(edge).shape)) {
      end.add_shape(size);
    }
  }

  const GraphIndex& index_;
  const LowerPlan& plan_;
  GraphTransferInfo& out_;
  std::vector<int> ids_;  // by node; 0 for one that is left out
  int next_id_ = 1;
  std::unordered_map<std::string, int> extras_;
};

}  // namespace

LoweredGraph LowerGraph(const GraphDef& graph, const LowerOptions& options) {
  const OpCatalog ops(graph);
  const GraphIndex index(graph, ops);
  const LowerPlan plan = PlanLowering(index, options);
  LoweredGraph lowered;
  TransferWriter(index, plan, lowered.transfer).Write(options);
  lowered.warnings = LostAttributes(index, plan.order);
  if (!lowered.warnings.empty() && !options.lose_attributes) {
    throw Unsupported(
        {.cause = "it would compute something else: " + Join(lowered.warnings, ", and "),
         .way_out = "--lose-attributes writes it all the same, as TensorFlow does"});
  }
  return lowered;
}

}  // namespace tfdig::graph
