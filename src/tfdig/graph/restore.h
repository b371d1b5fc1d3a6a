// Which checkpoint keys a model asks for, traced through its restore op.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/graph/index.h"
#include "tfdig/tensor/store.h"

namespace tensorflow {
class MetaGraphDef;
}

namespace tfdig::graph {

// One tensor that a restore reads.
struct RestoredTensor {
  std::string key;
  int dtype = 0;
  std::optional<Shape> shape;   // of the whole tensor, if known; it may have unknown dimensions
  std::optional<Region> slice;  // for a part of a partitioned variable
  std::string variable;         // the node that gets it; empty if that is no variable
  std::string shared_name;      // other nodes with this one are the same variable
  std::string table;            // the node whose keys or values it is, if any
  bool is_table_keys = false;
};

// A graph without a saver is searched for restore ops. Only if it has none do the variables' own
// names serve as keys.
std::vector<RestoredTensor> TraceRestore(const GraphIndex& index,
                                         const tensorflow::MetaGraphDef& meta);

// Keras 3 under tf.saved_model.save has each variable twice: the signatures read one, and the
// restore op sets another, which starts as its copy. These are the former, with the keys of the
// latter.
std::vector<RestoredTensor> TraceOriginals(const GraphIndex& index,
                                           const tensorflow::MetaGraphDef& meta,
                                           const std::vector<RestoredTensor>& restored);

// Nothing if the node does not say.
std::optional<Shape> VariableShape(const NodeDef& variable);
// With its container. Empty if it has none.
std::string SharedName(const NodeDef& variable);

// Why a restore would fail. The file is that of the store.
struct RestoreFault {
  enum class Kind { kMissing, kDtype, kShape };

  Kind kind;
  Problem problem;
};
std::optional<RestoreFault> FindRestoreFault(const RestoredTensor& wanted,
                                             const TensorStore& store);

// The keys among `unused` that may be meant for a missing one, those of its variable's name first.
class KeyHints {
 public:
  KeyHints(const TensorStore& store, std::vector<std::string> unused);
  std::vector<std::string> For(const RestoredTensor& wanted, bool searches = true) const;
  // "did you mean 'a'?", or empty.
  static std::string Question(const std::vector<std::string>& hints);

 private:
  std::vector<std::string> unused_;
  std::map<std::string, std::vector<std::string>> by_variable_;
};

// The keys of the store that nothing in `wanted` asks for.
std::vector<std::string> UnusedKeys(const std::vector<RestoredTensor>& wanted,
                                    const TensorStore& store);

}  // namespace tfdig::graph
