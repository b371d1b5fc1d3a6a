// Each kind of model in the form that structure.h draws.
#pragma once

#include <vector>

#include "tfdig/graph/summary.h"
#include "tfdig/report/structure.h"

namespace tfdig::graph {
class TransferArtifact;
}
namespace tfdig::keras {
class Model;
}
namespace tfdig::tflite {
struct Model;
}

namespace tfdig::report {

// The graph, and then its functions in the order of the file.
std::vector<Body> BodiesOf(const graph::Model& model, const graph::ModelSummary& summary,
                           const OnDamage& on_damage);
// The body in which the work of the main signature is done, past those that only call another.
size_t ServingBody(const std::vector<Body>& bodies, const graph::ModelSummary& summary);

// One for each subgraph.
std::vector<Body> BodiesOf(const tflite::Model& model);
// The layers of the model, and then of each model within it. None if the file has only weights.
std::vector<Body> BodiesOf(const keras::Model& model);

Body BodyOf(const graph::TransferArtifact& transfer, const OnDamage& on_damage);

}  // namespace tfdig::report
