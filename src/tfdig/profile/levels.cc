#include "tfdig/profile/levels.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/profile/large_vector.h"
#include "tfdig/profile/read/step_stats.h"

namespace tfdig::profile {

Counters RecordedLevels(const Step& step) {
  Counters counters;
  for (const auto& [name, changes] : step.allocators) {
    std::vector<Level>& levels = counters[name];
    for (const Allocation& change : changes) levels.push_back({change.time, change.level});
  }
  return counters;
}

Counters EstimatedLevels(const Step& step, const std::vector<Edge>& edges) {
  auto last_use = LargeVector<int64_t>(step.runs.size());
  for (const Edge& edge : edges) {
    if (!edge.is_control)
      last_use[edge.from] = std::max(last_use[edge.from], step.runs[edge.to].end());
  }
  // Both lists are all but sorted already, so they are sorted apart and then merged.
  std::map<std::string_view, std::pair<std::vector<Level>, std::vector<Level>>> changes;
  NodeOutput output;
  for (size_t i = 0; i < step.runs.size(); ++i) {
    const Run& run = step.runs[i];
    if (run.output_bytes <= 0) continue;
    for (OutputReader outputs(run.record); outputs.Next(output);) {
      if (output.requested_bytes <= 0) continue;
      auto& [made, freed] = changes[output.allocator];
      made.push_back({run.start, output.requested_bytes});
      freed.push_back({std::max(last_use[i], run.end()), -output.requested_bytes});
    }
  }
  Counters counters;
  for (auto& [allocator, lists] : changes) {
    auto& [made, freed] = lists;
    std::ranges::stable_sort(freed, {}, &Level::time);
    std::vector<Level>& levels = counters[fmt::format("{} (estimated)", allocator)];
    levels = LargeVector<Level>(2 * made.size());
    std::ranges::merge(made, freed, levels.begin(), {}, &Level::time, &Level::time);
    int64_t total = 0;
    for (Level& level : levels) level.bytes = total = SaturatingAdd(total, level.bytes);
  }
  return counters;
}

std::span<const Level> LevelsInWindow(std::span<const Level> levels, const View& view) {
  const auto count_before = [&](int64_t time) -> size_t {
    return std::ranges::lower_bound(levels, time, {}, &Level::time) - levels.begin();
  };
  const size_t end = count_before(view.window_end());
  const size_t first = std::max<size_t>(count_before(view.window_start()), 1) - 1;
  return levels.first(end).subspan(std::min(first, end));
}

}  // namespace tfdig::profile
