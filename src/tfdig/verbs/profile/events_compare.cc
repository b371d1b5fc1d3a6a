// Runs side by side: `diff` of two logs, and `ls --by run`.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "tfdig/base/strings.h"
#include "tfdig/messages/event.pb.h"
#include "tfdig/verbs/profile/events_commands.h"

namespace tfdig::profile {
namespace {

struct Sample {
  int64_t step = 0;
  std::optional<double> number;
  size_t hash = 0;  // of any other value
};

struct Series {
  TagType type = TagType::kTensor;
  std::vector<Sample> samples;
};
using SeriesPairs = std::map<std::pair<std::string, std::string>, std::array<Series, 2>>;

// Of the value alone: a writer may or may not repeat the metadata.
size_t HashOfPoint(const Point& point) {
  const std::hash<std::string_view> hash;
  if (point.value == nullptr) return hash(point.run_metadata);
  if (point.value->has_image()) return hash(point.value->image().encoded_image_string());
  if (point.value->has_audio()) return hash(point.value->audio().encoded_audio_string());
  const bool is_media = point.type == TagType::kImage || point.type == TagType::kAudio;
  if (is_media) return hash(SerializeBinary(point.value->tensor()));
  std::string text;
  point.AppendJsonMembers(text);
  return hash(text);
}

void CollectSeries(const EventsArtifact& events, size_t side, bool by_run, SeriesPairs& all) {
  for (const LogRun& run : events.log().runs()) {
    std::vector<Series*> by_tag;
    const auto add = [&](const Point& point) {
      if (point.tag_index == by_tag.size()) {
        const bool is_kept = events.selection().Keeps(point.tag);
        by_tag.push_back(is_kept ? &all[{by_run ? run.name : "", std::string(point.tag)}][side]
                                 : nullptr);
      }
      Series* series = by_tag[point.tag_index];
      if (series == nullptr) return;
      series->type = point.type;
      const auto number = point.type == TagType::kScalar ? point.Scalar() : std::nullopt;
      series->samples.push_back({point.step, number, number ? 0 : HashOfPoint(point)});
    };
    events.log().Scan(run, {.point = add});
  }
}

bool AreAlike(const Sample& a, const Sample& b, double threshold_percent) {
  if (!a.number || !b.number) return a.number == b.number && a.hash == b.hash;
  if (*a.number == *b.number || (std::isnan(*a.number) && std::isnan(*b.number))) return true;
  return std::isfinite(*a.number) &&
         100 * std::abs(*b.number - *a.number) <= threshold_percent * std::abs(*a.number);
}

// Null if they agree. Values of one step pair up in file order.
Value CompareSeries(Series& first, Series& second, double threshold_percent) {
  Value row;
  for (const auto& [key, series] : {std::pair{"a_last", &first}, {"b_last", &second}}) {
    row.Set(key, series->samples.empty() ? Value() : series->samples.back().number);
    std::ranges::stable_sort(series->samples, {}, &Sample::step);
  }
  std::span<const Sample> a = first.samples;
  std::span<const Sample> b = second.samples;
  uint64_t only_a = 0;
  uint64_t only_b = 0;
  uint64_t differing = 0;
  std::optional<int64_t> first_step;
  std::optional<double> largest;
  while (!a.empty() || !b.empty()) {
    const bool takes_a = !a.empty() && (b.empty() || a[0].step <= b[0].step);
    const bool takes_b = !b.empty() && (a.empty() || b[0].step <= a[0].step);
    if (!takes_a || !takes_b || !AreAlike(a[0], b[0], threshold_percent)) {
      ++(!takes_b ? only_a : !takes_a ? only_b : differing);
      if (!first_step) first_step = takes_a ? a[0].step : b[0].step;
      if (takes_a && takes_b) {
        const double gap = std::abs(a[0].number.value_or(NAN) - b[0].number.value_or(NAN));
        if (gap > largest.value_or(0)) largest = gap;
      }
    }
    a = a.subspan(takes_a ? 1 : 0);
    b = b.subspan(takes_b ? 1 : 0);
  }
  if (!first_step) return {};
  return Value::Object({{"differing", differing},
                        {"only_a", only_a},
                        {"only_b", only_b},
                        {"first_step", first_step},
                        {"max_abs_diff", largest}})
      .SetAll(row);
}

// Keras writes a trial's metrics in folders beneath its hyperparameters.
const Value::Members* HparamsOfRun(std::string name,
                                   const std::map<std::string, const Value::Members*>& all) {
  while (!all.contains(name) && name != ".") {
    const size_t slash = name.rfind('/');
    name = slash == std::string::npos ? "." : name.substr(0, slash);
  }
  return all.contains(name) ? all.at(name) : nullptr;
}

}  // namespace

Findings CompareEvents(const EventsArtifact& a, const EventsArtifact& b, double threshold_percent) {
  const bool by_run = a.log().runs().size() > 1 || b.log().runs().size() > 1;
  SeriesPairs all;
  CollectSeries(a, 0, by_run, all);
  CollectSeries(b, 1, by_run, all);
  if (all.empty() && !a.selection().keeps_all())
    a.selection().ThrowFruitless(a.log().name(), "tag");
  if (all.empty()) throw Usage("neither log has a value to compare");
  Table table{.columns = {{"run"},
                          {"name", Unit::kPlain, "tag"},
                          {"differing", Unit::kCount, "differ"},
                          {"only_a", Unit::kCount, "only A"},
                          {"only_b", Unit::kCount, "only B"},
                          {"first_step", Unit::kPlain, "from step"},
                          {"max_abs_diff", Unit::kPlain, "by at most"},
                          {"a_last", Unit::kPlain, "last A"},
                          {"b_last", Unit::kPlain, "last B"}}};
  for (auto& [key, pair] : all) {
    const Value change = CompareSeries(pair[0], pair[1], threshold_percent);
    if (change.is_null()) continue;
    Value& row = table.rows.emplace_back(Value::Object({{"name", key.second}}));
    if (by_run) row.Set("run", key.first);
    row.Set("type", TagTypeName(pair[pair[0].samples.empty() ? 1 : 0].type)).SetAll(change);
  }
  const size_t changed = table.rows.size();
  Findings findings{
      Value::Object({{"equal", changed == 0}, {"tags", all.size()}, {"changes", table.rows}})};
  findings.Add(std::move(table));
  if (changed > 0) {
    return findings.Say(
        fmt::format("{} of {} changed.", WithCommas(changed), Counted(all.size(), "tag")),
        Tone::kBad);
  }
  const std::string within =
      threshold_percent > 0 ? fmt::format(" within {}%", threshold_percent) : "";
  return findings.Say(
      fmt::format("The steps and values of {} agree{}; wall times and graphs are not compared.",
                  Counted(all.size(), "tag"), within),
      Tone::kGood);
}

Table RunValuesTable(const EventsArtifact& events) {
  const std::vector<RunSummary> runs = events.log().Summarize();
  std::map<std::string, const Value::Members*> hparams;
  for (const RunSummary& run : runs) {
    for (const TagSummary& tag : run.tags) {
      if (!tag.hparams.empty()) hparams[run.name] = &tag.hparams;
    }
  }
  std::vector<std::map<std::string, Value>> cells(runs.size());
  std::set<std::string> keys;
  bool keeps_any = false;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (const Value::Members* own = HparamsOfRun(runs[i].name, hparams)) {
      for (const auto& [name, value] : *own) cells[i]["hparams." + name] = value;
    }
    for (const TagSummary& tag : runs[i].tags) {
      if (!tag.last_value || !events.selection().Keeps(tag.name)) continue;
      cells[i]["last." + tag.name] = tag.last_value;
      keeps_any = true;
    }
    for (const auto& cell : cells[i]) keys.insert(cell.first);
  }
  if (!keeps_any && !events.selection().keeps_all()) {
    events.selection().ThrowFruitless(events.log().name(), "scalar");
  }
  Table table{.columns = {{"run"}}};
  for (const std::string& key : keys) {
    table.columns.push_back({key, Unit::kPlain, key.substr(key.find('.') + 1)});
  }
  for (size_t i = 0; i < runs.size(); ++i) {
    if (cells[i].empty()) continue;
    Value::Members row = {{"run", runs[i].name}};
    row.insert(row.end(), cells[i].begin(), cells[i].end());
    table.rows.emplace_back(std::move(row));
  }
  return table;
}

}  // namespace tfdig::profile
