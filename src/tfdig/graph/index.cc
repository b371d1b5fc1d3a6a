#include "tfdig/graph/index.h"

#include <algorithm>
#include <climits>
#include <queue>
#include <unordered_set>

#include "tfdig/base/strings.h"

namespace tfdig::graph {

GraphIndex::GraphIndex(const GraphDef& graph, const OpCatalog& ops, const OnDamage& on_damage)
    : nodes_(graph.node()), ops_(ops), size_(nodes_.size()) {
  Build(on_damage);
}

GraphIndex::GraphIndex(const FunctionDef& function, const OpCatalog& ops, const OnDamage& on_damage)
    : nodes_(function.node_def()), function_(&function), ops_(ops), size_(nodes_.size()) {
  const OpDef& signature = function.signature();
  for (int i = 0; i < signature.input_arg_size(); ++i) {
    Name(signature.input_arg(i).name(), size_ + i, on_damage);
  }
  Build(on_damage);
  for (const OpDef::ArgDef& output : signature.output_arg()) {
    const auto found = function.ret().find(output.name());
    const std::string tensor = found == function.ret().end() ? "" : found->second;
    Edge& edge = results_.emplace_back(FindInFunction(tensor));
    if (edge.node == kNoNode || edge.is_control()) {
      edge = {};
      on_damage(ProblemAt(fmt::format("output '{}'", output.name()),
                          fmt::format("it returns '{}', which does not exist", tensor)));
    }
  }
  for (const auto& entry : function.control_ret()) {
    if (const int number = Find(entry.second); number != kNoNode) {
      control_results_.push_back({number, kControlPort});
    } else {
      on_damage(ProblemAt(fmt::format("control output '{}'", entry.first),
                          fmt::format("there is no node '{}'", entry.second)));
    }
  }
  std::ranges::sort(control_results_);  // a map has no order
}

Problem GraphIndex::ProblemAt(std::string place, std::string cause) const {
  if (function_ != nullptr) place = fmt::format("{}, {}", FunctionPlace(*function_), place);
  return {.place = std::move(place), .cause = std::move(cause)};
}

void GraphIndex::Name(std::string_view name, int number, const OnDamage& on_damage) {
  if (!numbers_.emplace(name, number).second) {
    on_damage(ProblemAt(fmt::format("node '{}'", name), "the name is used twice"));
  }
}

void GraphIndex::Build(const OnDamage& on_damage) {
  numbers_.reserve(size_);
  for (int i = 0; i < size_; ++i) Name(nodes_[i].name(), i, on_damage);
  first_edges_.reserve(size_ + 1);
  for (const NodeDef& node : nodes_) {
    first_edges_.push_back(edges_.size());
    bool after_control = false;
    for (const std::string& input : node.input()) {
      const Edge edge = function_ != nullptr ? FindInFunction(input) : FindInGraph(input);
      const bool is_control = input.starts_with('^');
      if (edge.node == kNoNode) {
        on_damage(ProblemAt(NodePlace(node), fmt::format("its input '{}' does not exist", input)));
      } else if (after_control && !is_control) {
        on_damage(ProblemAt(NodePlace(node),
                            fmt::format("its input '{}' comes after a control input", input)));
      }
      after_control |= is_control;
      edges_.push_back(edge);
    }
  }
  first_edges_.push_back(edges_.size());
}

Edge GraphIndex::FindInGraph(std::string_view input) const {
  const TensorName name = ParseTensorName(input);
  const int number = Find(name.node);
  if (number == kNoNode || name.port == kControlPort) return {number, name.port};
  if (name.port >= ops_.OutputCount(nodes_[number]).value_or(INT_MAX)) return {};
  return {number, name.port};
}

// An argument's name, "^node", or "node:output:index" with the index counted within that output.
Edge GraphIndex::FindInFunction(std::string_view input) const {
  if (input.starts_with('^')) return {Find(input.substr(1)), kControlPort};
  const auto parts = Split(input, ':');
  const int number = parts.empty() || parts.size() > 3 ? kNoNode : Find(parts[0]);
  if (number == kNoNode) return {};
  if (is_argument(number)) return {number, parts.size() == 1 ? 0 : kUnknownPort};
  const auto within = parts.size() == 3 ? ParseInt(parts[2]) : 0;
  if (parts.size() == 1 || !within || *within < 0) return {};

  const OpDef* op = ops_.Find(nodes_[number].op());
  if (op == nullptr) return {number, kUnknownPort};
  int64_t first = 0;
  for (const OpDef::ArgDef& output : op->output_arg()) {
    const auto length = ops_.Length(nodes_[number], output);
    if (!length || first + *length > INT_MAX) return {number, kUnknownPort};
    if (output.name() == parts[1]) {
      if (parts.size() == 2 && *length != 1) return {number, kUnknownPort};  // a whole list
      return *within < *length ? Edge{number, static_cast<int>(first + *within)} : Edge{};
    }
    first += *length;
  }
  return {};
}

std::span<const Edge> GraphIndex::inputs(int number) const {
  return {edges_.data() + first_edges_[number], edges_.data() + first_edges_[number + 1]};
}

std::span<const Edge> GraphIndex::data_inputs(int number) const {
  const auto all = inputs(number);
  return {all.begin(), std::ranges::find_if(all, &Edge::is_control)};
}

int GraphIndex::Find(std::string_view name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? kNoNode : found->second;
}

Edge GraphIndex::Resolve(std::string_view tensor) const {
  const TensorName name = ParseTensorName(tensor);
  const int number = name.port == kControlPort ? kNoNode : Find(name.node);
  if (number == kNoNode) {
    std::vector<std::string> names;
    for (const NodeDef& node : nodes_) names.push_back(node.name());
    throw NotFound({.cause = fmt::format("there is no node '{}'", tensor),
                    .way_out = DidYouMean(name.node, names)});
  }
  const int64_t count = ops_.OutputCount(nodes_[number]).value_or(INT_MAX);
  if (name.port < count) return {number, name.port};
  if (name.node == tensor) return {number, kControlPort};
  throw NotFound(
      {.place = NodePlace(nodes_[number]),
       .cause = fmt::format("it has {}, so there is no '{}'", Counted(count, "output"), tensor)});
}

std::vector<bool> GraphIndex::Closure(std::vector<int> roots, const Follows& follows) const {
  std::vector<bool> marked(size_);
  while (!roots.empty()) {
    const int number = roots.back();
    roots.pop_back();
    if (number == kNoNode || is_argument(number) || marked[number]) continue;
    marked[number] = true;
    for (const Edge edge : inputs(number)) {
      if (!follows || follows(number, edge)) roots.push_back(edge.node);
    }
  }
  return marked;
}

std::vector<int> GraphIndex::Order(const std::vector<bool>& wanted, const Follows& follows,
                                   const OnDamage& on_damage) const {
  const auto waits = [&](int reader, Edge edge) {
    return edge.node != kNoNode && !is_argument(edge.node) && (!follows || follows(reader, edge)) &&
           !IsOneOf(nodes_[edge.node].op(), {"NextIteration", "RefNextIteration"});
  };
  std::vector<int> waiting(size_);
  std::vector<std::vector<int>> readers(size_);
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (int number = 0; number < size_; ++number) {
    if (!wanted[number]) continue;
    for (const Edge edge : inputs(number)) {
      if (!waits(number, edge)) continue;
      ++waiting[number];
      readers[edge.node].push_back(number);
    }
    if (waiting[number] == 0) ready.push(number);
  }
  std::vector<int> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const int reader : readers[order.back()]) {
      if (--waiting[reader] == 0) ready.push(reader);
    }
  }

  const auto stuck = std::ranges::find_if(waiting, [](int count) { return count > 0; });
  if (stuck == waiting.end()) return order;
  // Going back from a node that waits must come round to the cycle itself.
  int number = static_cast<int>(stuck - waiting.begin());
  for (std::vector<bool> seen(size_); !seen[number];) {
    const int reader = number;
    seen[reader] = true;
    for (const Edge edge : inputs(reader)) {
      if (waits(reader, edge) && waiting[edge.node] > 0) number = edge.node;
    }
  }
  on_damage(ProblemAt(NodePlace(nodes_[number]), "it is on a cycle that passes no NextIteration"));
  return order;
}

void VisitReachable(const GraphIndex& index, const std::vector<bool>& marked,
                    const std::vector<const FunctionDef*>& functions,
                    const std::function<void(const NodeDef&)>& visit) {
  std::vector<const FunctionDef*> pending = functions;
  const auto take = [&](const NodeDef& node) {
    visit(node);
    for (const FunctionDef* function : index.ops().NamedFunctions(node)) {
      pending.push_back(function);
    }
  };
  for (int number = 0; number < index.size(); ++number) {
    if (marked[number]) take(index.node(number));
  }
  std::unordered_set<const FunctionDef*> seen;
  while (!pending.empty()) {
    const FunctionDef* function = pending.back();
    pending.pop_back();
    if (function == nullptr || !seen.insert(function).second) continue;
    for (const NodeDef& node : function->node_def()) take(node);
  }
}

}  // namespace tfdig::graph
