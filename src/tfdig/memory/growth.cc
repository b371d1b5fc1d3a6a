#include "tfdig/memory/growth.h"

#include <algorithm>
#include <array>
#include <map>

#include "tfdig/base/strings.h"

namespace tfdig::memory {
namespace {

std::vector<Change> Changes(const std::vector<Holding>& a, const std::vector<Holding>& b) {
  std::map<std::pair<std::string_view, uint64_t>, Change> pairs;
  for (const Holding& holding : a) {
    pairs[{holding.op, holding.chunk_size}] = {holding, {holding.op, holding.chunk_size}};
  }
  for (const Holding& holding : b) {
    const Change is_new{{holding.op, holding.chunk_size}};
    pairs.try_emplace({holding.op, holding.chunk_size}, is_new).first->second.b = holding;
  }
  std::vector<Change> changes;
  for (const auto& [key, change] : pairs) {
    if (change.growth() != 0 || change.a.chunks != change.b.chunks) changes.push_back(change);
  }
  std::ranges::stable_sort(changes, std::greater(), &Change::growth);
  return changes;
}

}  // namespace

Growth CompareHeaps(const Heap& a, const Heap& b) {
  Growth growth;
  const auto a_ops = HoldingsByOp(a);
  const auto b_ops = HoldingsByOp(b);
  // A heap that uses memory and names no operation did not record them.
  const bool named =
      (!a_ops.empty() || BytesOf(a.in_use) == 0) && (!b_ops.empty() || BytesOf(b.in_use) == 0);
  growth.equal = std::ranges::none_of(Totals(a, b), &Total::differs) && a.complete == b.complete &&
                 a.warnings_only == b.warnings_only &&
                 std::ranges::equal(a.chunks, b.chunks, [&](const Chunk& x, const Chunk& y) {
                   return x.size == y.size && x.in_use == y.in_use && (!named || x.op == y.op);
                 });
  if (a.complete && b.complete) {
    growth.by_size = Changes(HoldingsBySize(a), HoldingsBySize(b));
    if (named) growth.by_op = Changes(a_ops, b_ops);
  } else {
    growth.caveats.push_back(
        fmt::format("{} no complete list of chunks, so growth is given only for the totals.",
                    a.complete ? "B has" : (b.complete ? "A has" : "A and B have")));
  }
  if (!a.allocator.empty() && !b.allocator.empty() && a.allocator != b.allocator) {
    growth.caveats.push_back(
        fmt::format("These are different allocators, {} and {}.", a.allocator, b.allocator));
  }
  return growth;
}

std::array<Total, 6> Totals(const Heap& a, const Heap& b) {
  const auto largest_free = [](const Heap& heap) {
    const auto bytes = LargestFree(heap);
    return bytes ? std::optional(Amount{*bytes}) : std::nullopt;
  };
  return {{{"in_use_bytes", "in use", a.in_use, b.in_use},
           {"pool_bytes", "pool", a.pool, b.pool},
           {"peak_bytes", "peak", a.peak, b.peak},
           {"largest_free_bytes", "largest free", largest_free(a), largest_free(b)},
           {"request_bytes", "request", a.request, b.request},
           {"limit_bytes", "limit", a.limit, b.limit}}};
}

}  // namespace tfdig::memory
