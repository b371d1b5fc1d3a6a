#include "tfdig/graph/restore.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "tfdig/base/strings.h"
#include "tfdig/graph/freeze/extract.h"
#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

// For each node, the tensor that it passes on if it is an Identity, however long the chain.
class Origins {
 public:
  explicit Origins(const GraphIndex& index) : origins_(index.size()) {
    for (const int number : index.Order(std::vector<bool>(index.size(), true))) {
      const auto inputs = index.data_inputs(number);
      if (inputs.size() == 1 && IsOneOf(index.node(number).op(), {"Identity", "RefIdentity"})) {
        origins_[number] = Of(inputs[0]);
      }
    }
  }

  Edge Of(Edge edge) const {
    return origins_[edge.node].node == kNoNode ? edge : origins_[edge.node];
  }

 private:
  std::vector<Edge> origins_;
};

// The output of a restore op that node `number` assigns, if it does.
std::optional<Edge> AssignedRestore(const GraphIndex& index, const Origins& origins, int number) {
  const auto inputs = index.data_inputs(number);
  if (inputs.size() != 2 || !IsOneOf(index.node(number).op(), {"Assign", "AssignVariableOp"})) {
    return std::nullopt;
  }
  const Edge value = origins.Of(inputs[1]);
  return IsRestore(index.node(value.node)) ? std::optional(value) : std::nullopt;
}

// The functions that have a restore op, or lead to one that has.
std::unordered_set<const FunctionDef*> RestoringFunctions(const GraphIndex& index) {
  std::vector<const FunctionDef*> pending;
  pending.reserve(index.size());
  for (int number = 0; number < index.size(); ++number) {
    pending.push_back(index.ops().Callee(index.node(number)));
  }
  std::multimap<const FunctionDef*, const FunctionDef*> callers;
  std::unordered_set<const FunctionDef*> seen = {nullptr};
  std::vector<const FunctionDef*> found;
  while (!pending.empty()) {
    const FunctionDef* function = pending.back();
    pending.pop_back();
    if (!seen.insert(function).second) continue;
    for (const NodeDef& node : function->node_def()) {
      if (IsRestore(node)) found.push_back(function);
      if (const FunctionDef* callee = index.ops().Callee(node)) {
        callers.emplace(callee, function);
        pending.push_back(callee);
      }
    }
  }
  std::unordered_set<const FunctionDef*> restoring;
  while (!found.empty()) {
    const FunctionDef* function = found.back();
    found.pop_back();
    if (!restoring.insert(function).second) continue;
    const auto [first, last] = callers.equal_range(function);
    for (auto caller = first; caller != last; ++caller) found.push_back(caller->second);
  }
  return restoring;
}

std::vector<int> RestoreRoots(const GraphIndex& index, const tensorflow::MetaGraphDef& meta) {
  const std::string& name = meta.saver_def().restore_op_name();
  if (!name.empty()) {
    const int number = index.Find(ParseTensorName(name).node);
    if (number != kNoNode) return {number};
    throw Damaged(
        {.place = "the saver", .cause = fmt::format("its restore op '{}' does not exist", name)});
  }
  const Origins origins(index);
  const auto restoring = RestoringFunctions(index);
  std::vector<int> roots;
  for (int number = 0; number < index.size(); ++number) {
    if (AssignedRestore(index, origins, number) ||
        restoring.contains(index.ops().Callee(index.node(number)))) {
      roots.push_back(number);
    }
  }
  return roots;
}

// "50 6 17,17:0,6" is the full shape, then start and length (or "-" for all) by axis.
bool ParseSlice(std::string_view text, RestoredTensor& tensor) {
  const auto words = Split(text, ' ');
  const auto extents = Split(words.back(), ':');
  if (extents.size() + 1 != words.size()) return false;
  Shape full;
  Region region;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    full.push_back(ParseInt(words[axis]).value_or(-1));
    const auto ends = Split(extents[axis], ',');
    const bool is_whole = extents[axis] == "-";
    if (!is_whole && ends.size() != 2) return false;
    region.offset.push_back(is_whole ? 0 : ParseInt(ends[0]).value_or(-1));
    region.shape.push_back(is_whole ? full.back() : ParseInt(ends[1]).value_or(-1));
    if (std::min({full.back(), region.offset.back(), region.shape.back()}) < 0) return false;
  }
  tensor.shape = full;
  tensor.slice = region;
  return region.FitsIn(full);
}

