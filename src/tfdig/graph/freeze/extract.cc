#include "tfdig/graph/freeze/extract.h"

#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/graph/freeze/inline.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

NodeDef MakePlaceholder(std::string name, DataType dtype, const std::optional<Shape>& shape) {
  NodeDef node;
  node.set_name(std::move(name));
  node.set_op("Placeholder");
  MutableAttr(node, "dtype").set_type(dtype);
  if (shape) SetShape(*shape, *MutableAttr(node, "shape").mutable_shape());
  return node;
}

class Extractor {
 public:
  explicit Extractor(const GraphIndex& source) : source_(source) {}

  GraphDef Run(Cut& cut) {
    std::vector<int> roots = cut.kept;
    for (Endpoint& input : cut.inputs) Feed(input, roots);
    for (Endpoint& output : cut.outputs) {
      const Edge edge = source_.Resolve(output.tensor);
      if (!fed_.contains(edge)) roots.push_back(edge.node);
      output.tensor = NewName(edge);
    }
    const std::vector<bool> needed = source_.Closure(roots, [&](int reader, Edge edge) {
      return !replaced_.contains(reader) && !fed_.contains(edge);
    });
    CheckCalls(source_, needed);

    Inliner inliner(source_.ops(), names_, ReserveNames(needed), graph_);
    for (int number = 0; number < source_.size(); ++number) {
      if (needed[number]) inliner.Add(Copy(number));
    }
    for (NodeDef& node : *graph_.mutable_node()) {
      for (std::string& input : *node.mutable_input()) input = inliner.Direct(input);
    }

    std::vector<std::string> wanted;
    for (const int number : cut.kept) wanted.push_back(source_.node(number).name());
    for (const Endpoint& input : cut.inputs) wanted.push_back(input.tensor);
    for (Endpoint& output : cut.outputs) {
      const std::string& direct = inliner.Direct(output.tensor);
      if (direct != output.tensor) output.tensor = TensorText({direct, 0});
      wanted.push_back(output.tensor);
    }
    PruneTo(source_.ops(), wanted, graph_);
    return std::move(graph_);
  }

 private:
  void Feed(Endpoint& input, std::vector<int>& roots) {
    const Edge edge = source_.Resolve(input.tensor);
    const NodeDef& node = source_.node(edge.node);
    DataType dtype = source_.ops().OutputType(node, edge.port);
    if (dtype == tensorflow::DT_INVALID) dtype = static_cast<DataType>(input.dtype);
    if (edge.is_control() || dtype == tensorflow::DT_INVALID) {
      throw Refused(node, "it cannot be an input, as it has no output of a known dtype");
    }
    if (source_.ops().OutputCount(node) == 1) {
      roots.push_back(edge.node);
      if (!IsPlaceholder(node))
        replaced_[edge.node] = MakePlaceholder(node.name(), dtype, input.shape);
    } else if (!fed_.contains(edge)) {
      // The node's other outputs may be needed, so this one gets a Placeholder of its own.
      std::string name = fmt::format("{}_{}", node.name(), edge.port);
      while (source_.Find(name) != kNoNode) name += '_';
      fed_[edge] = names_.Unique(name);
      *graph_.add_node() = MakePlaceholder(fed_[edge], dtype, input.shape);
    }
    input.tensor = NewName(edge);
  }

  std::string NewName(Edge edge) const {
    if (const auto fed = fed_.find(edge); fed != fed_.end()) return TensorText({fed->second, 0});
    const std::string& name = source_.node(edge.node).name();
    return edge.is_control() ? name : TensorText({name, edge.port});
  }

  // Also tells whether the nodes have loops or branches of TensorFlow 1.
  bool ReserveNames(const std::vector<bool>& needed) {
    bool has_frames = false;
    VisitReachable(source_, needed, {}, [&](const NodeDef& node) {
      has_frames |= IsOneOf(node.op(), {"Enter", "RefEnter", "Switch", "RefSwitch"});
    });
    for (int number = 0; number < source_.size(); ++number) {
      names_.Reserve(source_.node(number).name());
    }
    return has_frames;
  }

  NodeDef Copy(int number) const {
    if (const auto found = replaced_.find(number); found != replaced_.end()) return found->second;
    NodeDef node = source_.node(number);
    const auto edges = source_.inputs(number);
    for (int i = 0; i < node.input_size(); ++i) {
      if (const auto fed = fed_.find(edges[i]); fed != fed_.end()) node.set_input(i, fed->second);
    }
    return node;
  }

  const GraphIndex& source_;
  GraphDef graph_;
  NameMaker names_;
  std::map<int, NodeDef> replaced_;
  std::map<Edge, std::string> fed_;
};

}  // namespace

void PruneTo(const OpCatalog& ops, const std::vector<std::string>& tensors, GraphDef& graph) {
  const GraphIndex index(graph, ops);
  std::vector<int> roots;
  roots.reserve(tensors.size());
  for (const std::string& tensor : tensors) roots.push_back(index.Resolve(tensor).node);
  const std::vector<bool> needed = index.Closure(std::move(roots));
  int kept = 0;
  for (int number = 0; number < index.size(); ++number) {
    if (needed[number]) graph.mutable_node()->SwapElements(kept++, number);
  }
  graph.mutable_node()->DeleteSubrange(kept, index.size() - kept);
}

GraphDef Extract(const GraphIndex& source, Cut& cut) { return Extractor(source).Run(cut); }

}  // namespace tfdig::graph
