#include "tfdig/graph/copy/drop_variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/graph/freeze/extract.h"
#include "tfdig/graph/restore.h"
#include "tfdig/graph/signatures.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

using tensorflow::MetaGraphDef;
using NodeNames = std::set<std::string, std::less<>>;

template <typename List, typename Predicate>
void EraseWhere(List& list, const Predicate& is_doomed) {
  list.erase(std::remove_if(list.begin(), list.end(), is_doomed), list.end());
}

// The graph may change while this lives, but then it must not be asked again.
struct Indexed {
  explicit Indexed(const MetaGraphDef& meta)
      : ops(meta.graph_def(), meta.meta_info_def().stripped_op_list()),
        index(meta.graph_def(), ops) {}

  OpCatalog ops;
  GraphIndex index;
};

NodeNames VariablesOfKeys(const Keys& keys, const MetaGraphDef& meta) {
  const Indexed graph(meta);
  NodeNames variables;
  for (const RestoredTensor& tensor : TraceRestore(graph.index, meta)) {
    if (keys.contains(tensor.key) && !tensor.variable.empty()) variables.insert(tensor.variable);
  }
  for (const Signature& signature : SignaturesOf(meta)) {
    std::vector<int> outputs;
    for (const Endpoint& output : PlainTensors(signature.outputs))
      outputs.push_back(graph.index.Find(ParseTensorName(output.tensor).node));
    const std::vector<bool> needed = graph.index.Closure(outputs);
    for (const std::string& name : variables) {
      if (const int number = graph.index.Find(name); number == kNoNode || !needed[number]) continue;
      throw Unsupported({.place = fmt::format("signature '{}'", signature.key),
                         .cause = fmt::format("it uses the optimizer's variable '{}'", name),
                         .way_out = "export the model without its training step"});
    }
  }
  return variables;
}

// TensorFlow 2 saves and restores in functions. Their nodes are easier to edit in the graph itself.
void InlineSaver(MetaGraphDef& meta) {
  std::vector<std::pair<int, NodeDef>> changes;  // kNoNode for a new one
  NodeNames inlined;
  {
    const Indexed graph(meta);
    Cut cut;
    for (const std::string& name :
         {meta.saver_def().restore_op_name(), meta.saver_def().save_tensor_name()}) {
      const int number = graph.index.Find(ParseTensorName(name).node);
      if (number == kNoNode) continue;
      cut.kept.push_back(number);
      if (const FunctionDef* function = graph.ops.Callee(graph.index.node(number)))
        inlined.insert(function->signature().name());
    }
    GraphDef flat = Extract(graph.index, cut);
    for (NodeDef& node : *flat.mutable_node()) {
      const int number = graph.index.Find(node.name());
      if (number == kNoNode || graph.ops.Callee(graph.index.node(number)) != nullptr)
        changes.emplace_back(number, std::move(node));
    }
  }
  GraphDef& graph = *meta.mutable_graph_def();
  for (auto& [number, node] : changes)
    *(number == kNoNode ? graph.add_node() : graph.mutable_node(number)) = std::move(node);
  if (inlined.empty()) return;
  EraseWhere(*graph.mutable_library()->mutable_function(), [&](const FunctionDef& function) {
    const std::string& name = function.signature().name();
    return inlined.contains(name) && name.find("__traced_") != name.npos;
  });
}

// Takes the dropped keys out of the lists that save and restore ops go by.
class SaverEditor {
 public:
  SaverEditor(const Keys& keys, MetaGraphDef& meta, NodeNames& doomed)
      : keys_(keys), graph_(*meta.mutable_graph_def()), indexed_(meta), doomed_(doomed) {}

  void Run() {
    const GraphIndex& index = indexed_.index;
    for (int number = 0; number < index.size(); ++number) {
      if (IsOneOf(index.node(number).op(), {"SaveV2", "RestoreV2"})) Shorten(number);
    }
    for (int number = 0; number < index.size(); ++number) {
      NodeDef& node = *graph_.mutable_node(number);
      for (std::string& input : *node.mutable_input()) {
        const TensorName name = ParseTensorName(input);
        const auto ports = new_ports_.find(name.node);
        if (ports == new_ports_.end() || name.port == kControlPort) continue;
        const int port = ports->second.at(name.port);
        if (port < 0) doomed_.insert(node.name());
        if (port >= 0) input = InputText(name.node, port);
      }
    }
    for (NodeDef& node : added_) *graph_.add_node() = std::move(node);
  }

 private:
  // Null unless that input is a constant.
  const NodeDef* ConstantAt(int number, size_t position) const {
    const auto inputs = indexed_.index.data_inputs(number);
    const NodeDef* node =
        position < inputs.size() ? &indexed_.index.node(inputs[position].node) : nullptr;
    return node != nullptr && node->op() == "Const" ? node : nullptr;
  }

  static std::vector<std::string> StringsOf(const NodeDef& constant) {
    const Bytes bytes = DecodeTensor(WrittenAttr(constant, "value").tensor());
    std::vector<std::string> strings;
    for (std::string_view rest = bytes.view; !rest.empty();)
      strings.emplace_back(TakeCanonicalString(rest));
    return strings;
  }

