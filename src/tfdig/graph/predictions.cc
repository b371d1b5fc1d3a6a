#include "tfdig/graph/predictions.h"

#include <algorithm>
#include <set>

namespace tfdig::graph {
namespace {

bool IsGradientStep(const NodeDef& node) {
  const std::string& name = node.name();
  return name.find('/', name.find("gradients")) != name.npos ||
         node.op().find("Apply") != name.npos;
}

bool IsTrainingNode(const NodeDef& node) {
  return IsGradientStep(node) || node.op().starts_with("Assign") || node.op().ends_with("Summary");
}

// What a node's value depends on.
struct Dependence {
  bool is_weight = false;  // a variable, or just its value
  bool on_weights = false;
  bool on_features = false;
  bool on_labels = false;

  bool is_prediction() const { return on_weights && on_features && !on_labels; }
};

class PredictionFinder {
 public:
  explicit PredictionFinder(const GraphIndex& index) : index_(index), facts_(index.size()) {
    for (const int number :
         index.Order(std::vector<bool>(index.size(), true), nullptr, [](const Problem&) {})) {
      if (!IsTrainingNode(index.node(number))) order_.push_back(number);
    }
  }

  std::vector<int> Run() {
    TraceDependence(FindFeatures());
    std::vector<bool> goes_on(index_.size());
    for (const int number : order_) {
      for (const int input : InputsOf(number))
        goes_on[input] = goes_on[input] || facts_[number].is_prediction();
    }
    std::set<int> found;
    for (const int number : order_) {
      if (!facts_[number].on_labels) continue;
      for (const int input : InputsOf(number)) {
        if (facts_[input].is_prediction() && !goes_on[input])
          found.insert(BeforeTheLoss(input, number));
      }
    }
    return {found.begin(), found.end()};
  }

 private:
  // A tensor's shape says nothing of its values.
  std::vector<int> InputsOf(int number) const {
    std::vector<int> inputs;
    if (IsOneOf(index_.node(number).op(),
                {"Shape", "ShapeN", "Rank", "Size", "ZerosLike", "OnesLike"}))
      return inputs;
    for (const Edge edge : index_.data_inputs(number)) {
      if (edge.node != kNoNode) inputs.push_back(edge.node);
    }
    return inputs;
  }

  // Features reach a node that reads a weight. Labels meet only what was computed from weights.
  std::vector<bool> FindFeatures() {
    std::vector<int> weighted;
    for (const int number : order_) {
      const NodeDef& node = index_.node(number);
      const bool reads =
          std::ranges::any_of(InputsOf(number), [&](int input) { return facts_[input].is_weight; });
      facts_[number].is_weight =
          IsVariable(node) ||
          (reads && IsOneOf(node.op(), {"Identity", "ReadVariableOp", "Enter", "Cast"}));
      if (reads) weighted.push_back(number);
    }
    return index_.Closure(weighted, [](int /*reader*/, Edge edge) { return !edge.is_control(); });
  }

  void TraceDependence(const std::vector<bool>& is_feature) {
    for (const int number : order_) {
      const NodeDef& node = index_.node(number);
      Dependence& facts = facts_[number];
      facts.on_weights = facts.is_weight;
      if (node.op() == "Placeholder") {
        const auto& shape = WrittenAttr(node, "shape");
        const bool is_setting =
            shape.has_shape() && !shape.shape().unknown_rank() && shape.shape().dim().empty();
        facts.on_features = is_feature[number];
        facts.on_labels = !is_feature[number] && !is_setting;
      }
      for (const int input : InputsOf(number)) {
        facts.on_weights |= facts_[input].on_weights;
        facts.on_features |= facts_[input].on_features;
        facts.on_labels |= facts_[input].on_labels;
      }
    }
  }

  // A loss first reshapes or casts what it is given, or takes its logarithm.
  int BeforeTheLoss(int number, int reader) const {
    const std::string& name = index_.node(reader).name();
    const std::string scope = name.substr(0, name.rfind('/') + 1);
    for (;;) {
      const NodeDef& node = index_.node(number);
      const std::vector<int> inputs = InputsOf(number);
      const bool is_of_loss =
          node.op() == "Log" ||
          (IsOneOf(node.op(), {"Reshape", "Cast", "Squeeze", "Neg", "Select", "SelectV2"}) &&
           node.name().starts_with(scope.empty() ? name + "/" : scope));
      if (!is_of_loss || inputs.empty() || !facts_[inputs[0]].is_prediction()) return number;
      number = inputs[0];
    }
  }

  const GraphIndex& index_;
  std::vector<int> order_;
  std::vector<Dependence> facts_;
};

}  // namespace

std::vector<int> FindPredictions(const GraphIndex& index) {
  for (int number = 0; number < index.size(); ++number) {
    if (IsGradientStep(index.node(number))) return PredictionFinder(index).Run();
  }
  return {};
}

}  // namespace tfdig::graph
