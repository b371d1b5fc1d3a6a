#include "tfdig/profile/steps/markers.h"

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/profile/read/xspace.h"

namespace tfdig::profile {
namespace {

// The markers of one step, on any thread, host or chip.
struct MarkerGroup {
  int64_t number = 0;
  const Run* longest = nullptr;
  std::vector<const Run*> members;
};

std::optional<int64_t> NumberOfMarker(const Step& step, const Run& run) {
  const EventStats stats = StatsOf(run.record, *step.tracks[run.track].plane);
  const auto found = stats.find("step_num");
  if (found == stats.end()) return ParseInt(step.names[run.node]);
  return ParseInt(StatText(found->second)).value_or(StatInteger(found->second));
}

// Of markers that nest on one line, the outermost counts.
std::vector<MarkerGroup> GroupMarkers(const Step& step, Marker kind) {
  std::vector<const Run*> markers;
  for (const Run& run : step.others) {
    if (run.marker == kind && run.duration > 0) markers.push_back(&run);
  }
  std::ranges::sort(markers, NestsBefore);
  std::vector<MarkerGroup> groups;
  std::map<uint32_t, int64_t> reach_of_track;
  std::map<uint32_t, int64_t> count_of_place;
  std::map<int64_t, size_t> latest_of_number;
  std::set<std::pair<size_t, uint32_t>> groups_and_places;
  for (const Run* run : markers) {
    int64_t& reach = reach_of_track.try_emplace(run->track, INT64_MIN).first->second;
    if (run->end() <= reach) continue;
    reach = run->end();
    const uint32_t place = kind == Marker::kOnDevice ? run->track : step.tracks[run->track].host;
    const int64_t number = NumberOfMarker(step, *run).value_or(count_of_place[place]++);
    size_t& at = latest_of_number.try_emplace(number, groups.size()).first->second;
    // A number that one host uses again later, as for evaluation, is another step.
    if (groups_and_places.contains({at, place}) && groups[at].longest->end() <= run->start) {
      at = groups.size();
    }
    if (at == groups.size()) groups.push_back({number, run});
    groups_and_places.emplace(at, place);
    groups[at].members.push_back(run);
    if (run->duration > groups[at].longest->duration) groups[at].longest = run;
  }
  return groups;
}

// The spans in which each line of markers is in each step.
class StepFinder {
 public:
  void Add(uint32_t place, const Run& marker, uint32_t step) {
    spans_[place][marker.start] = {marker.end(), step};
  }
  uint32_t At(uint32_t place, int64_t time) const {
    const auto spans = spans_.find(place);
    if (spans == spans_.end()) return kNone;
    auto span = spans->second.upper_bound(time);
    if (span == spans->second.begin()) return kNone;
    return time < (--span)->second.first ? span->second.second : kNone;
  }
  bool Has(uint32_t place) const { return spans_.contains(place); }

 private:
  std::map<uint32_t, std::map<int64_t, std::pair<int64_t, uint32_t>>> spans_;
};

// The host's marker gives the time, unless the device's work reaches out of it.
void TakeDeviceSpan(MarkedStep& marked, int64_t start, int64_t end) {
  marked.device_duration = end - start;
  if (marked.host_start <= start && end <= marked.host_end) return;
  marked.start = start;
  marked.end = end;
}

class StepMarker {
 public:
  explicit StepMarker(Step& step) : step_(step) {}

  void Mark() {
    std::vector<MarkerGroup> hosts = GroupMarkers(step_, Marker::kNumbered);
    const std::vector<MarkerGroup> chips = GroupMarkers(step_, Marker::kOnDevice);
    if (hosts.empty() && chips.empty()) hosts = GroupMarkers(step_, Marker::kRoot);
    if (hosts.empty() && chips.empty()) return;
    if (chips.empty()) {
      for (const MarkerGroup& group : hosts) AddStep(&group, nullptr);
    } else {
      AddChipSteps(hosts, chips);
    }
    AssignRecords();
    if (chips.empty()) TakeKernelSpans();
    SortSteps();
  }

 private:
  // A chip counts its steps from 0, whatever the program calls them.
  void AddChipSteps(const std::vector<MarkerGroup>& hosts, const std::vector<MarkerGroup>& chips) {
    std::map<int64_t, const MarkerGroup*> by_number;
    for (const MarkerGroup& group : hosts) by_number.emplace(group.number, &group);
    for (size_t i = 0; i < chips.size(); ++i) {
      AddStep(hosts.size() == chips.size() ? &hosts[i] : by_number[chips[i].number], &chips[i]);
    }
  }

