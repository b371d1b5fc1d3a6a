#include "tfdig/profile/dataflow.h"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "tfdig/base/sizes.h"
#include "tfdig/profile/large_vector.h"
#include "tfdig/profile/read/step_stats.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

std::string_view NodeOfInput(std::string_view input) {
  while (input.starts_with('^')) input.remove_prefix(1);
  return input.substr(0, input.find(':'));
}

// Partitioning calls the _Recv of "a" something like "a/_1". Empty for any other name.
std::string_view WithoutTransferSuffix(std::string_view name) {
  const size_t last = name.find_last_not_of("0123456789");
  if (last == std::string_view::npos || last + 1 == name.size()) return {};
  return name.substr(0, last + 1).ends_with("/_") ? name.substr(0, last - 1) : std::string_view();
}

std::string_view TensorNameAttribute(std::string_view node) {
  for (Fields field(node); field.Next(BytesField(5));) {
    const std::string_view entry = field.Text();
    if (TextOf(entry, 1) == "tensor_name") return TextOf(TextOf(entry, 2), 2);
  }
  return {};
}

// The inputs of each node of the partition graphs, where a _Recv reads its _Send.
using GraphInputs = std::unordered_map<std::string_view, std::vector<std::string_view>>;

GraphInputs ReadGraphInputs(const Step& step) {
  GraphInputs inputs;
  std::unordered_map<std::string_view, std::string_view> senders;
  std::vector<std::pair<std::string_view, std::string_view>> receivers;
  for (const std::string_view graph : step.graphs) {
    for (Fields nodes(graph); nodes.Next(BytesField(1));) {
      const std::string_view node = nodes.Text();
      const std::string_view name = TextOf(node, 1);
      const std::string_view op = TextOf(node, 2);
      std::vector<std::string_view>& list = inputs[name] = {};
      for (Fields input(node); input.Next(BytesField(3));) list.push_back(input.Text());
      if (op == "_Send" || op == "_HostSend") senders[TensorNameAttribute(node)] = name;
      if (op == "_Recv" || op == "_HostRecv")
        receivers.emplace_back(name, TensorNameAttribute(node));
    }
  }
  for (const auto& [name, tensor] : receivers) {
    if (senders.contains(tensor)) inputs[name].push_back(senders[tensor]);
  }
  return inputs;
}

// The runs of each node so far. A run hides the earlier ones that end no sooner, so those that are
// left are in order of their ends too, and can be bisected.
class RunHistory {
 public:
  explicit RunHistory(const Step& step)
      : runs_(step.runs), stacks_(LargeVector<Stack>(step.names.size())) {
    for (const Run& run : runs_) stacks_[run.node].capacity += run.from_executor;
    uint32_t total = 0;
    for (Stack& stack : stacks_)
      stack.begin = stack.end = std::exchange(total, total + stack.capacity);
    slots_.resize(total);
  }

  bool EverRuns(NameId node) const { return node != kNone && stacks_[node].capacity > 0; }

  void Add(uint32_t index) {
    Stack& stack = stacks_[runs_[index].node];
    while (stack.end > stack.begin && runs_[slots_[stack.end - 1]].end() >= runs_[index].end()) {
      --stack.end;
    }
    slots_[stack.end++] = index;
  }

  // The last run that ended by `time`, else the last of all, else kNone.
  uint32_t Producer(NameId node, int64_t time) const {
    const auto stack = std::span(slots_).first(stacks_[node].end).subspan(stacks_[node].begin);
    if (stack.empty()) return kNone;
    const auto after =
        std::ranges::partition_point(stack, [&](uint32_t i) { return runs_[i].end() <= time; });
    return after == stack.begin() ? stack.back() : *(after - 1);
  }

 private:
  struct Stack {
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t capacity = 0;
  };

  const std::vector<Run>& runs_;
  std::vector<Stack> stacks_;
  std::vector<uint32_t> slots_;
};

