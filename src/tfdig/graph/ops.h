// What ops mean: their outputs, the defaults of their attributes, and the functions they call.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tfdig/graph/nodes.h"

namespace tfdig::graph {

// Whether TensorFlow has this op without a plug-in.
bool IsStockOp(std::string_view op);

// A graph's functions come first, then the file's own list, then the table of stock ops. The
// messages must outlive it. Not thread-safe.
class OpCatalog {
 public:
  explicit OpCatalog(const GraphDef& graph,
                     const tensorflow::OpList& listed = tensorflow::OpList::default_instance());

  // Each of these gives null or nothing for what is unknown.
  const OpDef* Find(std::string_view op) const;
  const FunctionDef* Function(std::string_view name) const;
  const AttrValue* Default(const NodeDef& node, std::string_view attribute) const;
  std::optional<int64_t> OutputCount(const NodeDef& node) const;
  // How many tensors an argument of the node's op stands for.
  std::optional<int64_t> Length(const NodeDef& node, const OpDef::ArgDef& argument) const;
  // The function that the node does nothing but call.
  const FunctionDef* Callee(const NodeDef& node) const;

  // As written, or else the default. One with neither has no value.
  const AttrValue& Attr(const NodeDef& node, const std::string& name) const;
  // DT_INVALID if unknown.
  DataType OutputType(const NodeDef& node, int port) const;

  // The functions that the node names, as its op or in attributes.
  std::vector<const FunctionDef*> NamedFunctions(const NodeDef& node) const;

 private:
  std::unordered_map<std::string_view, const FunctionDef*> functions_;
  mutable std::unordered_map<std::string_view, const OpDef*> definitions_;
  mutable std::vector<std::unique_ptr<OpDef>> stock_;
};

// The names in the node's attributes of type func, whether they exist or not, sorted.
std::vector<std::string_view> FunctionAttributes(const NodeDef& node);

}  // namespace tfdig::graph
