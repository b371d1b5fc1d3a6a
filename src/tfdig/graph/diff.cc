#include "tfdig/graph/diff.h"

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/signatures.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

using Changes = std::vector<std::string>;

bool SameMessage(const Message& a, const Message& b) {
  return SerializeBinary(a) == SerializeBinary(b);
}

bool SameBytes(StreamPtr a, StreamPtr b) {
  Progress progress("comparing", 0);
  StreamReader other(std::move(b));
  for (Bytes piece = a->Next(); !piece.empty(); piece = a->Next()) {
    if (other.Take(piece.size()).view != piece.view) return false;
    progress.Advance(piece.size());
  }
  return other.AtEnd();
}

template <typename T>
void NoteChange(const char* what, const T& a, const T& b, Changes& changes) {
  if (a != b) changes.push_back(fmt::format("{} {} becomes {}", what, a, b));
}

// Pairs the items of two lists by name, in the order of the lists. `compare` gives the changes.
template <typename List, typename NameOf, typename Compare>
void MatchByName(const std::string& noun, const List& a, const List& b, const NameOf& name_of,
                 const Compare& compare, Differences& found) {
  using Item = typename List::value_type;
  const auto place = [&](const Item& item) { return fmt::format("{} '{}'", noun, name_of(item)); };
  std::multimap<std::string_view, const Item*> unmatched;
  for (const Item& item : b) unmatched.emplace(name_of(item), &item);
  for (const Item& item : a) {
    const auto other = unmatched.lower_bound(name_of(item));
    if (other == unmatched.end() || other->first != name_of(item)) {
      found.push_back({place(item), "only in the first"});
      continue;
    }
    const Changes changes = compare(item, *other->second);
    if (!changes.empty()) found.push_back({place(item), Join(changes, "; ")});
    unmatched.erase(other);
  }
  for (const auto& entry : unmatched) found.push_back({place(*entry.second), "only in the second"});
}

// Port 0 may be left out, and control inputs have no order.
std::string InputsText(const NodeDef& node) {
  std::vector<std::string> data;
  std::set<std::string> controls;
  for (const std::string& input : node.input()) {
    const TensorName name = ParseTensorName(input);
    if (name.port == kControlPort) {
      controls.insert(input);
    } else {
      data.push_back(name.node.find(':') == std::string_view::npos ? InputText(name.node, name.port)
                                                                   : input);
    }
  }
  data.insert(data.end(), controls.begin(), controls.end());
  return "(" + Join(data) + ")";
}

std::string TensorTypeText(int dtype, const Shape& shape) {
  return DTypeName(dtype) + " " + ShapeText(shape);
}

class NodeComparer {
 public:
  NodeComparer(const Model& a, const Model& b) : a_(a), b_(b) {}

  void Compare(const std::string& noun, const Nodes& a, const Nodes& b, Differences& found) {
    MatchByName(
        noun, a, b, [](const NodeDef& node) -> std::string_view { return node.name(); },
        [&](const NodeDef& left, const NodeDef& right) { return ChangesOf(left, right); }, found);
  }

 private:
  Changes ChangesOf(const NodeDef& a, const NodeDef& b) {
    Changes changes;
    NoteChange("op", a.op(), b.op(), changes);
    NoteChange("inputs", InputsText(a), InputsText(b), changes);
    NoteChange("device", "'" + a.device() + "'", "'" + b.device() + "'", changes);
    if (a.op() != b.op()) return changes;
    std::set<std::string> names;
    for (const auto& attribute : a.attr()) names.insert(attribute.first);
    for (const auto& attribute : b.attr()) names.insert(attribute.first);
    for (const std::string& name : names) {
      const AttrValue& left = a_.ops().Attr(a, name);
      const AttrValue& right = b_.ops().Attr(b, name);
      if (left.has_tensor() && right.has_tensor()) {
        CompareTensors(a, left.tensor(), right.tensor(), changes);
      } else if (!SameMessage(left, right)) {
        changes.push_back(fmt::format("attribute '{}' differs", name));
      }
    }
    return changes;
  }

  void CompareTensors(const NodeDef& node, const TensorProto& a, const TensorProto& b,
                      Changes& changes) {
    const auto type = [](const TensorProto& tensor) {
      return TensorTypeText(tensor.dtype(), ShapeOf(tensor.tensor_shape()).value_or(Shape{}));
    };
    if (type(a) != type(b)) return NoteChange("value", type(a), type(b), changes);
    if (SameMessage(a, b)) return;
    At(a_.file().name, NodePlace(node), [&] { budget_a_.Charge(a); });
    At(b_.file().name, NodePlace(node), [&] { budget_b_.Charge(b); });
    if (!SameBytes(StreamTensor(a), StreamTensor(b))) changes.emplace_back("its values differ");
  }

  const Model& a_;
  const Model& b_;
  ExpansionBudget budget_a_;
  ExpansionBudget budget_b_;
};

FunctionDef WithoutBody(FunctionDef function) {
  function.clear_node_def();
  return function;
}

void CompareSignatures(const MetaGraphDef& a, const MetaGraphDef& b, Differences& found) {
  MatchByName(
      "signature", SignaturesOf(a), SignaturesOf(b),
      [](const Signature& signature) -> std::string_view { return signature.key; },
      [&](const Signature& left, const Signature& right) {
        const bool same =
            SameMessage(a.signature_def().at(left.key), b.signature_def().at(right.key));
        return same ? Changes{} : Changes{"its inputs, outputs or method differ"};
      },
      found);
}

