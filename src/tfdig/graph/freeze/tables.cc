#include "tfdig/graph/freeze/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tfdig/graph/freeze/frozen_library.h"
#include "tfdig/graph/freeze/inline.h"

namespace tfdig::graph {
namespace {

bool FillsTable(const NodeDef& node) {
  return StartsWithAny(node.op(), {"InitializeTable", "LookupTableImport"});
}

// Nodes with one shared name are one table.
std::string TableIdentity(const NodeDef& table) {
  std::string shared = SharedName(table);
  return shared.empty() ? table.name() : shared;
}

// What a loader runs, or else what the author of the graph would.
std::vector<int> FillingRoots(const Model& model, const GraphIndex& index) {
  std::vector<std::string> names = InitOpsOf(model.meta());
  const auto& collections = model.meta().collection_def();
  if (const auto listed = collections.find("table_initializer"); listed != collections.end())
    std::ranges::copy(listed->second.node_list().value(), std::back_inserter(names));
  std::vector<int> roots;
  roots.reserve(names.size());
  for (const std::string& name : names) roots.push_back(index.Find(ParseTensorName(name).node));
  std::erase(roots, kNoNode);
  for (int number = 0; model.meta_graphs().empty() && number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    const auto is_restored = [&](Edge edge) { return IsRestore(index.node(edge.node)); };
    if (FillsTable(node) && std::ranges::none_of(index.inputs(number), is_restored))
      roots.push_back(number);
  }
  return roots;
}

// Works on a flat graph that has the cut and all that the loader runs.
class TableKeeper {
 public:
  TableKeeper(const Model& model, GraphWithTables& result)
      : model_(model), result_(result), flat_(result.graph), index_(flat_, model.ops()) {
    for (const NodeDef& node : flat_.node()) names_.Reserve(node.name());
    for (int number = 0; number < index_.size(); ++number) {
      const auto inputs = index_.data_inputs(number);
      const NodeDef& node = index_.node(number);
      if (node.op() == "AssignVariableOp" && inputs.size() == 2)
        assigned_[Origin(inputs[0])] = inputs[1];
      if (FillsTable(node) && inputs.size() >= 2)
        fillers_.emplace(TableIdentity(index_.node(Origin(inputs[0]))), number);
    }
    for (const Asset& asset : AssetsOf(model.meta()))
      assets_.emplace(ParseTensorName(asset.tensor).node, asset);
  }

  // `wanted` are the tensors and nodes of the cut. It gains the initializer.
  void Run(const GraphIndex& source, std::vector<std::string>& wanted) {
    std::vector<int> roots;
    roots.reserve(wanted.size());
    for (const std::string& tensor : wanted) roots.push_back(index_.Resolve(tensor).node);
    const std::vector<bool> used = index_.Closure(roots);
    std::map<std::string, int> tables;
    for (int number = 0; number < index_.size(); ++number) {
      if (used[number] && IsTableNode(index_.node(number)))
        tables.emplace(TableIdentity(index_.node(number)), number);
    }
    const std::vector<RestoredTensor> restored = model_.meta().has_saver_def()
                                                     ? TraceRestore(source, model_.meta())
                                                     : std::vector<RestoredTensor>();
    std::vector<std::string> fillers;
    for (const auto& [identity, number] : tables) AddFillers(identity, number, restored, fillers);
    if (fillers.empty()) return;
    for (const int root : roots) {
      if (model_.ops().OutputCount(index_.node(root)) != 0) continue;
      const std::vector<bool> run = index_.Closure({root});
      const auto is_run = [&](const std::string& name) {
        return index_.Find(name) != kNoNode && run[index_.Find(name)];
      };
      if (std::ranges::all_of(fillers, is_run)) result_.initializer = index_.node(root).name();
    }
    if (!result_.initializer.empty()) return;
    // One that the source has under this name is not wanted, or it would have been found above.
    const int namesake = index_.Find("init_all_tables");
    NodeDef& all = namesake != kNoNode && !used[namesake] ? *result_.graph.mutable_node(namesake)
                                                          : Add("init_all_tables", "NoOp");
    all.set_op("NoOp");
    all.clear_input();
    all.clear_attr();
    for (const std::string& name : fillers) all.add_input("^" + name);
    result_.initializer = wanted.emplace_back(all.name());
  }

 private:
  // The node whose value an edge passes on.
  int Origin(Edge edge) const {
    for (int steps = 0; steps < index_.size(); ++steps) {
      const auto inputs = index_.data_inputs(edge.node);
      const std::string& op = index_.node(edge.node).op();
      if (op == "Identity" && inputs.size() == 1) {
        edge = inputs[0];
      } else if (op == "IdentityN" && edge.port >= 0 && edge.port < std::ssize(inputs)) {
        edge = inputs[edge.port];
      } else {
        break;
      }
    }
    return edge.node;
  }

  // TensorFlow 2 feeds an asset's path into a variable, which its readers read.
  const Asset* AssetOf(Edge path) const {
    int node = Origin(path);
    if (index_.node(node).op() == "ReadVariableOp" && !index_.data_inputs(node).empty()) {
      const auto value = assigned_.find(Origin(index_.data_inputs(node)[0]));
      if (value != assigned_.end()) node = Origin(value->second);
    }
    const auto asset = assets_.find(index_.node(node).name());
    return asset == assets_.end() ? nullptr : &asset->second;
  }

