// The structural rules of graphs, models and transfers. Each check goes on past damage.
#pragma once

#include "tfdig/base/errors.h"
#include "tfdig/tensor/store.h"

namespace tensorflow {
class GraphTransferInfo;
class MetaGraphDef;
class SavedObjectGraph;
}  // namespace tensorflow

namespace tfdig::graph {

class GraphIndex;
class Model;

// Every meta graph, a SavedModel's assets, and that `variables`, unless null, has what the restore
// op asks for.
void VerifyModel(const Model& model, const TensorStore* variables, const OnDamage& on_damage,
                 bool checks_serving = true);

// That loading the model sets each variable that a signature reads. The graph must be sound.
void CheckServing(const tensorflow::MetaGraphDef& meta, const GraphIndex& index,
                  const OnDamage& on_damage);

// That the checkpoint's object graph leads to a stored value for each variable of the model's, as
// tf.saved_model.load requires.
void VerifyObjects(const tensorflow::SavedObjectGraph& model, const TensorStore& variables,
                   const OnDamage& on_damage);

void VerifyTransfer(const tensorflow::GraphTransferInfo& transfer, const std::string& file,
                    const OnDamage& on_damage);

}  // namespace tfdig::graph
