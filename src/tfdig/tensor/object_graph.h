// The graph of Python objects that TensorFlow 2 stores beside its variables.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "tfdig/tensor/store.h"

namespace tensorflow {
class TrackableObjectGraph;
}

namespace tfdig {

constexpr std::string_view kValueSuffix = "/.ATTRIBUTES/VARIABLE_VALUE";

// It refers to the store that it came from.
class ObjectGraph {
 public:
  // Nothing if the store has none. Throws damage if it cannot be read.
  static std::optional<ObjectGraph> Of(const TensorStore& store);

  // Every node that it refers to exists.
  const tensorflow::TrackableObjectGraph& message() const { return *graph_; }
  // The variable's own name, such as "dense/kernel". It may be empty or repeated.
  std::string_view VariableName(std::string_view key) const;
  // The tensors that can be reached only through an optimizer.
  std::set<std::string> OptimizerKeys() const;
  // The keys that it names and the store lacks.
  std::vector<std::string> AbsentKeys() const;

  // Gives a tensor's new name, or nothing if it is dropped.
  using Renamer = std::function<std::optional<std::string>(const TensorInfo&)>;
  // The graph for an edited checkpoint. Node numbers stay, as a SavedModel refers to them.
  tensorflow::TrackableObjectGraph Edited(const Renamer& rename, bool without_optimizers) const;

 private:
  ObjectGraph() = default;

  // The tensors that an attribute stands for: its key, or for a table or iterator those that extend
  // it.
  std::vector<const TensorInfo*> TensorsOf(const std::string& key) const;

  const TensorStore* store_ = nullptr;
  std::shared_ptr<const tensorflow::TrackableObjectGraph> graph_;
  std::map<std::string_view, std::string_view> names_;
};

// Adds `other` to `graph`. Objects with the same path from the root become one.
void MergeObjectGraphs(tensorflow::TrackableObjectGraph& graph,
                       const tensorflow::TrackableObjectGraph& other);

// For a checkpoint without a graph: whether the name is one that TensorFlow 1's optimizers give.
bool HasSlotName(std::string_view name, const TensorStore& store);

// A key without the "/.ATTRIBUTES/..." that TensorFlow 2 ends it with.
std::string_view WithoutAttribute(std::string_view name);

}  // namespace tfdig
