// What a meta graph offers, and what loading it needs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/tensor/shape.h"

namespace tensorflow {
class MetaGraphDef;
}

namespace tfdig::graph {

// An input or an output.
struct Endpoint {
  std::string key;
  std::string tensor;                // empty for a sparse or composite one
  int dtype = 0;                     // 0 if unknown
  std::optional<Shape> shape;        // nothing for an unknown rank
  std::vector<Endpoint> components;  // the plain tensors of one that has no name
};

struct Signature {
  std::string key;
  std::string method;
  std::vector<Endpoint> inputs;  // by key
  std::vector<Endpoint> outputs;
};

struct Asset {
  std::string file;    // relative to assets/
  std::string tensor;  // that a loader feeds with its path

  // False for a path that is absolute or has "..". Such a file is never touched.
  bool stays_inside() const;
};

// By key, without the entries that only name the init op and the train op.
std::vector<Signature> SignaturesOf(const tensorflow::MetaGraphDef& meta);
// The endpoints, with components in the place of those that have them.
std::vector<Endpoint> PlainTensors(const std::vector<Endpoint>& endpoints);
// The nodes that run after the restore op when the model is loaded.
std::vector<std::string> InitOpsOf(const tensorflow::MetaGraphDef& meta);
// By file.
std::vector<Asset> AssetsOf(const tensorflow::MetaGraphDef& meta);
// Sorted.
std::vector<std::string> TagsOf(const tensorflow::MetaGraphDef& meta);

}  // namespace tfdig::graph
