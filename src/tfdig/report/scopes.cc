#include "tfdig/report/scopes.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace tfdig::report {
namespace {

constexpr size_t kDeepestScope = 32;
constexpr double kDominantShare = 0.8;

struct Branch {
  std::string_view path;
  size_t item = kNoScope;
  std::vector<size_t> children;
  bool is_range = false;
  double weight = 0;
};
using Branches = std::vector<Branch>;

size_t AddBranch(Branches& branches, size_t parent, Branch branch) {
  branches[parent].children.push_back(branches.size());
  branches.push_back(std::move(branch));
  return branches.size() - 1;
}

std::vector<std::string_view> ScopesOf(std::string_view name, bool dots_divide) {
  const char divider = dots_divide && name.find('/') == name.npos ? '.' : '/';
  std::vector<std::string_view> paths;
  for (size_t end = name.find(divider, 1); end != name.npos && paths.size() < kDeepestScope;
       end = name.find(divider, end + 1)) {
    paths.push_back(name.substr(0, end));
  }
  return paths;
}

Branches GrowBranches(const std::vector<std::string_view>& names, bool dots_divide) {
  std::unordered_map<std::string_view, size_t> scopes;
  for (const std::string_view name : names) {
    for (const std::string_view path : ScopesOf(name, dots_divide)) scopes.emplace(path, kNoScope);
  }
  Branches branches(1);
  for (size_t item = 0; item < names.size(); ++item) {
    std::vector<std::string_view> paths = ScopesOf(names[item], dots_divide);
    // "a" goes into the scope of "a/b".
    if (scopes.contains(names[item])) paths.push_back(names[item]);
    size_t parent = 0;
    for (const std::string_view path : paths) {
      size_t& scope = scopes[path];
      if (scope == kNoScope) scope = AddBranch(branches, parent, {path});
      parent = scope;
    }
    AddBranch(branches, parent, {names[item], item});
  }
  return branches;
}

void WeighBranches(Branches& branches, const std::vector<double>& weights) {
  for (size_t i = branches.size(); i-- > 0;) {
    Branch& branch = branches[i];
    if (branch.item != kNoScope) branch.weight = weights.empty() ? 1 : weights[branch.item];
    for (const size_t child : branch.children) branch.weight += branches[child].weight;
  }
}

// Such a scope would fill the view, and show nothing of what is in it.
void UnfoldDominant(Branches& branches, size_t scope, size_t most_children) {
  std::vector<size_t>& children = branches[scope].children;
  const auto dominates = [&](size_t child) {
    const Branch& branch = branches[child];
    return branch.item == kNoScope && branch.weight > kDominantShare * branches[scope].weight &&
           children.size() + branch.children.size() <= most_children;
  };
  while (!branches[scope].is_range) {
    const auto found = std::ranges::find_if(children, dominates);
    if (found == children.end()) return;
    const std::vector<size_t>& inner = branches[*found].children;
    children.insert(children.erase(found), inner.begin(), inner.end());
  }
}

void CutIntoRanges(Branches& branches, size_t scope, size_t most) {
  while (branches[scope].children.size() > most) {
    const std::vector<size_t> all = std::exchange(branches[scope].children, {});
    const size_t ranges = (all.size() + most - 1) / most;
    for (size_t i = 0; i < ranges; ++i) {
      const std::vector<size_t> some(all.begin() + all.size() * i / ranges,
                                     all.begin() + all.size() * (i + 1) / ranges);
      AddBranch(branches, scope, {branches[scope].path, kNoScope, some, true});
    }
  }
}

std::string LabelWithin(std::string_view path, std::string_view outer) {
  if (outer.empty()) return std::string(path);
  if (path.size() > outer.size()) return std::string(path.substr(outer.size() + 1));
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string LabelOf(const Branches& branches, size_t branch, std::string_view outer) {
  if (!branches[branch].is_range) return LabelWithin(branches[branch].path, outer);
  size_t first = branch;
  size_t last = branch;
  while (branches[first].is_range) first = branches[first].children.front();
  while (branches[last].is_range) last = branches[last].children.back();
  return LabelWithin(branches[first].path, outer) + " … " + LabelWithin(branches[last].path, outer);
}

size_t SkipOnlyChildren(const Branches& branches, size_t branch) {
  while (branches[branch].children.size() == 1) branch = branches[branch].children.front();
  return branch;
}

}  // namespace

std::vector<Scope> ScopeTree(const std::vector<std::string_view>& names, const Folding& folding) {
  Branches branches = GrowBranches(names, folding.dots_divide);
  WeighBranches(branches, folding.weights);
  std::vector<size_t> sources = {names.size() > 1 ? SkipOnlyChildren(branches, 0) : 0};
  std::vector<Scope> tree = {{.path = std::string(branches[sources[0]].path)}};
  for (size_t i = 0; i < tree.size(); ++i) {
    UnfoldDominant(branches, sources[i], folding.most_children);
    CutIntoRanges(branches, sources[i], folding.most_children);
    for (const size_t direct : branches[sources[i]].children) {
      const size_t child = SkipOnlyChildren(branches, direct);
      tree[i].children.push_back(tree.size());
      sources.push_back(child);
      tree.push_back({std::string(branches[child].path), LabelOf(branches, child, tree[i].path), i,
                      branches[child].item});
    }
  }
  return tree;
}

std::vector<size_t> ItemsIn(const std::vector<Scope>& tree, size_t scope) {
  std::vector<size_t> items;
  for (std::vector<size_t> open = {scope}; !open.empty();) {
    const Scope& next = tree[open.back()];
    open.pop_back();
    if (next.is_leaf()) items.push_back(next.item);
    open.insert(open.end(), next.children.rbegin(), next.children.rend());
  }
  return items;
}

}  // namespace tfdig::report
