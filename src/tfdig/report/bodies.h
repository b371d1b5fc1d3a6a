// Graphs and transfers in the form that structure.h draws.
#pragma once

#include <vector>

#include "tfdig/graph/summary.h"
#include "tfdig/report/structure.h"

namespace tfdig::graph {
class TransferArtifact;
}

namespace tfdig::report {

// The graph, and then its functions in the order of the file.
std::vector<Body> BodiesOf(const graph::Model& model, const graph::ModelSummary& summary,
                           const OnDamage& on_damage);
// The body in which the work of the main signature is done, past those that only call another.
size_t ServingBody(const std::vector<Body>& bodies, const graph::ModelSummary& summary);

Body BodyOf(const graph::TransferArtifact& transfer, const OnDamage& on_damage);

}  // namespace tfdig::report
