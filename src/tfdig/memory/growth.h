// What grew between two heaps.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tfdig/heap.h"

namespace tfdig::memory {

// The chunks in use of one operation or one size, in each heap.
struct Change {
  Holding a;
  Holding b;

  int64_t growth() const { return static_cast<int64_t>(b.bytes - a.bytes); }
};

struct Growth {
  // The same chunks in the same order, and the same totals, as far as both heaps tell. Addresses
  // are left out, as they differ in every run.
  bool equal = false;
  // What changed, by most growth. Both are empty unless both lists of chunks are complete.
  std::vector<Change> by_op;
  std::vector<Change> by_size;
  std::vector<std::string> caveats;
};

Growth CompareHeaps(const Heap& a, const Heap& b);

struct Total {
  std::string_view key;
  std::string_view label;
  std::optional<Amount> a;
  std::optional<Amount> b;

  bool differs() const { return a && b && !Amount{a->bytes, a->slack + b->slack}.Allows(b->bytes); }
  std::optional<int64_t> growth() const {
    if (!a || !b) return std::nullopt;
    return differs() ? static_cast<int64_t>(b->bytes - a->bytes) : 0;
  }
};
std::array<Total, 6> Totals(const Heap& a, const Heap& b);

}  // namespace tfdig::memory
