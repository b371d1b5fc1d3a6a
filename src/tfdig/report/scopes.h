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

// The root comes first, and parents before their children, which are in the order of the names. A
// scope with one child gives way to it. One with more than `most_children` is cut into ranges.
// Scopes end at "/", or with `dots_divide` at "." in a name that has no "/".
std::vector<Scope> ScopeTree(const std::vector<std::string_view>& names, bool dots_divide,
                             size_t most_children = SIZE_MAX);

}  // namespace tfdig::report