// Null for an asset that is not a file within the model's folder.
StreamPtr OpenAsset(const ModelFile& file, const Asset& asset) {
  const auto path = file.folder.empty() ? std::nullopt : file.PathOf(asset);
  return path && file.files->IsFile(*path) ? file.files->OpenStream(*path) : nullptr;
}

void CompareAssets(const Model& a, const Model& b, Differences& found) {
  MatchByName(
      "asset", AssetsOf(a.meta()), AssetsOf(b.meta()),
      [](const Asset& asset) -> std::string_view { return asset.file; },
      [&](const Asset& asset, const Asset&) {
        StreamPtr left = OpenAsset(a.file(), asset);
        StreamPtr right = OpenAsset(b.file(), asset);
        if (!left != !right) return Changes{"only one has the file"};
        const bool same = !left || SameBytes(std::move(left), std::move(right));
        return same ? Changes{} : Changes{"its content differs"};
      },
      found);
}

Changes ItemChanges(const TransferItem& a, const TransferItem& b) {
  if ((a.node == nullptr) != (b.node == nullptr)) return {"it is a constant in only one"};
  Changes changes;
  NoteChange("id", a.id(), b.id(), changes);
  if (a.constant != nullptr) {
    const auto type = [](const tensorflow::GraphTransferConstNodeInfo& constant) {
      return TensorTypeText(constant.dtype(), {constant.shape().begin(), constant.shape().end()});
    };
    NoteChange("value", type(*a.constant), type(*b.constant), changes);
    if (a.constant->data() != b.constant->data()) changes.emplace_back("its data differs");
    return changes;
  }
  NoteChange("op", a.node->type_name(), b.node->type_name(), changes);
  NoteChange("soc_op_id", a.node->soc_op_id(), b.node->soc_op_id(), changes);
  NoteChange("padding_id", a.node->padding_id(), b.node->padding_id(), changes);
  NoteChange("input_count", a.node->input_count(), b.node->input_count(), changes);
  NoteChange("output_count", a.node->output_count(), b.node->output_count(), changes);
  const auto inputs = [](const TransferItem& item) {
    std::vector<std::string> edges;
    for (const auto& input : item.inputs->node_input()) {
      edges.push_back(fmt::format("{}:{}", input.node_id(), input.output_port()));
    }
    return "(" + Join(edges) + ")";
  };
  const auto sizes = [](const TransferItem& item) {
    return ShapeText({item.outputs->max_byte_size().begin(), item.outputs->max_byte_size().end()});
  };
  NoteChange("inputs", inputs(a), inputs(b), changes);
  NoteChange("max_byte_size", sizes(a), sizes(b), changes);
  return changes;
}

}  // namespace

Differences CompareModels(const Model& a, const Model& b) {
  Differences found;
  NodeComparer nodes(a, b);
  nodes.Compare("node", a.graph().node(), b.graph().node(), found);
  MatchByName(
      "function", a.graph().library().function(), b.graph().library().function(),
      [](const FunctionDef& function) -> std::string_view { return function.signature().name(); },
      [&](const FunctionDef& left, const FunctionDef& right) {
        nodes.Compare(FunctionPlace(left) + ", node", left.node_def(), right.node_def(), found);
        const bool same = SameMessage(WithoutBody(left), WithoutBody(right));
        return same ? Changes{} : Changes{"its arguments, results or attributes differ"};
      },
      found);
  if (!a.meta_graphs().empty() && !b.meta_graphs().empty()) {
    CompareSignatures(a.meta(), b.meta(), found);
    CompareAssets(a, b, found);
  }
  return found;
}

Differences CompareVariables(const TensorStore& a, const TensorStore& b) {
  Differences found;
  MatchByName(
      "tensor", a.List(), b.List(),
      [](const TensorInfo& tensor) -> std::string_view { return tensor.name; },
      [&](const TensorInfo& left, const TensorInfo& right) {
        Changes changes;
        NoteChange("value", TensorTypeText(left.dtype->number, left.shape),
                   TensorTypeText(right.dtype->number, right.shape), changes);
        if (changes.empty() && !SameBytes(a.ReadWhole(left), b.ReadWhole(right))) {
          changes.emplace_back("its values differ");
        }
        return changes;
      },
      found);
  return found;
}

Differences CompareTransfers(const tensorflow::GraphTransferInfo& a,
                             const tensorflow::GraphTransferInfo& b) {
  Differences found;
  if (SameMessage(a, b)) return found;
  MatchByName(
      "node", ItemsOf(a), ItemsOf(b),
      [](const TransferItem& item) -> std::string_view { return item.name(); }, ItemChanges, found);
  const auto compare_ends = [&](const char* noun, const auto& left, const auto& right) {
    MatchByName(
        noun, left, right, [](const auto& end) -> std::string_view { return end.name(); },
        [](const Message& one, const Message& other) {
          return SameMessage(one, other) ? Changes{} : Changes{"its shape or dtype differs"};
        },
        found);
  };
  compare_ends("graph input", a.graph_input_node_info(), b.graph_input_node_info());
  compare_ends("graph output", a.graph_output_node_info(), b.graph_output_node_info());
  if (a.destination() != b.destination()) found.push_back({"destination", "it differs"});
  if (found.empty())
    found.push_back({"the lists", "they differ in order, or in entries for no node"});
  return found;
}

}  // namespace tfdig::graph