  NodeDef& Add(const std::string& name, const char* op) {
    NodeDef& node = *result_.graph.add_node();
    node.set_name(names_.Unique(name));
    node.set_op(op);
    return node;
  }

  NodeDef& AddConstant(const std::string& name, int dtype) {
    NodeDef& node = Add(name, "Const");
    MutableAttr(node, "dtype").set_type(static_cast<DataType>(dtype));
    return node;
  }

  static void BecomeFiller(NodeDef& node, const NodeDef& table, const NodeDef& keys,
                           const NodeDef& values, bool imports) {
    node.set_op(std::string(imports ? "LookupTableImport" : "InitializeTable") +
                (table.op().ends_with("V2") ? "V2" : ""));
    node.clear_input();
    node.clear_attr();
    for (const NodeDef* input : {&table, &keys, &values}) node.add_input(input->name());
    MutableAttr(node, imports ? "Tin" : "Tkey") = WrittenAttr(keys, "dtype");
    MutableAttr(node, imports ? "Tout" : "Tval") = WrittenAttr(values, "dtype");
  }

  void FoldVocabulary(int number, const NodeDef& table) {
    const NodeDef& reader = index_.node(number);
    const Asset* asset = AssetOf(index_.data_inputs(number)[1]);
    if (asset == nullptr) return;  // it names a file by its own path, as TensorFlow would leave it
    const std::optional<std::string> path = model_.file().PathOf(*asset);
    if (!path)
      throw Refused(reader,
                    fmt::format("its asset '{}' is outside the model's folder", asset->file));
    auto columns = At(*path, "", [&] {
      const Bytes text = ReadToEnd(*model_.file().files->OpenStream(*path), "a vocabulary");
      return ReadVocabulary(reader, table, model_.ops(), text.view);
    });
    NodeDef& keys = AddConstant(reader.name() + "/keys", columns.first.dtype());
    NodeDef& values = AddConstant(reader.name() + "/values", columns.second.dtype());
    *MutableAttr(keys, "value").mutable_tensor() = std::move(columns.first);
    *MutableAttr(values, "value").mutable_tensor() = std::move(columns.second);
    BecomeFiller(*result_.graph.mutable_node(number), table, keys, values, false);
  }

  void AddFillers(const std::string& identity, int number,
                  const std::vector<RestoredTensor>& restored, std::vector<std::string>& fillers) {
    const NodeDef& table = index_.node(number);
    const auto [first, last] = fillers_.equal_range(identity);
    for (auto filler = first; filler != last; ++filler) {
      const NodeDef& node = index_.node(filler->second);
      if (node.op().starts_with("InitializeTableFromTextFile"))
        FoldVocabulary(filler->second, table);
      fillers.push_back(node.name());
    }
    if (first != last) return;
    const auto saved = [&](bool is_keys) {
      return std::ranges::find_if(restored, [&](const RestoredTensor& tensor) {
        return tensor.is_table_keys == is_keys && !tensor.table.empty() &&
               (tensor.table == table.name() || tensor.shared_name == identity);
      });
    };
    if (saved(true) == restored.end() || saved(false) == restored.end()) {
      if (table.op().find("Mutable") != std::string::npos) return;  // it starts empty
      throw Refused(table, "nothing in the model fills this table", kOtherOutputs);
    }
    const NodeDef& keys = AddConstant(table.name() + "/keys", saved(true)->dtype);
    const NodeDef& values = AddConstant(table.name() + "/values", saved(false)->dtype);
    result_.saved.insert({{keys.name(), *saved(true)}, {values.name(), *saved(false)}});
    NodeDef& import = Add(table.name() + "/import", "");
    BecomeFiller(import, table, keys, values, true);
    fillers.push_back(import.name());
  }

  const Model& model_;
  GraphWithTables& result_;
  const GraphDef flat_;  // as it was, for the index
  GraphIndex index_;
  NameMaker names_;
  std::map<int, Edge> assigned_;
  std::multimap<std::string, int> fillers_;
  std::map<std::string, Asset, std::less<>> assets_;
};

}  // namespace

bool IsTableNode(const NodeDef& node) { return node.op().find("HashTable") != std::string::npos; }

GraphWithTables ExtractWithTables(const Model& model, const GraphIndex& index, Cut& cut) {
  Cut wider = cut;
  GraphWithTables result{Extract(index, cut)};
  if (std::ranges::none_of(result.graph.node(), IsTableNode)) return result;

  std::vector<std::string> wanted;
  wanted.reserve(cut.kept.size());
  for (const int number : cut.kept) wanted.push_back(index.node(number).name());
  std::ranges::copy(FillingRoots(model, index), std::back_inserter(wider.kept));
  result.graph = Extract(index, wider);
  cut.inputs = std::move(wider.inputs);
  cut.outputs = std::move(wider.outputs);
  for (const Endpoint& input : cut.inputs) wanted.push_back(input.tensor);
  for (const Endpoint& output : cut.outputs) wanted.push_back(output.tensor);
  TableKeeper(model, result).Run(index, wanted);
  PruneTo(model.ops(), wanted, result.graph);
  return result;
}

}  // namespace tfdig::graph
