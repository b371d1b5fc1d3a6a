// The edges of a graph or of a function's body, by number. Nothing here recurses.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tfdig/graph/ops.h"

namespace tfdig::graph {

constexpr int kNoNode = -1;
// In a function, the port of an op whose definition is unknown.
constexpr int kUnknownPort = -2;

// Where an input comes from.
struct Edge {
  int node = kNoNode;
  int port = 0;

  bool is_control() const { return port == kControlPort; }
  auto operator<=>(const Edge&) const = default;
};

// Whether a walk goes along this input of node `reader`. Null follows all.
using Follows = std::function<bool(int reader, Edge edge)>;

// A function's arguments are numbered after its nodes. The nodes and the catalog must outlive it.
class GraphIndex {
 public:
  // A name used twice, and an input that does not exist, go to `on_damage`.
  GraphIndex(const GraphDef& graph, const OpCatalog& ops, const OnDamage& on_damage = ThrowDamage);
  GraphIndex(const FunctionDef& function, const OpCatalog& ops,
             const OnDamage& on_damage = ThrowDamage);

  const OpCatalog& ops() const { return ops_; }
  int size() const { return size_; }
  const NodeDef& node(int number) const { return nodes_[number]; }
  bool is_argument(int number) const { return number >= size_; }
  // One for each input, in order.
  std::span<const Edge> inputs(int number) const;
  // Those before the first control input.
  std::span<const Edge> data_inputs(int number) const;
  // Of a function: one for each output argument, and one for each node that must run.
  const std::vector<Edge>& results() const { return results_; }
  const std::vector<Edge>& control_results() const { return control_results_; }

  // kNoNode if there is none.
  int Find(std::string_view name) const;
  // The tensor that a person names. Throws kNotFound, with near names.
  Edge Resolve(std::string_view tensor) const;

  // Marks the roots and all that they depend on.
  std::vector<bool> Closure(std::vector<int> roots, const Follows& follows = nullptr) const;
  // The wanted nodes, each time the earliest whose inputs are all taken, as TensorFlow imports
  // them. A cycle that passes no NextIteration is damage, and what waits for it is left out.
  std::vector<int> Order(const std::vector<bool>& wanted, const Follows& follows = nullptr,
                         const OnDamage& on_damage = ThrowDamage) const;

 private:
  void Build(const OnDamage& on_damage);
  void Name(std::string_view name, int number, const OnDamage& on_damage);
  Edge FindInGraph(std::string_view input) const;
  Edge FindInFunction(std::string_view input) const;
  Problem ProblemAt(std::string place, std::string cause) const;

  const Nodes& nodes_;
  const FunctionDef* function_ = nullptr;
  const OpCatalog& ops_;
  int size_;
  std::unordered_map<std::string_view, int> numbers_;
  std::vector<Edge> edges_;
  std::vector<size_t> first_edges_;
  std::vector<Edge> results_;
  std::vector<Edge> control_results_;
};

// Calls `visit` for the marked nodes, and for every node of the functions that they lead to, or
// that `functions` do.
void VisitReachable(const GraphIndex& index, const std::vector<bool>& marked,
                    const std::vector<const FunctionDef*>& functions,
                    const std::function<void(const NodeDef&)>& visit);

}  // namespace tfdig::graph
