#include "tfdig/graph/copy/new_weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/object_layers.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/object_graph.h"

namespace tfdig::graph {
namespace {

using ByName = std::map<std::string, std::vector<const TensorInfo*>, std::less<>>;

std::string NameOfVariable(const TensorStore& store, const TensorInfo& tensor) {
  const std::string_view own = store.VariableName(tensor);
  return WithoutSuffix(own.empty() ? WithoutSuffix(tensor.name, kValueSuffix) : own, ":0");
}

// Keras 3 calls a depthwise kernel just "kernel".
std::string LooseName(const std::string& name) {
  return name.ends_with("/depthwise_kernel") ? WithoutSuffix(name, "depthwise_kernel") + "kernel"
                                             : name;
}

// Keras 3 starts a variable's name with that of a Sequential, and Keras 2 does not.
std::string WithoutModelName(const std::string& name) {
  return std::ranges::count(name, '/') < 2 ? "" : name.substr(name.find('/') + 1);
}

const TensorInfo* OnlyOne(const ByName& all, std::string_view name) {
  const auto found = all.find(name);
  return found != all.end() && found->second.size() == 1 ? found->second[0] : nullptr;
}

bool IsTable(const TensorInfo& tensor) {
  return tensor.name.find(".ATTRIBUTES/table") != std::string::npos;
}

class WeightMatcher {
 public:
  WeightMatcher(const TensorStore& own, const TensorStore& weights) : own_(own), weights_(weights) {
    for (const TensorInfo& tensor : own.List())
      ours_[NameOfVariable(own, tensor)].push_back(&tensor);
    for (const TensorInfo& tensor : weights.List())
      theirs_[NameOfVariable(weights, tensor)].push_back(&tensor);
    for (const TensorInfo& tensor : own.List()) {
      if (const TensorInfo* match = ByExactName(tensor)) Pair(tensor, *match);
    }
    MatchLoosely();
  }

  const TensorInfo* MatchOf(const TensorInfo& tensor) const {
    const auto found = matches_.find(&tensor);
    return found == matches_.end() ? nullptr : found->second;
  }

  // The names of the given tensors that match no variable.
  std::vector<std::string> Unused() const {
    std::vector<std::string> names;
    for (const TensorInfo& tensor : weights_.List()) {
      if (tensor.name != kObjectGraphName && !used_.contains(&tensor) &&
          !HasSlotName(tensor.name, weights_))
        names.push_back(NameOfVariable(weights_, tensor));
    }
    return names;
  }

 private:
  void Pair(const TensorInfo& ours, const TensorInfo& theirs) {
    matches_[&ours] = &theirs;
    used_.insert(&theirs);
  }

  // An export may hold one variable under several keys.
  bool AreCopies(const std::vector<const TensorInfo*>& tensors) const {
    const TensorInfo& first = *tensors.front();
    return std::all_of(tensors.begin() + 1, tensors.end(), [&](const TensorInfo* other) {
      if (other->shape != first.shape || other->dtype != first.dtype) return false;
      StreamReader ours(own_.ReadWhole(first));
      const StreamPtr theirs = own_.ReadWhole(*other);
      for (Bytes piece; !(piece = theirs->Next()).empty();) {
        if (ours.Take(piece.size()).view != piece.view) return false;
      }
      return true;
    });
  }

  const TensorInfo* ByVariableName(const std::string& name) const {
    for (const std::string& spelling : {name, name + ":0"}) {
      if (const TensorInfo* named = weights_.Find(spelling)) return named;
    }
    return OnlyOne(theirs_, name);
  }

  // A key such as "variables/3" is only a position, so it counts only where no name says otherwise.
  const TensorInfo* ByKey(const TensorInfo& tensor) const {
    const TensorInfo* keyed = weights_.Find(tensor.name);
    if (keyed == nullptr) keyed = weights_.Find(WithoutSuffix(tensor.name, kValueSuffix));
    if (keyed == nullptr) return nullptr;
    const std::string_view theirs = weights_.VariableName(*keyed);
    return theirs.empty() || theirs == own_.VariableName(tensor) ? keyed : nullptr;
  }

  const TensorInfo* ByExactName(const TensorInfo& tensor) const {
    const std::string name = NameOfVariable(own_, tensor);
    const std::vector<const TensorInfo*>& namesakes = ours_.at(name);
    const TensorInfo* named = ByVariableName(name);
    if (named != nullptr && namesakes.size() == 1) return named;
    if (const TensorInfo* keyed = ByKey(tensor)) return keyed;
    return named != nullptr && AreCopies(namesakes) ? named : nullptr;
  }

