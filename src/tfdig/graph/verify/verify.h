// The structural rules of graphs, models and transfers. Each check goes on past damage.
#pragma once

#include "tfdig/base/errors.h"
#include "tfdig/tensor/store.h"

namespace tensorflow {
class GraphTransferInfo;
class SavedObjectGraph;
}  // namespace tensorflow

namespace tfdig::graph {

class Model;

// Every meta graph, a SavedModel's assets, and that `variables`, unless null, has what the restore
// op asks for.
void VerifyModel(const Model& model, const TensorStore* variables, const OnDamage& on_damage);

// That the checkpoint's object graph leads to a stored value for each variable of the model's, as
// tf.saved_model.load requires.
void VerifyObjects(const tensorflow::SavedObjectGraph& model, const TensorStore& variables,
                   const OnDamage& on_damage);

void VerifyTransfer(const tensorflow::GraphTransferInfo& transfer, const std::string& file,
                    const OnDamage& on_damage);

}  // namespace tfdig::graph