// The strings that input `position` of a restore op holds: one for each of its outputs.
std::vector<std::string> RestoreStrings(const GraphIndex& index, const Origins& origins, int number,
                                        size_t position) {
  const NodeDef& restore = index.node(number);
  const auto count = static_cast<size_t>(index.ops().OutputCount(restore).value_or(0));
  const auto inputs = index.data_inputs(number);
  const auto damage = [&](const char* cause) {
    return Damaged({.place = NodePlace(restore), .cause = cause});
  };
  if (position >= inputs.size()) throw damage("it has too few inputs");
  const NodeDef& constant = index.node(origins.Of(inputs[position]).node);
  if (constant.op() != "Const") {
    throw Refused(restore, "the keys that it reads are computed, so they cannot be traced");
  }
  const TensorProto& tensor = WrittenAttr(constant, "value").tensor();
  if (tensor.dtype() != tensorflow::DT_STRING ||
      ElementCount(ShapeOf(tensor.tensor_shape()).value_or(Shape{})) != count) {
    throw damage("it does not have one key and one slice for each output");
  }
  const Bytes bytes = At("", NodePlace(constant), [&] { return DecodeTensor(tensor); });
  std::vector<std::string> strings;
  for (std::string_view rest = bytes.view; !rest.empty();) {
    strings.emplace_back(TakeCanonicalString(rest));
  }
  return strings;
}

std::vector<RestoredTensor> ReadRestoreOp(const GraphIndex& index, const Origins& origins,
                                          int number) {
  const NodeDef& restore = index.node(number);
  const auto keys = RestoreStrings(index, origins, number, 1);
  const auto slices = restore.op() == "Restore" ? std::vector<std::string>(keys.size())
                                                : RestoreStrings(index, origins, number, 2);
  std::vector<RestoredTensor> tensors;
  for (size_t port = 0; port < keys.size(); ++port) {
    tensors.push_back({keys[port], index.ops().OutputType(restore, static_cast<int>(port))});
    if (!slices[port].empty() && !ParseSlice(slices[port], tensors.back())) {
      throw Damaged({.place = NodePlace(restore),
                     .cause = fmt::format("'{}' is no slice of '{}'", slices[port], keys[port])});
    }
  }
  return tensors;
}

RestoredTensor GivenTo(const NodeDef& variable, RestoredTensor tensor) {
  tensor.variable = variable.name();
  tensor.shared_name = SharedName(variable);
  if (!tensor.slice) tensor.shape = VariableShape(variable);
  return tensor;
}

std::vector<RestoredTensor> TraceAssignments(const GraphIndex& index) {
  const Origins origins(index);
  std::multimap<Edge, int> variables;
  std::map<Edge, std::pair<int, bool>> tables;  // and whether that is their keys
  for (int number = 0; number < index.size(); ++number) {
    const auto inputs = index.data_inputs(number);
    if (index.node(number).op().starts_with("LookupTableImport") && inputs.size() == 3) {
      tables[origins.Of(inputs[1])] = {origins.Of(inputs[0]).node, true};
      tables[origins.Of(inputs[2])] = {origins.Of(inputs[0]).node, false};
    }
    if (const auto value = AssignedRestore(index, origins, number)) {
      const int target = origins.Of(index.inputs(number)[0]).node;
      if (IsVariable(index.node(target))) variables.emplace(*value, target);
    }
  }
  std::vector<RestoredTensor> traced;
  uint64_t memory = 0;  // a constant of keys may repeat a long one
  for (int number = 0; number < index.size(); ++number) {
    if (!IsRestore(index.node(number))) continue;
    int port = 0;
    for (const RestoredTensor& tensor : ReadRestoreOp(index, origins, number)) {
      const auto table = tables.find({number, port});
      const auto [first, last] = variables.equal_range({number, port++});
      memory += (sizeof tensor + tensor.key.size()) * (1 + std::distance(first, last));
      CheckItemSize(memory, "the list of checkpoint keys");
      if (first == last) traced.push_back(tensor);
      if (first == last && table != tables.end()) {
        traced.back().table = index.node(table->second.first).name();
        traced.back().shared_name = SharedName(index.node(table->second.first));
        traced.back().is_table_keys = table->second.second;
      }
      for (auto target = first; target != last; ++target) {
        traced.push_back(GivenTo(index.node(target->second), tensor));
      }
    }
  }
  return traced;
}

bool ShapeAllows(const std::optional<Shape>& wanted, const Shape& found) {
  return !wanted ||
         std::ranges::equal(*wanted, found, [](int64_t a, int64_t b) { return a < 0 || a == b; });
}

}  // namespace

std::optional<Shape> VariableShape(const NodeDef& variable) {
  const AttrValue& shape = WrittenAttr(variable, "shape");
  // The first op of this kind could not tell a scalar from an unknown shape.
  const bool is_ambiguous = variable.op() == "Variable" && shape.shape().dim().empty();
  return !shape.has_shape() || is_ambiguous ? std::nullopt : ShapeOf(shape.shape());
}