  void MatchLoosely() {
    ByName whole;
    ByName inner;
    for (const TensorInfo& tensor : weights_.List()) {
      if (used_.contains(&tensor)) continue;
      const std::string name = LooseName(NameOfVariable(weights_, tensor));
      whole[name].push_back(&tensor);
      inner[WithoutModelName(name)].push_back(&tensor);
    }
    std::map<const TensorInfo*, std::vector<const TensorInfo*>> claims;
    for (const TensorInfo& tensor : own_.List()) {
      if (matches_.contains(&tensor)) continue;
      const std::string name = LooseName(NameOfVariable(own_, tensor));
      const TensorInfo* match = OnlyOne(whole, name);
      if (match == nullptr) match = OnlyOne(inner, name);
      if (match == nullptr) match = OnlyOne(whole, WithoutModelName(name));
      if (match != nullptr) claims[match].push_back(&tensor);
    }
    for (const auto& [theirs, claimants] : claims) {
      if (claimants.size() == 1) Pair(*claimants[0], *theirs);
    }
  }

  const TensorStore& own_;
  const TensorStore& weights_;
  ByName ours_;
  ByName theirs_;
  std::map<const TensorInfo*, const TensorInfo*> matches_;
  std::set<const TensorInfo*> used_;
};

// What a file of weights need not have: tables, counters, random states and the sums of metrics.
bool IsMereState(const TensorInfo& tensor, const std::string& name) {
  const std::string leaf = name.substr(name.rfind('/') + 1);
  const TypeClass type = tensor.dtype->type_class;
  const bool is_integer = type == TypeClass::kSigned || type == TypeClass::kUnsigned;
  return IsTable(tensor) || (is_integer && tensor.shape.empty()) ||
         leaf.starts_with("seed_generator_state") || leaf == "StateVar" ||
         keras::IsMetricSum(leaf.substr(0, leaf.find_last_not_of("_0123456789") + 1));
}

bool Fits(const TensorInfo& given, const TensorInfo& wanted) {
  const bool shape_fits =
      IsTable(wanted) ? given.shape.size() == wanted.shape.size() : given.shape == wanted.shape;
  return shape_fits &&
         (given.dtype == wanted.dtype || (IsCastable(*given.dtype) && IsCastable(*wanted.dtype)));
}

}  // namespace

Keys TakeWeights(const TensorStore& own, const TensorStore& weights, bool keep_missing,
                 std::vector<Edit>& edits, const OnNote& note) {
  const WeightMatcher matcher(own, weights);
  const std::optional<ObjectGraph> graph = ObjectGraph::Of(own);
  const std::set<std::string> optimizer = graph ? graph->OptimizerKeys() : std::set<std::string>();
  std::vector<std::string> missing;
  std::vector<std::string> unfit;
  std::vector<std::string> kept;
  Keys taken;
  for (Edit& edit : edits) {
    if (!edit.is_kept_tensor()) continue;
    const TensorInfo& wanted = *edit.source;
    const std::string name = NameOfVariable(own, wanted);
    const TensorInfo* given = matcher.MatchOf(wanted);
    const bool is_optimizer =
        graph ? optimizer.contains(wanted.name) : HasSlotName(wanted.name, own);
    const bool is_weight = !is_optimizer && !IsMereState(wanted, name);
    if (given == nullptr) {
      (is_weight && !keep_missing ? missing : kept).push_back(name);
    } else if (!Fits(*given, wanted)) {
      unfit.push_back(fmt::format("'{}' is {} {}, but the model has {} {}", name,
                                  given->dtype->name, ShapeText(given->shape), wanted.dtype->name,
                                  ShapeText(wanted.shape)));
    } else {
      edit.store = &weights;
      edit.source = given;
      edit.result.shape = given->shape;
      if (is_weight) taken.insert(wanted.name);
    }
  }

  const auto refuse = [&](std::string cause, std::string way_out) {
    throw Error(ErrorCode::kUsage, {weights.path(), "", std::move(cause), std::move(way_out)});
  };
  const std::vector<std::string> unused = matcher.Unused();
  if (!unfit.empty()) refuse(JoinSome(unfit, 5), "--transpose and --reshape apply to the weights");
  if (!missing.empty()) {
    const std::string near = DidYouMean(missing.front(), unused);
    refuse(fmt::format("it lacks {} of the model: {}", Counted(missing.size(), "variable"),
                       JoinSome(missing)),
           (near.empty() ? "" : fmt::format("for '{}', {} ", missing.front(), near)) +
               "--rename changes its names, and --keep-missing keeps the model's own values");
  }
  if (std::ranges::count(edits, &weights, &Edit::store) == 0)
    refuse("none of its tensors is a variable of the model", "--rename changes its names");
  if (!kept.empty()) note("not among the new weights, and so left as they were: " + JoinSome(kept));
  if (!unused.empty()) note("not used, since the model has no such variable: " + JoinSome(unused));
  return taken;
}

}  // namespace tfdig::graph