  // The constant may have other readers, so the shorter list is a new node.
  std::string AddShorter(const NodeDef& constant, const std::string& reader, const char* what,
                         const std::vector<int>& ports) {
    const std::vector<std::string> strings = StringsOf(constant);
    NodeDef& node = added_.emplace_back(constant);
    std::string name = fmt::format("{}/kept_{}", reader, what);
    while (indexed_.index.Find(name) != kNoNode) name += '_';
    node.set_name(name);
    node.mutable_attr()->erase("_output_shapes");
    TensorProto& tensor = *MutableAttr(node, "value").mutable_tensor();
    tensor.Clear();
    tensor.set_dtype(tensorflow::DT_STRING);
    for (size_t i = 0; i < std::min(strings.size(), ports.size()); ++i) {
      if (ports[i] >= 0) tensor.add_string_val(strings[i]);
    }
    SetShape({tensor.string_val_size()}, *tensor.mutable_tensor_shape());
    return name;
  }

  void Shorten(int number) {
    constexpr int kFirstValue = 3;  // among the inputs of a save op
    NodeDef& node = *graph_.mutable_node(number);
    const NodeDef* names = ConstantAt(number, 1);
    const NodeDef* slices = ConstantAt(number, 2);
    if (names == nullptr || slices == nullptr) return;
    const auto& listed = WrittenAttr(node, "dtypes").list().type();
    const std::vector<int> types(listed.begin(), listed.end());
    std::vector<int> ports;
    int count = 0;
    for (const std::string& key : StringsOf(*names))
      ports.push_back(keys_.contains(key) ? -1 : count++);
    if (count == std::ssize(ports)) return;
    const bool saves = node.op() == "SaveV2";
    if (std::ssize(types) != std::ssize(ports) ||
        (saves && node.input_size() < kFirstValue + std::ssize(types)))
      throw Damaged(
          {.place = NodePlace(node), .cause = "it does not have one key for each tensor"});
    if (count == 0) doomed_.insert(node.name());
    node.set_input(1, AddShorter(*names, node.name(), "names", ports));
    node.set_input(2, AddShorter(*slices, node.name(), "slices", ports));
    node.mutable_attr()->erase("_output_shapes");
    auto& kept_types = *MutableAttr(node, "dtypes").mutable_list()->mutable_type();
    kept_types.Clear();
    const std::vector<std::string> inputs(node.input().begin(), node.input().end());
    node.clear_input();
    for (int i = 0; i < std::ssize(inputs); ++i) {
      const bool is_value = saves && i >= kFirstValue && i - kFirstValue < std::ssize(types);
      if (!is_value || ports[i - kFirstValue] >= 0) node.add_input(inputs[i]);
    }
    for (int i = 0; i < std::ssize(types); ++i) {
      if (ports[i] >= 0) kept_types.Add(types[i]);
    }
    if (!saves) new_ports_[node.name()] = std::move(ports);
  }

  const Keys& keys_;
  GraphDef& graph_;
  Indexed indexed_;
  NodeNames& doomed_;
  std::map<std::string, std::vector<int>, std::less<>> new_ports_;
  std::vector<NodeDef> added_;
};

// Adds all that takes a value from a doomed node, however indirectly.
void DoomReaders(const GraphDef& graph, NodeNames& doomed) {
  std::multimap<std::string_view, const NodeDef*> readers;
  for (const NodeDef& node : graph.node()) {
    for (const std::string& input : node.input()) {
      if (!input.starts_with('^')) readers.emplace(ParseTensorName(input).node, &node);
    }
  }
  std::vector<std::string> pending(doomed.begin(), doomed.end());
  while (!pending.empty()) {
    const auto [first, last] = readers.equal_range(pending.back());
    pending.pop_back();
    for (auto reader = first; reader != last; ++reader) {
      if (doomed.insert(reader->second->name()).second) pending.push_back(reader->second->name());
    }
  }
}

void RemoveNodes(const NodeNames& doomed, MetaGraphDef& meta) {
  const auto is_doomed = [&](std::string_view name) {
    return doomed.contains(ParseTensorName(name).node);
  };
  Nodes& nodes = *meta.mutable_graph_def()->mutable_node();
  EraseWhere(nodes, [&](const NodeDef& node) { return doomed.contains(node.name()); });
  for (NodeDef& node : nodes) {
    EraseWhere(*node.mutable_input(), is_doomed);
    if (!node.attr().contains("_class")) continue;
    EraseWhere(
        *MutableAttr(node, "_class").mutable_list()->mutable_s(),
        [&](const std::string& place) { return is_doomed(place.substr(place.find('@') + 1)); });
  }
  // What is left of a training step would update nothing.
  meta.mutable_collection_def()->erase("train_op");
  meta.mutable_signature_def()->erase("__saved_model_train_op");
  for (auto& entry : *meta.mutable_collection_def()) {
    tensorflow::CollectionDef& collection = entry.second;
    if (collection.has_node_list())
      EraseWhere(*collection.mutable_node_list()->mutable_value(), is_doomed);
    if (!collection.has_bytes_list() || !entry.first.ends_with("variables")) continue;
    EraseWhere(*collection.mutable_bytes_list()->mutable_value(), [&](const std::string& bytes) {
      tensorflow::VariableDef variable;
      return variable.ParseFromString(bytes) && is_doomed(variable.variable_name());
    });
  }
}

}  // namespace

void DropFromGraph(const Keys& keys, MetaGraphDef& meta) {
  if (!meta.has_saver_def()) return;
  NodeNames doomed = VariablesOfKeys(keys, meta);
  if (doomed.empty()) return;
  InlineSaver(meta);
  SaverEditor(keys, meta, doomed).Run();
  DoomReaders(meta.graph_def(), doomed);
  RemoveNodes(doomed, meta);
}

}  // namespace tfdig::graph
