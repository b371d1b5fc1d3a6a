// What grew between two heaps, as Findings.
#include "tfdig/memory/growth.h"

#include "tfdig/base/strings.h"
#include "tfdig/verbs/memory/present.h"

namespace tfdig::memory {
namespace {

Value ChangeRow(const Change& change) {
  Value row = change.a.op.empty() ? Value::Object({{"chunk_bytes", change.a.chunk_size}})
                                  : Value::Object({{"op", change.a.op}});
  row.Set("a_chunks", change.a.chunks).Set("b_chunks", change.b.chunks);
  row.Set("a_bytes", change.a.bytes).Set("b_bytes", change.b.bytes);
  return row.Set("growth_bytes", change.growth());
}

// A terminal gets what grew most and what shrank most.
void AddChanges(std::string_view key, std::string title, Column first,
                const std::vector<Change>& changes, Findings& findings) {
  Table table{std::move(title),
              {std::move(first),
               {"a_chunks", Unit::kCount, "chunks in A"},
               {"b_chunks", Unit::kCount, "chunks in B"},
               {"growth_bytes", Unit::kGrowth, "growth"}}};
  for (const Change& change : changes) table.rows.push_back(ChangeRow(change));
  findings.data.Set(key, table.rows);
  if (changes.size() > 2 * kTopRows) table.SpareTerminal(kTopRows, changes.size() - kTopRows);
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

Findings ShowGrowth(const Heap& a, const Heap& b) {
  const Growth growth = CompareHeaps(a, b);
  const auto totals = Totals(a, b);
  Findings findings{Value::Object({{"equal", growth.equal}, {"caveats", growth.caveats}})};
  findings.Say(GrowthHeadline(growth.equal, totals[0].growth()),
               growth.equal ? Tone::kGood : Tone::kWarning);
  findings.Add(Bullets("Take care", growth.caveats, Tone::kWarning));
  Table table{
      "Totals",
      {{"total"}, {"a", Unit::kBytes, "A"}, {"b", Unit::kBytes, "B"}, {"growth", Unit::kGrowth}}};
  for (const Total& total : totals) {
    Value row = Value::Object(
        {{"a", BytesOf(total.a)}, {"b", BytesOf(total.b)}, {"growth", total.growth()}});
    findings.data.Set(total.key, row);
    if (!total.a && !total.b) continue;
    table.rows.push_back(row.Set("total", total.label));
  }
  findings.Add(std::move(table));
  AddChanges("by_op", "By operation", {"op"}, growth.by_op, findings);
  AddChanges("by_size", "By size", {"chunk_bytes", Unit::kCount, "bytes each"}, growth.by_size,
             findings);
  return findings;
}

}  // namespace tfdig::memory
