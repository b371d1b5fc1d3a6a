#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/print.h"
#include "tfdig/rows/values.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig::dataset {
namespace {

constexpr int64_t kDifferencesShown = 10;

// The rows of one side, in a form that is equal byte for byte if they are.
class ComparedRows {
 public:
  ComparedRows(const RowSource& dataset, EncoderFactory encoder, RowRange range)
      : range_(range),
        pass_(Regroup(dataset.Rows(), range_),
              EncodeRows(std::move(encoder), [this](Items& items) { items_ = std::move(items); }),
              nullptr) {}

  std::optional<std::string_view> Next() {
    for (; next_ == items_.ends.size(); next_ = 0) {
      items_ = {};
      if (!pass_.Step()) {
        next_ = 0;
        return std::nullopt;
      }
    }
    ++count_;
    return items_[next_++];
  }
  uint64_t count() const { return count_; }

 private:
  RowRange range_;
  Items items_;
  Pass pass_;
  size_t next_ = 0;
  uint64_t count_ = 0;
};

// JSON has no float32, so beside such a column its numbers count as float32 where they spell one.
EncoderFactory CellPacker(const RowSource& dataset, const RowSource& other, const Schema& common) {
  const std::vector<size_t> ours = dataset.schema().PositionsOf(common);
  const std::vector<size_t> theirs = other.schema().PositionsOf(common);
  std::vector<bool> narrows;
  for (size_t i = 0; i < ours.size(); ++i) {
    narrows.push_back(dataset.schema().fields[ours[i]].source_type == SourceType::kDigits &&
                      other.schema().fields[theirs[i]].dtype == &DTypeOf("float32"));
  }
  return [picker = ColumnPicker(dataset, ours), narrows]() -> RowEncoder {
    return [&narrows, reader = ColumnPicker::Reader(picker)](const Row& row,
                                                             std::string& out) mutable {
      // Only what is present, after its number: there may be far more columns than a row has.
      reader.ForEachCell(row, [&](size_t column, const Cell& cell) {
        AppendFixed(out, static_cast<uint32_t>(column));
        narrows[column] ? PackCell(out, AsFloat32IfSpelled(cell)) : PackCell(out, cell);
      });
    };
  };
}

struct Difference {
  std::string name;
  std::string a;
  std::string b;
};

// Starts near the first byte at which the two differ.
Difference Contrast(std::string name, std::string a, std::string b) {
  constexpr size_t kLead = 20;
  size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  same = same > 2 * kLead ? same - kLead : 0;
  for (std::string* text : {&a, &b}) {
    if (same > 0) text->replace(0, same, "...");
    if (text->size() > 3 * kLead) text->replace(3 * kLead, std::string::npos, "...");
  }
  return {std::move(name), std::move(a), std::move(b)};
}

void ContrastCells(const std::string& name, const Cell& a, const Cell& b,
                   std::vector<Difference>& found) {
  std::array<std::string, 2> packed;
  PackCell(packed[0], a);
  PackCell(packed[1], b);
  if (packed[0] == packed[1]) return;
  std::array<std::string, 2> text;
  const bool types_differ =
      a.present && b.present && a.Describe().TypeText() != b.Describe().TypeText();
  for (size_t side = 0; side < 2; ++side) {
    const Cell& cell = side == 0 ? a : b;
    if (types_differ) text[side] = cell.Describe().TypeText() + " ";
    AppendCellJson(text[side], cell);
  }
  found.push_back(Contrast(name, text[0], text[1]));
}

std::vector<Difference> ContrastElements(std::string_view a, std::string_view b,
                                         const Schema& common) {
  std::vector<Difference> found;
  std::array<Cell, 2> cells;
  const auto next_column = [](std::string_view packed) {
    return packed.empty() ? UINT32_MAX : Load<uint32_t>(packed.data());
  };
  while (!a.empty() || !b.empty()) {
    const uint32_t column = std::min(next_column(a), next_column(b));
    const auto unpack = [column](std::string_view& packed, Cell& cell) {
      cell.present = !packed.empty() && Load<uint32_t>(packed.data()) == column;
      if (!cell.present) return;
      packed.remove_prefix(sizeof column);
      UnpackCell(packed, cell);
    };
    unpack(a, cells[0]);
    unpack(b, cells[1]);
    ContrastCells(common.fields[column].name, cells[0], cells[1], found);
  }
  return found;
}

std::vector<Difference> ContrastRecords(std::string_view a, std::string_view b, bool are_examples) {
  const auto size = [](std::string_view record) { return Counted(record.size(), "byte"); };
  ExampleParser parser;
  std::map<ExampleKey, std::array<Cell, 2>> cells;
  for (size_t side = 0; side < 2; ++side) {
    if (!are_examples || !parser.Parse(side == 0 ? a : b)) {
      const auto byte = std::ranges::mismatch(a, b).in1 - a.begin();
      return {{fmt::format("(from byte {})", byte), size(a), size(b)}};
    }
    for (const ExampleEntry& entry : parser.entries()) {
      const ExampleKey& key = parser.key(entry.key);
      const Cell absent{.present = false};
      auto& pair = cells.try_emplace(key, std::array{absent, absent}).first->second;
      EntryToCell(entry, key.is_list, FeatureDType(FeatureKind::kBytes), pair[side]);
    }
  }
  std::vector<Difference> found;
  for (const auto& [key, pair] : cells) ContrastCells(key.name, pair[0], pair[1], found);
  if (found.empty()) found.push_back({"(encoding, not values)", size(a), size(b)});
  return found;
}

// The columns that both have, and the names of the rest.
struct ColumnMatch {
  Schema common;
  std::array<std::vector<std::string>, 2> only;
};

ColumnMatch MatchColumns(const RowSource& a, const RowSource& b, const Selection& selection) {
  ColumnMatch match;
  for (size_t side = 0; side < 2; ++side) {
    const RowSource& ours = side == 0 ? a : b;
    ours.NewDecoder();
    const Schema schema = SelectFields(ours.schema(), selection, ours.path());
    RefuseUnfit(schema, ours.path(), "a comparison of values", [](const Field&) { return ""; });
    const std::vector<size_t> theirs = (side == 0 ? b : a).schema().PositionsOf(schema);
    for (size_t i = 0; i < theirs.size(); ++i) {
      if (theirs[i] == kNoField) match.only[side].push_back(schema.fields[i].name);
      if (theirs[i] != kNoField && side == 0) match.common.fields.push_back(schema.fields[i]);
    }
  }
  return match;
}

struct Comparison {
  std::array<uint64_t, 2> counts{};
  uint64_t differing = 0;
  Table changes{"", {{"index", Unit::kCount}, {"name"}, {"a"}, {"b"}}};
};

Comparison CompareRows(
    ComparedRows a, ComparedRows b, const Options& options,
    const std::function<std::vector<Difference>(std::string_view, std::string_view)>& contrast) {
  const size_t most_shown = options[kTopFlag].value_or(kDifferencesShown);
  Comparison result;
  for (uint64_t index = RangeOf(options).skip;; ++index) {
    const auto in_a = a.Next();
    const auto in_b = b.Next();
    if (!in_a && !in_b) break;
    if (!in_a || !in_b || *in_a == *in_b || ++result.differing > most_shown) continue;
    for (const Difference& found : contrast(*in_a, *in_b)) {
      result.changes.rows.push_back(
          Value::Object({{"index", index}, {"name", found.name}, {"a", found.a}, {"b", found.b}}));
    }
  }
  result.counts = {a.count(), b.count()};
  return result;
}

Findings PresentComparison(Comparison result, const ColumnMatch& match,
                           const std::array<std::string, 2>& paths, std::string_view noun) {
  const auto [count_a, count_b] = result.counts;
  const bool equal =
      result.differing == 0 && count_a == count_b && match.only[0].empty() && match.only[1].empty();
  Findings findings{Value::Object({{"equal", equal},
                                   {"a_count", count_a},
                                   {"b_count", count_b},
                                   {"differing", result.differing},
                                   {"only_a", match.only[0]},
                                   {"only_b", match.only[1]},
                                   {"changes", result.changes.rows}})};
  findings.Add(std::move(result.changes));
  if (equal) findings.Say(fmt::format("Equal: {}.", Counted(count_a, noun)), Tone::kGood);
  for (size_t side = 0; side < 2; ++side) {
    if (match.only[side].empty()) continue;
    findings.Say(fmt::format("Only in {}: {}", paths[side], JoinSome(match.only[side])),
                 Tone::kBad);
  }
  if (count_a != count_b) {
    findings.Say(fmt::format("{} has {}, and {} has {}.", paths[0], Counted(count_a, noun),
                             paths[1], WithCommas(count_b)),
                 Tone::kBad);
  }
  if (result.differing > 0) {
    findings.Say(fmt::format("Different: {} of {}.", WithCommas(result.differing),
                             Counted(std::min(count_a, count_b), noun)),
                 Tone::kBad);
  }
  return findings;
}

}  // namespace