// Nodes that have no event, such as _Send and _Recv, and the nodes with events that they stand for.
class SilentNodes {
 public:
  SilentNodes(const Step& step, const GraphInputs& graph, const RunHistory& history)
      : step_(step), graph_(graph), history_(history) {}

  // Says that SourcesOf will be asked about the result.
  uint32_t Want(std::string_view name) {
    const uint32_t id = Add(name);
    nodes_[id].wanted = true;
    return id;
  }

  // Deepest first, so that a walk can stop at the wanted nodes below it.
  void Resolve() {
    for (uint32_t id = 0; id < nodes_.size(); ++id) Expand(id);
    std::vector<bool> entered(nodes_.size());
    std::vector<std::pair<uint32_t, size_t>> path;
    const auto enter = [&](uint32_t id) {
      if (!entered[id]) path.emplace_back(id, 0);
      entered[id] = true;
    };
    for (uint32_t root = 0; root < nodes_.size(); ++root) {
      for (enter(root); !path.empty();) {
        const auto [id, next] = path.back();
        if (next < nodes_[id].silent_inputs.size()) {
          ++path.back().second;
          enter(nodes_[id].silent_inputs[next]);
        } else {
          if (nodes_[id].wanted) Gather(id);
          path.pop_back();
        }
      }
    }
  }

  const std::vector<NameId>& SourcesOf(uint32_t id) const { return nodes_[id].sources; }

 private:
  struct Node {
    std::vector<NameId> sources;  // its own inputs that ran; after Gather, all that it stands for
    std::vector<uint32_t> silent_inputs;  // none after Gather
    uint32_t seen_from = kNone;
    bool wanted = false;
  };

  uint32_t Add(std::string_view name) {
    const uint32_t id = names_.Add(name);
    nodes_.resize(names_.size());
    return id;
  }

  void Expand(uint32_t id) {
    const auto link = [&](std::string_view name) {
      if (const NameId node = step_.names.Find(name); history_.EverRuns(node)) {
        nodes_[id].sources.push_back(node);
      } else {
        const uint32_t input = Add(name);
        nodes_[id].silent_inputs.push_back(input);
      }
    };
    if (const auto found = graph_.find(names_[id]); found != graph_.end()) {
      for (const std::string_view input : found->second) link(NodeOfInput(input));
    } else if (const std::string_view sent = WithoutTransferSuffix(names_[id]); !sent.empty()) {
      link(sent);
    }
  }

  void Gather(uint32_t root) {
    std::vector<NameId> sources;
    std::vector<uint32_t> pending = {root};
    nodes_[root].seen_from = root;
    while (!pending.empty()) {
      const Node& node = nodes_[pending.back()];
      pending.pop_back();
      sources.insert(sources.end(), node.sources.begin(), node.sources.end());
      for (const uint32_t input : node.silent_inputs) {
        if (std::exchange(nodes_[input].seen_from, root) != root) pending.push_back(input);
      }
    }
    std::ranges::sort(sources);
    sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
    gathered_ += sources.size();
    CheckItemSize(gathered_ * sizeof(Edge), "the list of dependencies");
    nodes_[root].sources = std::move(sources);
    nodes_[root].silent_inputs.clear();
  }

  const Step& step_;
  const GraphInputs& graph_;
  const RunHistory& history_;
  Names names_;
  std::vector<Node> nodes_;
  uint64_t gathered_ = 0;
};

struct RunInput {
  uint32_t run;
  uint32_t node;  // of the step, or of SilentNodes
  bool is_silent;
  bool is_control;
};

// Looks inputs up some at a time, so that the cache misses of a large table overlap.
class InputLister {
 public:
  InputLister(const Step& step, const RunHistory& history, SilentNodes& silent)
      : step_(step), history_(history), silent_(silent) {
    ReserveLarge(inputs_, step.runs.size());
  }

  void Add(uint32_t run, std::string_view input) {
    const std::string_view name = NodeOfInput(input);
    pending_.push_back({name, Names::Hash(name), run, input.starts_with('^')});
    step_.names.Prefetch(pending_.back().hash);
    if (pending_.size() == 256) LookUp();
  }

