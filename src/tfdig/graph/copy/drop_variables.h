// Taking variables out of a meta graph, so that it loads from a checkpoint that lacks them.
#pragma once

#include <set>
#include <string>

#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/tensor/object_graph.h"

namespace tfdig::graph {

using Keys = std::set<std::string, std::less<>>;

// From the graph and its saver, for a session. Refuses if a signature needs one of them.
void DropFromGraph(const Keys& keys, tensorflow::MetaGraphDef& meta);

// From the objects that tf.saved_model.load makes. `before` and `after` are the checkpoint's graph,
// whose nodes have the same numbers. Refuses if a function that stays needs one of them.
void DropFromObjects(const ObjectGraph& before, const ObjectGraph& after,
                     tensorflow::SavedObjectGraph& objects);

}  // namespace tfdig::graph
