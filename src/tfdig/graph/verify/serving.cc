// Whether the signatures can run once a session has loaded the model, as TensorFlow Serving does.
#include <fmt/format.h>

#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/restore.h"
#include "tfdig/graph/verify/verify.h"

namespace tfdig::graph {
namespace {

// Nodes with one shared name are one variable.
std::string VariableIdentity(const NodeDef& node) {
  std::string shared = SharedName(node);
  return shared.empty() ? node.name() : shared;
}

}  // namespace

void CheckServing(const MetaGraphDef& meta, const GraphIndex& index, const OnDamage& on_damage) {
  if (!meta.has_saver_def()) return;
  const auto find = [&](const std::string& tensor) {
    return index.Find(ParseTensorName(tensor).node);
  };
  std::vector<int> loading = {find(meta.saver_def().restore_op_name())};
  for (const std::string& name : InitOpsOf(meta)) loading.push_back(find(name));
  const std::vector<bool> loaded = index.Closure(loading);
  std::vector<std::pair<std::string, std::vector<bool>>> signatures;
  for (const Signature& signature : SignaturesOf(meta)) {
    std::vector<int> outputs;
    std::set<int> fed;
    for (const Endpoint& output : PlainTensors(signature.outputs))
      outputs.push_back(find(output.tensor));
    for (const Endpoint& input : PlainTensors(signature.inputs)) fed.insert(find(input.tensor));
    signatures.emplace_back(signature.key, index.Closure(outputs, [&](int /*reader*/, Edge edge) {
      return !fed.contains(edge.node);
    }));
  }

  std::set<std::string> set;
  for (int number = 0; number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    if (loaded[number] && IsVariable(node)) set.insert(VariableIdentity(node));
    // A signature may be there to set a variable.
    if (!IsOneOf(node.op(), {"Assign", "AssignVariableOp"}) || index.inputs(number).empty())
      continue;
    for (const auto& signature : signatures) {
      if (signature.second[number])
        set.insert(VariableIdentity(index.node(index.inputs(number)[0].node)));
    }
  }
  for (const auto& [key, needed] : signatures) {
    std::vector<std::string> unset;
    for (int number = 0; number < index.size(); ++number) {
      const NodeDef& node = index.node(number);
      if (needed[number] && IsVariable(node) && !set.contains(VariableIdentity(node)))
        unset.push_back(fmt::format("'{}'", node.name()));
    }
    if (unset.empty()) continue;
    on_damage(
        {.place = fmt::format("signature '{}'", key),
         .cause =
             fmt::format("it reads {} that loading never sets, so TensorFlow Serving or a session "
                         "fails with 'Could not find variable': {}",
                         Counted(unset.size(), "variable"), JoinSome(unset)),
         .way_out = meta.has_object_graph_def()
                        ? "export a Keras 3 model with model.export, not with tf.saved_model.save, "
                          "or mend this one with `tfdig convert MODEL COPY --to saved_model`"
                        : "add them to the saver, or set them in the main op"});
  }
}

}  // namespace tfdig::graph
