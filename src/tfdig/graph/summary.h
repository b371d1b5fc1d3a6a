// What a model takes, gives and does, found without running it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tfdig/graph/effects.h"
#include "tfdig/graph/signatures.h"

namespace tfdig::graph {

class Model;

// Functions count in `ops`, `unknown_ops`, `effects` and the constants.
struct ModelSummary {
  uint64_t nodes = 0;
  uint64_t functions = 0;
  uint64_t variables = 0;
  uint64_t constants = 0;
  uint64_t constant_bytes = 0;  // expanded; strings count as 0
  std::map<std::string, uint64_t> ops;
  // Of the main signature: the nodes that its outputs need, and once each function that they call.
  std::map<std::string, uint64_t> serving_ops;
  std::set<std::string> unknown_ops;  // that stock TensorFlow lacks
  Effects effects;
  std::vector<Signature> signatures;
  // Guesses, made only where there is no signature.
  std::vector<Endpoint> likely_inputs;
  std::vector<Endpoint> likely_outputs;
  std::vector<Asset> assets;
  std::vector<std::string> tags;
  std::vector<std::vector<std::string>> meta_graphs;  // the tags of each
  std::string tensorflow_version;

  // "serving_default", or else the first. Null if there is none.
  const Signature* MainSignature() const;
};

// It passes over damage, which is for `verify` to name, and expands no constant.
ModelSummary Summarize(const Model& model);

}  // namespace tfdig::graph