Findings CompareDatasets(Artifact& first, Artifact& second, Context& context) {
  const RowSourcePtr a = DatasetOf(first);
  const RowSourcePtr b = DatasetOf(second);
  const Options& options = context.options;
  const Selection selection = context.selection();
  const RowRange range = RangeOf(options);
  if (AsRecords(*a) && AsRecords(*b) && selection.keeps_all() && !options[kValuesFlag]) {
    const EncoderFactory data = [] {
      return [](const Row& row, std::string& out) { out += RecordData(row); };
    };
    const bool are_examples = AsRecords(*a)->has_examples() && AsRecords(*b)->has_examples();
    const auto contrast = [&](auto x, auto y) { return ContrastRecords(x, y, are_examples); };
    return PresentComparison(CompareRows({*a, data, range}, {*b, data, range}, options, contrast),
                             {}, {a->path(), b->path()}, "record");
  }
  const ColumnMatch match = MatchColumns(*a, *b, selection);
  const auto contrast = [&](auto x, auto y) { return ContrastElements(x, y, match.common); };
  return PresentComparison(
      CompareRows({*a, CellPacker(*a, *b, match.common), range},
                  {*b, CellPacker(*b, *a, match.common), range}, options, contrast),
      match, {a->path(), b->path()}, "element");
}

}  // namespace tfdig::dataset
