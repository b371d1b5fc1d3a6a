#include "tfdig/memory/growth.h"

#include <algorithm>
#include <array>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/memory/present.h"

namespace tfdig::memory {
namespace {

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

Value SignedBytes(std::optional<int64_t> bytes) {
  if (!bytes) return {};
  if (*bytes == 0) return "none";
  return (*bytes > 0 ? "+" : "-") + HumanBytes(std::abs(*bytes));
}

Value ChangeRow(const Change& change) {
  Value row = change.a.op.empty() ? Value::Object({{"chunk_bytes", change.a.chunk_size}})
                                  : Value::Object({{"op", change.a.op}});
  row.Set("a_chunks", change.a.chunks).Set("b_chunks", change.b.chunks);
  row.Set("a_bytes", change.a.bytes).Set("b_bytes", change.b.bytes);
  return row.Set("growth_bytes", change.growth());
}

// People see what grew most and what shrank most.
void AddChanges(std::string_view key, std::string title, Column first,
                const std::vector<Change>& changes, Findings& findings) {
  if (changes.size() > 2 * kTopRows)
    title += fmt::format(" ({} of {})", 2 * kTopRows, changes.size());
  Table table{std::move(title),
              {std::move(first),
               {"a_chunks", Unit::kCount, "chunks in A"},
               {"b_chunks", Unit::kCount, "chunks in B"},
               {"growth"}}};
  Value::Array rows;
  for (size_t i = 0; i < changes.size(); ++i) {
    rows.push_back(ChangeRow(changes[i]));
    if (i >= kTopRows && i + kTopRows < changes.size()) continue;
    table.rows.emplace_back(rows.back()).Set("growth", SignedBytes(changes[i].growth()));
  }
  findings.data.Set(key, std::move(rows));
  findings.Add(std::move(table));
}

std::string GrowthHeadline(bool equal, std::optional<int64_t> growth) {
  if (equal) return "The heaps are equal, as far as both tell.";
  if (!growth) return "The heaps differ.";
  if (*growth == 0) return "The heaps differ, but have as much in use.";
  return fmt::format("Memory in use {} by {}.", *growth > 0 ? "grew" : "shrank",
                     HumanBytes(std::abs(*growth)));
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

Findings ShowGrowth(const Heap& a, const Heap& b) {
  const Growth growth = CompareHeaps(a, b);
  const auto totals = Totals(a, b);
  Findings findings{Value::Object({{"equal", growth.equal}, {"caveats", growth.caveats}})};
  findings.Say(GrowthHeadline(growth.equal, totals[0].growth()),
               growth.equal ? Tone::kGood : Tone::kWarning);
  findings.Add(Bullets("Take care", growth.caveats, Tone::kWarning));
  Table table{"Totals",
              {{"total"}, {"a", Unit::kBytes, "A"}, {"b", Unit::kBytes, "B"}, {"growth"}}};
  for (const Total& total : totals) {
    Value row = Value::Object(
        {{"a", BytesOf(total.a)}, {"b", BytesOf(total.b)}, {"growth", total.growth()}});
    findings.data.Set(total.key, row);
    if (!total.a && !total.b) continue;
    table.rows.push_back(row.Set("total", total.label).Set("growth", SignedBytes(total.growth())));
  }
  findings.Add(std::move(table));
  AddChanges("by_op", "By operation", {"op"}, growth.by_op, findings);
  AddChanges("by_size", "By size", {"chunk_bytes", Unit::kCount, "bytes each"}, growth.by_size,
             findings);
  return findings;
}

}  // namespace tfdig::memory
