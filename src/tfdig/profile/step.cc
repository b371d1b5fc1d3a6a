#include "tfdig/profile/step.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile/large_vector.h"

namespace tfdig::profile {
namespace {

// Merges the stretches that are in order already, as a list of records often is throughout.
void MergeStretches(std::vector<std::pair<int64_t, size_t>>& keys) {
  std::vector<size_t> bounds = {0};
  while (bounds.back() < keys.size()) {
    bounds.push_back(std::is_sorted_until(keys.begin() + bounds.back(), keys.end()) - keys.begin());
  }
  const size_t stretches = bounds.size() - 1;
  const auto at = [&](size_t i) { return keys.begin() + bounds[std::min(i, stretches)]; };
  for (size_t width = 1; width < stretches; width *= 2) {
    for (size_t i = 0; i + width < stretches; i += 2 * width) {
      std::inplace_merge(at(i), at(i + width), at(i + 2 * width));
    }
  }
}

// Keys are sorted instead of the runs, which are five times their size.
void SortByStart(std::vector<Run>& runs) {
  if (std::ranges::is_sorted(runs, {}, &Run::start)) return;
  std::vector<std::pair<int64_t, size_t>> keys;
  ReserveLarge(keys, runs.size());
  for (const Run& run : runs) keys.emplace_back(run.start, keys.size());
  MergeStretches(keys);
  std::vector<Run> sorted;
  ReserveLarge(sorted, runs.size());
  for (const auto& key : keys) sorted.push_back(runs[key.second]);
  runs = std::move(sorted);
}

void SubtractNestedTime(Step& step) {
  std::vector<std::vector<Run*>> lines(step.tracks.size());
  for (Run& run : step.runs) {
    if (step.tracks[run.track].nests) lines[run.track].push_back(&run);
  }
  for (std::vector<Run*>& line : lines) {
    std::sort(line.begin(), line.end(), NestsBefore);
    std::vector<Run*> open;
    for (Run* run : line) {
      while (!open.empty() && open.back()->end() < run->end()) open.pop_back();
      if (!open.empty()) open.back()->self -= std::min(open.back()->self, run->duration);
      open.push_back(run);
    }
  }
}

}  // namespace

void CheckSpan(WidePicos picos) {
  if (picos <= kLongestPicos) return;
  throw Unsupported({.cause = "the times of its records span or add up to more than 26 days",
                     .way_out = "a record may have no start, or one from another clock; `tfdig "
                                "cat` prints them"});
}

Event Step::EventOf(const Run& run) const {
  return {.step = number,
          .device = DeviceOf(run),
          .node = names[run.node],
          .op = names[run.op],
          .start_ps = run.start,
          .duration_ps = run.duration,
          .self_ps = run.self,
          .on_accelerator = tracks[run.track].accelerator,
          .path = provenances[run.provenance].path,
          .category = provenances[run.provenance].category};
}

void StepBuilder::Reserve(size_t events, size_t others) {
  if (step_.records > 0) return;
  ReserveLarge(step_.others, others);
  ReserveLarge(other_starts_, others);
  ReserveLarge(step_.runs, events);
  ReserveLarge(run_starts_, events);
}

void StepBuilder::Add(Run run, WidePicos start, WidePicos duration, bool counted) {
  if (counted) CheckSpan(duration);
  if (duration > kLongestPicos) return AddUnplaced();
  if (counted && duration < 0) ++backwards_;
  run.self = run.duration = static_cast<int64_t>(std::max<WidePicos>(duration, 0));
  run.position = static_cast<uint32_t>(step_.records++);
  run.counted = counted;
  (counted ? step_.runs : step_.others).push_back(run);
  (counted ? run_starts_ : other_starts_).push_back(start);
}

void StepBuilder::AddUnplaced() {
  ++step_.records;
  ++step_.unplaced;
}

void StepBuilder::AddAllocation(const std::string& allocator, const Allocation& allocation,
                                WidePicos time) {
  allocations_[allocator].push_back({time, allocation});
}

void StepBuilder::PlaceEvents(WidePicos origin) {
  for (size_t i = 0; i < step_.runs.size(); ++i) {
    Run& run = step_.runs[i];
    CheckSpan(run_starts_[i] - origin + run.duration);
    run.start = static_cast<int64_t>(run_starts_[i] - origin);
    step_.last = std::max(step_.last, run.end());
  }
  run_starts_ = std::vector<WidePicos>();
  SortByStart(step_.runs);
  SubtractNestedTime(step_);
}

// A stray time in a record that does not count is no reason to refuse the step.
void StepBuilder::PlaceOthers(WidePicos origin) {
  size_t placed = 0;
  for (size_t i = 0; i < step_.others.size(); ++i) {
    Run run = step_.others[i];
    const WidePicos start = other_starts_[i] - origin;
    if (start < -kLongestPicos / 2 || start + run.duration > kLongestPicos / 2) continue;
    run.start = static_cast<int64_t>(start);
    step_.first = std::min(step_.first, run.start);
    step_.last = std::max(step_.last, run.end());
    step_.others[placed++] = run;
  }
  step_.unplaced += step_.others.size() - placed;
  step_.others.resize(placed);
  SortByStart(step_.others);
}

void StepBuilder::PlaceAllocations(WidePicos origin) {
  for (auto& [name, changes] : allocations_) {
    std::ranges::stable_sort(changes, {}, &Timed::time);
    std::vector<Allocation>& placed = step_.allocators[name];
    placed.reserve(changes.size());
    int64_t level = 0;
    for (auto& [time, change] : changes) {
      change.time =
          static_cast<int64_t>(std::clamp<WidePicos>(time - origin, step_.first, kLongestPicos));
      if (step_.format != Format::kXSpace)
        change.level = level = SaturatingAdd(level, change.bytes);
      placed.push_back(change);
    }
  }
}

Step StepBuilder::Finish() && {
  const std::vector<WidePicos>& starts = run_starts_.empty() ? other_starts_ : run_starts_;
  const WidePicos origin = starts.empty() ? 0 : *std::min_element(starts.begin(), starts.end());
  PlaceEvents(origin);
  PlaceOthers(origin);
  PlaceAllocations(origin);
  if (backwards_ > 0) {
    step_.flaws.push_back(Counted(backwards_, "event") + " with a negative duration, read as 0");
  }
  return std::move(step_);
}

}  // namespace tfdig::profile
