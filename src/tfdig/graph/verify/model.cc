#include "tfdig/graph/model.h"

#include "tfdig/base/strings.h"
#include "tfdig/graph/restore.h"
#include "tfdig/graph/signatures.h"
#include "tfdig/graph/verify/verify.h"
#include "tfdig/io/foreign.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

// Adds the file, if the problem has none, and puts `place` before its own.
OnDamage Located(const OnDamage& on_damage, const std::string& file, const std::string& place) {
  return [&on_damage, file, place](Problem problem) {
    if (problem.file.empty()) problem.file = file;
    if (!place.empty())
      problem.place = problem.place.empty() ? place : place + ", " + problem.place;
    on_damage(problem);
  };
}

void VerifyConstant(const NodeDef& node) {
  const AttrValue& value = WrittenAttr(node, "value");
  if (value.has_placeholder()) return;
  if (!value.has_tensor()) throw Damaged({.cause = "it has no value"});
  const AttrValue& dtype = WrittenAttr(node, "dtype");
  if (dtype.has_type() && dtype.type() != value.tensor().dtype()) {
    throw Damaged({.cause = fmt::format("it is {}, but its value is {}", DTypeName(dtype.type()),
                                        DTypeName(value.tensor().dtype()))});
  }
  if (dtype.type() != tensorflow::DT_RESOURCE) CheckTensor(value.tensor());
}

void VerifyNodes(const GraphIndex& index, const OnDamage& on_damage) {
  for (int number = 0; number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    const auto report = [&](const Problem& problem) {
      on_damage({.place = NodePlace(node), .cause = problem.cause});
    };
    if (node.name().empty()) report({.cause = "it has no name"});
    if (node.op().empty()) report({.cause = "it has no op"});
    if (node.op() == "Const") Intact([&] { VerifyConstant(node); }, report);
    for (const std::string_view name : FunctionAttributes(node)) {
      if (index.ops().Find(name) == nullptr) {
        report({.cause = fmt::format("there is no function '{}'", name)});
      }
    }
  }
}

GraphIndex VerifyGraph(const GraphDef& graph, const OpCatalog& ops, const OnDamage& on_damage) {
  GraphIndex index(graph, ops, on_damage);
  VerifyNodes(index, on_damage);
  index.Order(std::vector<bool>(index.size(), true), nullptr, on_damage);
  for (const FunctionDef& function : graph.library().function()) {
    const OnDamage in_function = Located(on_damage, "", FunctionPlace(function));
    const FunctionDef* first = ops.Function(function.signature().name());
    if (first != &function && SerializeBinary(*first) != SerializeBinary(function)) {
      in_function({.cause = "the name is used twice"});
    }
    const GraphIndex body(function, ops, on_damage);
    VerifyNodes(body, in_function);
    body.Order(std::vector<bool>(body.size(), true), nullptr, on_damage);
  }
  return index;
}

void VerifyNamedNodes(const MetaGraphDef& meta, const GraphIndex& index,
                      const OnDamage& on_damage) {
  const auto check = [&](const std::string& place, const std::string& tensor) {
    const TensorName name = ParseTensorName(tensor);
    const int number = index.Find(name.node);
    if (number == kNoNode ||
        (name.port > 0 &&
         name.port >= index.ops().OutputCount(index.node(number)).value_or(INT32_MAX))) {
      on_damage(
          {.place = place, .cause = fmt::format("it names '{}', which does not exist", tensor)});
    }
  };
  for (const Signature& signature : SignaturesOf(meta)) {
    for (const auto* side : {&signature.inputs, &signature.outputs}) {
      for (const Endpoint& endpoint : PlainTensors(*side)) {
        check(fmt::format("signature '{}', key '{}'", signature.key, endpoint.key),
              endpoint.tensor);
      }
    }
  }
  for (const std::string& name : InitOpsOf(meta)) check("the init op", name);
  if (const std::string& name = meta.saver_def().restore_op_name(); !name.empty()) {
    check("the saver", name);
  }
}

void VerifyAssets(const ModelFile& file, const MetaGraphDef& meta, const OnDamage& on_damage) {
  for (const Asset& asset : AssetsOf(meta)) {
    const std::string place = fmt::format("asset '{}'", asset.file);
    const std::optional<std::string> path = file.PathOf(asset);
    if (!path) {
      on_damage({.place = place, .cause = "its path leads outside the model's folder"});
    } else if (file.files->TypeOf(*path) == PathType::kMissing) {
      on_damage({.place = place, .cause = fmt::format("'{}' is missing", *path)});
    } else if (file.files->IsFile(*path)) {
      // An asset may well be a web page or JSON, so only the pointer counts.
      const Bytes head = file.files->Open(*path)->Read(0, kKiB);
      if (IsLfsPointer(head.view)) Intact([&] { RefuseStandIn(head.view, *path); }, on_damage);
    }
  }
}

// What cannot be traced, as when the keys are computed, is no damage.
std::vector<RestoredTensor> TraceIfPossible(const GraphIndex& index, const MetaGraphDef& meta) {
  try {
    return meta.has_saver_def() ? TraceRestore(index, meta) : std::vector<RestoredTensor>{};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kUnsupported) throw;
    return {};
  }
}

}  // namespace

void VerifyModel(const Model& model, const TensorStore* variables, const OnDamage& on_damage,
                 bool checks_serving) {
  const ModelFile& file = model.file();
  if (model.meta_graphs().empty()) {
    VerifyGraph(model.graph(), model.ops(), Located(on_damage, file.name, ""));
    return;
  }
  for (const MetaGraphDef* meta : model.meta_graphs()) {
    const std::string place = model.meta_graphs().size() == 1
                                  ? ""
                                  : fmt::format("meta graph '{}'", Join(TagsOf(*meta), ","));
    const OnDamage in_meta = Located(on_damage, file.name, place);
    bool is_sound = true;
    const OnDamage report = [&](const Problem& problem) {
      is_sound = false;
      in_meta(problem);
    };
    const OpCatalog ops(meta->graph_def(), meta->meta_info_def().stripped_op_list());
    const GraphIndex index = VerifyGraph(meta->graph_def(), ops, report);
    VerifyNamedNodes(*meta, index, report);
    if (file.folder.empty()) continue;

    Intact([&] { VerifyAssets(file, *meta, in_meta); }, in_meta);
    if (variables == nullptr || !is_sound) continue;
    if (checks_serving) CheckServing(*meta, index, in_meta);
    std::vector<RestoredTensor> restored;
    Intact([&] { restored = TraceIfPossible(index, *meta); }, in_meta);
    for (const RestoredTensor& tensor : restored) {
      const auto fault = FindRestoreFault(tensor, *variables);
      if (fault) on_damage(fault->problem);
      is_sound = is_sound && !fault;
    }
    if (is_sound)
      Intact([&] { VerifyObjects(meta->object_graph_def(), *variables, on_damage); }, on_damage);
  }
}

}  // namespace tfdig::graph