  std::vector<RunInput> Finish() && {
    LookUp();
    return std::move(inputs_);
  }

 private:
  struct Pending {
    std::string_view name;
    uint32_t hash;
    uint32_t run;
    bool is_control;
  };

  void LookUp() {
    for (const Pending& input : pending_) {
      const NameId node = step_.names.Find(input.name, input.hash);
      const bool is_silent = !history_.EverRuns(node);
      inputs_.push_back(
          {input.run, is_silent ? silent_.Want(input.name) : node, is_silent, input.is_control});
    }
    pending_.clear();
    CheckItemSize(inputs_.size() * sizeof(RunInput), "the list of dependencies");
  }

  const Step& step_;
  const RunHistory& history_;
  SilentNodes& silent_;
  std::vector<Pending> pending_;
  std::vector<RunInput> inputs_;
};

std::vector<RunInput> ListInputs(const Step& step, const GraphInputs& graph, InputLister lister) {
  for (uint32_t i = 0; i < step.runs.size(); ++i) {
    const Run& run = step.runs[i];
    if (!run.from_executor) continue;
    if (const auto found = graph.find(step.names[run.node]); found != graph.end()) {
      for (const std::string_view input : found->second) lister.Add(i, input);
    } else {
      std::string_view rest = run.label;
      for (auto input = TakeInput(rest); !input.empty(); input = TakeInput(rest))
        lister.Add(i, input);
    }
  }
  return std::move(lister).Finish();
}

}  // namespace

std::vector<Edge> FindEdges(const Step& step) {
  const GraphInputs graph = At("", "partition graphs", [&] { return ReadGraphInputs(step); });
  RunHistory history(step);
  SilentNodes silent(step, graph, history);
  const std::vector<RunInput> inputs = ListInputs(step, graph, {step, history, silent});
  silent.Resolve();

  std::vector<Edge> edges;
  ReserveLarge(edges, inputs.size());
  std::vector<uint32_t> last_reader(step.runs.size(), kNone);
  auto input = inputs.begin();
  for (uint32_t to = 0; to < step.runs.size(); ++to) {
    const auto link = [&](NameId node) {
      const uint32_t from = history.Producer(node, step.runs[to].start);
      if (from != kNone && std::exchange(last_reader[from], to) != to) {
        edges.push_back({from, to, input->is_control});
      }
    };
    for (; input != inputs.end() && input->run == to; ++input) {
      if (!input->is_silent) {
        link(input->node);
        continue;
      }
      std::ranges::for_each(silent.SourcesOf(input->node), link);
      CheckItemSize(edges.size() * sizeof(Edge), "the list of dependencies");
    }
    if (step.runs[to].from_executor) history.Add(to);
  }
  return edges;
}

std::vector<uint32_t> FindCriticalPath(const Step& step) {
  const std::vector<Edge> edges = FindEdges(step);
  auto length = LargeVector<int64_t>(step.runs.size());
  std::vector<uint32_t> previous(step.runs.size(), kNone);
  const auto keep_longer = [&](uint32_t& best, uint32_t other) {
    const bool wins = best == kNone || length[other] > length[best] ||
                      (length[other] == length[best] && other < best);
    if (wins) best = other;
  };
  uint32_t last = kNone;
  auto edge = edges.begin();
  for (uint32_t i = 0; i < step.runs.size(); ++i) {
    const Run& run = step.runs[i];
    if (!run.from_executor) continue;
    for (; edge != edges.end() && edge->to == i; ++edge) {
      if (step.runs[edge->from].end() <= run.start) keep_longer(previous[i], edge->from);
    }
    length[i] = run.duration + (previous[i] == kNone ? 0 : length[previous[i]]);
    keep_longer(last, i);
  }
  std::vector<uint32_t> path;
  for (; last != kNone; last = previous[last]) path.push_back(last);
  std::ranges::reverse(path);
  return path;
}

}  // namespace tfdig::profile