std::string SharedName(const NodeDef& variable) {
  const std::string& name = WrittenAttr(variable, "shared_name").s();
  return name.empty() ? "" : fmt::format("{}:{}", WrittenAttr(variable, "container").s(), name);
}

std::vector<RestoredTensor> TraceRestore(const GraphIndex& index,
                                         const tensorflow::MetaGraphDef& meta) {
  Cut cut{.kept = RestoreRoots(index, meta)};
  if (!cut.kept.empty()) {
    const GraphDef restore = Extract(index, cut);
    return TraceAssignments(GraphIndex(restore, index.ops()));
  }
  std::vector<RestoredTensor> by_name;
  for (int number = 0; number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    if (IsVariable(node)) {
      by_name.push_back(GivenTo(node, {node.name(), WrittenAttr(node, "dtype").type()}));
    }
  }
  return by_name;
}

std::vector<RestoredTensor> TraceOriginals(const GraphIndex& index,
                                           const tensorflow::MetaGraphDef& meta,
                                           const std::vector<RestoredTensor>& restored) {
  // In TensorFlow 1, a variable that starts as a copy goes its own way afterwards.
  if (!meta.has_object_graph_def()) return {};
  std::map<std::string_view, const RestoredTensor*> by_node;
  for (const RestoredTensor& tensor : restored) by_node.emplace(tensor.variable, &tensor);
  const Origins origins(index);
  std::vector<RestoredTensor> originals;
  for (int number = 0; number < index.size(); ++number) {
    const auto inputs = index.data_inputs(number);
    if (index.node(number).op() != "AssignVariableOp" || inputs.size() != 2) continue;
    const auto copy = by_node.find(index.node(inputs[0].node).name());
    const int read = origins.Of(inputs[1]).node;
    if (copy == by_node.end() || index.node(read).op() != "ReadVariableOp" ||
        index.data_inputs(read).empty())
      continue;
    const NodeDef& original = index.node(index.data_inputs(read)[0].node);
    if (IsVariable(original) && !by_node.contains(original.name()))
      originals.push_back(GivenTo(original, *copy->second));
  }
  return originals;
}

KeyHints::KeyHints(const TensorStore& store, std::vector<std::string> unused)
    : unused_(std::move(unused)) {
  for (const std::string& key : unused_)
    by_variable_[std::string(store.VariableName(*store.Find(key)))].push_back(key);
  by_variable_.erase("");
}

std::vector<std::string> KeyHints::For(const RestoredTensor& wanted, bool searches) const {
  const std::string shared = wanted.shared_name.substr(wanted.shared_name.find(':') + 1);
  for (const std::string& name : {shared, wanted.variable}) {
    if (const auto same = by_variable_.find(name); same != by_variable_.end()) return same->second;
  }
  return searches ? NearNames(wanted.key, unused_) : std::vector<std::string>();
}

std::string KeyHints::Question(const std::vector<std::string>& hints) {
  return hints.empty() ? "" : fmt::format("did you mean '{}'?", Join(hints, "' or '"));
}

std::optional<RestoreFault> FindRestoreFault(const RestoredTensor& wanted,
                                             const TensorStore& store) {
  const auto fault = [&](RestoreFault::Kind kind, std::string cause) {
    return RestoreFault{kind, {store.path(), TensorPlace(wanted.key), std::move(cause)}};
  };
  const std::string reader =
      wanted.variable.empty() ? "the restore op" : fmt::format("variable '{}'", wanted.variable);
  const TensorInfo* found = store.Find(wanted.key);
  if (found == nullptr) {
    return fault(RestoreFault::Kind::kMissing,
                 fmt::format("the checkpoint lacks this key, which {} needs", reader));
  }
  if (found->dtype != FindDType(wanted.dtype)) {
    return fault(RestoreFault::Kind::kDtype,
                 fmt::format("it is {}, but {} needs {}", found->dtype->name, reader,
                             DTypeName(wanted.dtype)));
  }
  if (!ShapeAllows(wanted.shape, found->shape)) {
    return fault(RestoreFault::Kind::kShape,
                 fmt::format("its shape is {}, but {} needs {}", ShapeText(found->shape), reader,
                             ShapeText(wanted.shape.value_or(Shape{}))));
  }
  return std::nullopt;
}

std::vector<std::string> UnusedKeys(const std::vector<RestoredTensor>& wanted,
                                    const TensorStore& store) {
  std::unordered_set<std::string_view> used = {kObjectGraphName};
  for (const RestoredTensor& tensor : wanted) used.insert(tensor.key);
  std::vector<std::string> unused;
  for (const TensorInfo& tensor : store.List()) {
    if (!used.contains(tensor.name)) unused.push_back(tensor.name);
  }
  return unused;
}

}  // namespace tfdig::graph