  void AddStep(const MarkerGroup* host, const MarkerGroup* chip) {
    const auto position = static_cast<uint32_t>(step_.marked.size());
    MarkedStep& marked = step_.marked.emplace_back();
    if (host != nullptr) {
      const Run& run = *host->longest;
      marked = {host->number, step_.names[run.node], run.start, run.end(), run.start, run.end()};
      for (const Run* one : host->members) on_hosts_.Add(TrackOf(*one).host, *one, position);
    }
    if (chip == nullptr) return;
    if (host == nullptr) marked.number = chip->number;
    TakeDeviceSpan(marked, chip->longest->start, chip->longest->end());
    for (const Run* one : chip->members) on_chips_.Add(TrackOf(*one).device, *one, position);
    if (host == nullptr) on_hosts_.Add(TrackOf(*chip->longest).host, *chip->longest, position);
  }

  const Track& TrackOf(const Run& run) const { return step_.tracks[run.track]; }

  template <typename Visit>
  void ForEachRecord(bool on_accelerator, const Visit& visit) {
    for (std::vector<Run>* runs : {&step_.others, &step_.runs}) {
      for (Run& run : *runs) {
        const Track& track = TrackOf(run);
        if (track.accelerator != on_accelerator) continue;
        visit(run, track, uint64_t{track.host} << 32 | run.correlation);
      }
    }
  }

  // A kernel belongs to the step that launched it, however late it runs.
  void AssignRecords() {
    using Launch = std::pair<uint64_t, uint32_t>;  // its host and correlation, and its step
    std::vector<Launch> launches;
    ForEachRecord(false, [&](Run& run, const Track& track, uint64_t key) {
      run.marked_step = on_hosts_.At(track.host, run.start);
      if (run.correlation != 0) launches.emplace_back(key, run.marked_step);
    });
    if (!std::ranges::is_sorted(launches)) std::ranges::sort(launches);
    auto next = launches.begin();
    ForEachRecord(true, [&](Run& run, const Track& track, uint64_t key) {
      // Kernels mostly run in the order of their launches.
      if (next == launches.end() || next->first != key) {
        next = std::ranges::lower_bound(launches, key, {}, &Launch::first);
      }
      if (next != launches.end() && next->first == key) {
        run.marked_step = (next++)->second;
      } else if (on_chips_.Has(track.device)) {
        run.marked_step = on_chips_.At(track.device, run.start);
      } else {
        run.marked_step = on_hosts_.At(track.host, run.start);
      }
    });
  }

  // A GPU has no markers. Its step runs from the first of the step's kernels to the last.
  void TakeKernelSpans() {
    using Span = std::pair<int64_t, int64_t>;
    std::map<std::pair<uint32_t, NameId>, Span> spans;
    for (const Run& run : step_.runs) {
      if (run.marked_step == kNone || run.correlation == 0 || !TrackOf(run).accelerator) continue;
      Span& span = spans.try_emplace({run.marked_step, TrackOf(run).device}, run.start, run.end())
                       .first->second;
      span.second = std::max(span.second, run.end());
    }
    std::map<uint32_t, Span> longest;
    for (const auto& [key, span] : spans) {
      Span& best = longest.try_emplace(key.first, span).first->second;
      if (span.second - span.first > best.second - best.first) best = span;
    }
    for (const auto& [at, span] : longest)
      TakeDeviceSpan(step_.marked[at], span.first, span.second);
  }

  void SortSteps() {
    if (std::ranges::is_sorted(step_.marked, {}, &MarkedStep::start)) return;
    std::vector<std::pair<int64_t, uint32_t>> order;
    order.reserve(step_.marked.size());
    for (const MarkedStep& marked : step_.marked) order.emplace_back(marked.start, order.size());
    std::ranges::sort(order);
    std::vector<uint32_t> moved_to(order.size());
    for (uint32_t i = 0; i < order.size(); ++i) moved_to[order[i].second] = i;
    std::ranges::stable_sort(step_.marked, {}, &MarkedStep::start);
    for (std::vector<Run>* runs : {&step_.others, &step_.runs}) {
      for (Run& run : *runs) {
        if (run.marked_step != kNone) run.marked_step = moved_to[run.marked_step];
      }
    }
  }

  Step& step_;
  StepFinder on_hosts_;
  StepFinder on_chips_;
};

}  // namespace

void MarkSteps(Step& step) {
  StepMarker(step).Mark();
  WidePicos total = 0;
  for (const MarkedStep& marked : step.marked) {
    total += std::max(marked.end - marked.start, marked.host_end - marked.host_start);
  }
  CheckSpan(total);
}

uint32_t MarkedStepAt(const Step& step, int64_t time) {
  const auto next = std::ranges::upper_bound(step.marked, time, {}, &MarkedStep::start);
  if (next == step.marked.begin() || std::prev(next)->end <= time) return kNone;
  return static_cast<uint32_t>(next - step.marked.begin() - 1);
}

bool HoldsAStep(const Step& step, const Run& run) {
  if (run.counted || step.marked.empty()) return false;
  if (run.marker == Marker::kNumbered) return true;
  const auto next = std::ranges::lower_bound(step.marked, run.start, {}, &MarkedStep::start);
  return next != step.marked.end() && next->host_start < next->host_end &&
         run.start <= next->host_start && next->host_end <= run.end();
}

}  // namespace tfdig::profile
