// Names as a tree of their scopes. Nothing here recurses.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig::report {

constexpr size_t kNoScope = SIZE_MAX;

// A scope, or one of the names.
struct Scope {
  std::string path;
  std::string label;  // within its parent
  size_t parent = kNoScope;
  size_t item = kNoScope;  // of a name, its position among those given
  std::vector<size_t> children;

  bool is_leaf() const { return item != kNoScope; }
};

struct Folding {
  bool dots_divide = false;         // in a name that has no "/"
  size_t most_children = SIZE_MAX;  // a wider scope is cut into ranges
  std::vector<double> weights;      // by name; 1 each if there are none
};

// The root comes first, and parents before their children, which are in the order of the names. A
// scope gives way to its children if it has only one, or nearly all of its parent's weight.
std::vector<Scope> ScopeTree(const std::vector<std::string_view>& names,
                             const Folding& folding = {});

// The items of the leaves in `scope`, or its own.
std::vector<size_t> ItemsIn(const std::vector<Scope>& tree, size_t scope);

}  // namespace tfdig::report
