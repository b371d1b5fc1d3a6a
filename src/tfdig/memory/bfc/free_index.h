// The chunks of a pool, and the search for the best free one. It is all inline, as it is the
// allocator's hot path.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tfdig/heap.h"

namespace tfdig::memory {

// The place of a Node in its vector, whose first item is never used.
using Handle = uint32_t;
constexpr Handle kNoChunk = 0;

struct Node {
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t requested = 0;  // 0 while it is free
  uint64_t action_count = 0;
  uint64_t step_id = 0;
  uint32_t op = 0;
  Handle before = kNoChunk, after = kNoChunk;  // its neighbours within the region
  Handle left = kNoChunk, right = kNoChunk;    // in the FreeIndex
  uint32_t size_class = 0;                     // likewise

  bool in_use() const { return requested != 0; }
};

// Orders free chunks by size and then address. Each power of two has 32 size classes, with a bitmap
// of those that hold anything, so most classes have one chunk or none. A class is a treap, which
// keeps thousands of equal holes fast too.
class FreeIndex {
 public:
  explicit FreeIndex(std::vector<Node>& nodes) : nodes_(nodes) {}

  void Insert(Handle handle) {
    Node& node = nodes_[handle];
    node.size_class = ClassOf(node.size);
    Handle* link = &roots_[node.size_class];
    while (*link != kNoChunk && Priority(*link) > Priority(handle)) link = Toward(node, *link);
    Handle* lower = &node.left;
    Handle* higher = &node.right;
    for (Handle rest = *link; rest != kNoChunk;) {
      Handle*& side = Precedes(nodes_[rest], node) ? lower : higher;
      *side = rest;
      side = Toward(node, rest);
      rest = *side;
    }
    *lower = *higher = kNoChunk;
    *link = handle;
    filled_[node.size_class / 64] |= Bit(node.size_class % 64);
    filled_words_ |= Bit(node.size_class / 64);
  }

  // The chunk's size and address must be as they were when it was inserted.
  void Erase(Handle handle) {
    const Node& node = nodes_[handle];
    Handle* link = &roots_[node.size_class];
    while (*link != handle) link = Toward(node, *link);
    Handle lower = node.left;
    Handle higher = node.right;
    while (lower != kNoChunk && higher != kNoChunk) {
      Handle& top = Priority(lower) > Priority(higher) ? lower : higher;
      *link = top;
      link = Toward(node, top);
      top = *link;
    }
    *link = lower | higher;
    // Without branches, which would be mispredicted often.
    uint64_t& word = filled_[node.size_class / 64];
    word &= ~(uint64_t{roots_[node.size_class] == kNoChunk} << (node.size_class % 64));
    filled_words_ &= ~(uint64_t{word == 0} << (node.size_class / 64));
  }

  // The smallest chunk of at least `size`; among equals, the lowest.
  Handle BestFit(uint64_t size) const {
    const uint32_t size_class = ClassOf(size);
    Handle best = kNoChunk;
    for (Handle at = roots_[size_class]; at != kNoChunk;) {
      const bool fits = nodes_[at].size >= size;
      if (fits) best = at;
      at = fits ? nodes_[at].left : nodes_[at].right;
    }
    if (best != kNoChunk) return best;
    best = RootAbove(size_class);
    while (nodes_[best].left != kNoChunk) best = nodes_[best].left;
    return best;
  }

  uint64_t LargestSize() const {
    if (filled_words_ == 0) return 0;
    const size_t word = std::bit_width(filled_words_) - 1;
    Handle at = roots_[word * 64 + std::bit_width(filled_[word]) - 1];
    while (nodes_[at].right != kNoChunk) at = nodes_[at].right;
    return nodes_[at].size;
  }

 private:
  static constexpr int kStepBits = 5;
  static constexpr size_t kWords = 26;  // enough for sizes up to kMaxBytes

  static uint64_t Bit(uint32_t place) { return uint64_t{1} << place; }

  static uint32_t ClassOf(uint64_t size) {
    const uint64_t granules = size / kGranule;
    const int shift = static_cast<int>(std::bit_width(granules | Bit(kStepBits))) - 1 - kStepBits;
    return static_cast<uint32_t>((shift << kStepBits) + (granules >> shift));
  }

  // A bijection, so no two chunks tie.
  static uint32_t Priority(Handle handle) {
    const uint32_t mixed = handle * 0x9e3779b1U;
    return (mixed ^ (mixed >> 15)) * 0x85ebca6bU;
  }

  static bool Precedes(const Node& a, const Node& b) {
    return a.size != b.size ? a.size < b.size : a.address < b.address;
  }

  // The link of `from` on the side where `node` belongs.
  Handle* Toward(const Node& node, Handle from) {
    Node& parent = nodes_[from];
    return Precedes(node, parent) ? &parent.left : &parent.right;
  }

  Handle RootAbove(uint32_t size_class) const {
    uint32_t word = size_class / 64;
    uint64_t above = filled_[word] & (~uint64_t{1} << (size_class % 64));
    if (above == 0) {
      const uint64_t words = filled_words_ & (~uint64_t{1} << word);
      if (words == 0) return kNoChunk;
      word = std::countr_zero(words);
      above = filled_[word];
    }
    return roots_[word * 64 + std::countr_zero(above)];
  }

  std::vector<Node>& nodes_;
  std::array<Handle, kWords * 64> roots_{};
  std::array<uint64_t, kWords> filled_{};
  uint64_t filled_words_ = 0;
};

}  // namespace tfdig::memory
