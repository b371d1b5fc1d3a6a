// The language in which TensorFlow Datasets names parts of splits.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfds/dataset_info.h"

namespace tfdig::dataset {
namespace {

Error BadSlice(std::string_view text, std::string_view cause) {
  return Usage(fmt::format("the split '{}' {}", text, cause),
               "write it as train, train[:90%], train[100:200], train[:2shard] or train+test");
}

struct Bound {
  double number;
  std::string_view unit;  // "%", "shard" or none
};

std::optional<Bound> ParseBound(std::string_view whole, std::string_view text) {
  if (text.empty()) return std::nullopt;
  const std::string_view unit = text.ends_with('%') ? "%" : text.ends_with("shard") ? "shard" : "";
  std::string digits(text.substr(0, text.size() - unit.size()));
  std::erase(digits, '_');
  const std::optional<double> number = ParseDouble(digits);
  if (!number || !std::isfinite(*number) || (unit != "%" && !ParseInt(digits)))
    throw BadSlice(whole, "has a bound that is no number");
  if (unit == "%" && std::abs(*number) > 100) throw BadSlice(whole, "has a bound beyond 100%");
  return Bound{*number, unit};
}

// Negative bounds count from the end. A percentage goes to the nearest row, and a tie to the even
// one.
uint64_t RowAt(const Bound& bound, const NamedSplit& split) {
  const auto rows = static_cast<double>(split.records);
  const double size = bound.unit == "shard" ? static_cast<double>(split.files.size()) : rows;
  const double place = bound.unit == "%" ? std::nearbyint(bound.number * rows / 100) : bound.number;
  const auto clamped =
      static_cast<uint64_t>(std::clamp(place < 0 ? place + size : place, 0.0, size));
  if (bound.unit != "shard") return clamped;
  uint64_t row = 0;
  for (size_t i = 0; i < clamped; ++i) row += split.files[i].count.value_or(0);
  return row;
}

// `bounds` is what stands between the brackets.
std::pair<uint64_t, uint64_t> RowsOfSlice(std::string_view whole, std::string_view bounds,
                                          const NamedSplit& split) {
  const std::vector<std::string_view> sides = Split(bounds, ':');
  const std::optional<Bound> from = sides.empty() ? std::nullopt : ParseBound(whole, sides[0]);
  if (sides.size() == 1 && from && from->unit == "shard") {
    const auto shards = static_cast<double>(split.files.size());
    const double shard = from->number < 0 ? from->number + shards : from->number;
    if (shard < 0 || shard >= shards)
      throw BadSlice(whole, "is beyond its " + Counted(split.files.size(), "shard"));
    return {RowAt({shard, "shard"}, split), RowAt({shard + 1, "shard"}, split)};
  }
  if (sides.size() != 2) throw BadSlice(whole, "needs one colon between its brackets");
  const std::optional<Bound> to = ParseBound(whole, sides[1]);
  if (from && to && from->unit != to->unit) throw BadSlice(whole, "has bounds of two units");
  for (const std::optional<Bound>& bound : {from, to}) {
    if (bound && bound->unit.empty() &&
        std::abs(bound->number) > static_cast<double>(split.records))
      throw BadSlice(whole, "is beyond its " + Counted(split.records, "record"));
  }
  return {from ? RowAt(*from, split) : 0, to ? RowAt(*to, split) : split.records};
}

void AddSlice(const NamedSplit& split, uint64_t begin, uint64_t end, std::vector<DataFile>& files) {
  uint64_t start = 0;
  for (DataFile file : split.files) {
    const uint64_t count = file.count.value_or(0);
    const uint64_t first = std::clamp(begin, start, start + count) - start;
    const uint64_t last = std::clamp(end, start, start + count) - start;
    start += count;
    if (first >= last) continue;
    file.first = first;
    if (last < count) file.end = last;
    files.push_back(std::move(file));
  }
}

}  // namespace

std::vector<DataFile> FilesOfSplit(const std::vector<NamedSplit>& splits, std::string_view wanted,
                                   const std::string& folder) {
  std::string compact(wanted);
  std::erase(compact, ' ');
  std::vector<DataFile> files;
  for (const std::string_view term : Split(compact, '+')) {
    const std::string_view name = term.substr(0, term.find('['));
    if (name != term && !term.ends_with(']')) throw BadSlice(wanted, "lacks its closing bracket");
    if (name == "all" && name != term)
      throw BadSlice(wanted, "slices all splits, which cannot be done");
    std::vector<std::string> names;
    for (const NamedSplit& split : splits) {
      names.push_back(split.name);
      if (term == "all" || term == split.name) {
        files.insert(files.end(), split.files.begin(), split.files.end());
      } else if (name == split.name) {
        const auto [begin, end] =
            RowsOfSlice(wanted, term.substr(name.size() + 1, term.size() - name.size() - 2), split);
        AddSlice(split, begin, end, files);
      }
    }
    if (name != "all" && std::ranges::count(names, name) == 0)
      throw NotFound({folder, "", fmt::format("there is no split '{}'", name),
                      "its splits are " + Join(names)});
  }
  return files;
}

}  // namespace tfdig::dataset
