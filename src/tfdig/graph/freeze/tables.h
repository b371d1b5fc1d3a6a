// Keeping lookup tables in a frozen graph, with all that fills them.
#pragma once

#include <map>
#include <string>

#include "tfdig/graph/freeze/extract.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/restore.h"

namespace tfdig::graph {

bool IsTableNode(const NodeDef& node);

struct GraphWithTables {
  GraphDef graph;
  std::string initializer;  // empty if no table needs one
  // Const nodes that are to get the keys or values that a checkpoint has of a table.
  std::map<std::string, RestoredTensor> saved;
};

// As Extract. If the cut uses tables, the graph also has what the loader fills them with, and a
// node that runs all of that. A vocabulary that is one of the model's assets becomes constants.
GraphWithTables ExtractWithTables(const Model& model, const GraphIndex& index, Cut& cut);

// The keys and the values that an InitializeTableFromTextFile node reads from `text`.
std::pair<TensorProto, TensorProto> ReadVocabulary(const NodeDef& reader, const NodeDef& table,
                                                   const OpCatalog& ops, std::string_view text);

}  // namespace tfdig::graph
