#include "tfdig/report/timeline.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "tfdig/profile/dataflow.h"
#include "tfdig/profile/export/lanes.h"
#include "tfdig/profile/levels.h"
#include "tfdig/profile/view.h"

namespace tfdig::report {
namespace {

using profile::Run;
using profile::Step;

void Absorb(Slice& slice, const Slice& other) {
  if (other.longest > slice.longest) {
    std::tie(slice.longest, slice.node, slice.op) = std::tie(other.longest, other.node, other.op);
  }
  slice.end = std::max(slice.end, other.end);
  slice.output_bytes = profile::SaturatingAdd(slice.output_bytes, other.output_bytes);
  slice.count += other.count;
  slice.mark = std::max(slice.mark, other.mark);
}

template <typename Joins>
void MergeNeighbours(Lane& lane, const Joins& joins) {
  size_t kept = 0;
  for (const Slice& slice : lane) {
    if (kept > 0 && joins(lane[kept - 1], slice)) {
      Absorb(lane[kept - 1], slice);
    } else {
      lane[kept++] = slice;
    }
  }
  lane.resize(kept);
}

// As DealLanes, but with a lane for each depth of what nests.
std::vector<uint32_t> LanesOf(const std::vector<const Run*>& runs, bool nests) {
  std::vector<uint32_t> lanes = profile::DealLanes(runs, nests);
  if (!nests) return lanes;
  std::vector<int64_t> open_ends;
  std::vector<uint32_t> depths(runs.size());
  uint32_t deepest = 0;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (lanes[i] != 0) continue;
    while (!open_ends.empty() && open_ends.back() <= runs[i]->start) open_ends.pop_back();
    depths[i] = open_ends.size();
    deepest = std::max(deepest, depths[i]);
    open_ends.push_back(runs[i]->end());
  }
  for (size_t i = 0; i < runs.size(); ++i)
    lanes[i] = lanes[i] == 0 ? depths[i] : deepest + lanes[i];
  return lanes;
}

class TimelineArranger {
 public:
  TimelineArranger(const profile::View& view, bool with_uncounted)
      : view_(view),
        is_xspace_(view.recording().format == profile::Format::kXSpace),
        draws_others_(is_xspace_ && with_uncounted) {}

  TimelineLayout Arrange() && {
    int64_t offset = 0;
    for (const Step& step : view_.steps()) {
      const int64_t first = draws_others_ ? step.first : 0;
      int64_t last = draws_others_ ? step.last : 0;
      for (const Run& run : step.runs) last = std::max(last, run.end());
      zero_ = layout_.steps.empty() ? 0 : offset - first;
      layout_.steps.push_back({step.number, first + zero_, zero_});
      AddRuns(step);
      AddMemory(step, first, last);
      offset = last + zero_;
    }
    for (auto& [key, band] : bands_) {
      MergeNeighbours(band.lanes.back(),
                      [](const Slice& a, const Slice& b) { return b.start < a.end; });
      layout_.bands.push_back(std::move(band));
    }
    for (auto& [name, points] : memory_) layout_.memory.push_back({name, 0, std::move(points)});
    return std::move(layout_);
  }

 private:
  void AddRuns(const Step& step) {
    layout_.unplaced += step.unplaced;
    critical_.assign(step.records, false);
    if (!is_xspace_) {
      for (const uint32_t i : profile::FindCriticalPath(step)) {
        critical_[step.runs[i].position] = true;
      }
    }
    std::vector<std::vector<const Run*>> tracks(step.tracks.size());
    for (const Run& run : step.runs) {
      if (view_.Keeps(step, run)) tracks[run.track].push_back(&run);
    }
    for (const Run& run : step.others) {
      if (!view_.Keeps(step, run)) continue;
      if (draws_others_) tracks[run.track].push_back(&run);
      if (!is_xspace_) ++layout_.repeats;
    }
    for (size_t track = 0; track < tracks.size(); ++track) {
      if (!tracks[track].empty()) AddTrack(step, track, tracks[track]);
    }
  }

  void AddTrack(const Step& step, size_t index, std::vector<const Run*>& runs) {
    const profile::Track& track = step.tracks[index];
    const std::string_view device = step.names[track.device];
    const bool lacks_events = std::ranges::none_of(runs, &Run::counted);
    Band& band = bands_[{!track.accelerator, device, lacks_events, is_xspace_ ? index : 0}];
    band.device = device;
    if (is_xspace_) band.line = track.line;
    if (is_xspace_) std::ranges::sort(runs, profile::NestsBefore);
    const std::vector<uint32_t> lanes = LanesOf(runs, track.nests);
    for (size_t i = 0; i < runs.size(); ++i) {
      const size_t lane = std::min<size_t>(lanes[i], kMostLanes - 1);
      if (band.lanes.size() <= lane) band.lanes.resize(lane + 1);
      band.lanes[lane].push_back(SliceOf(step, *runs[i]));
    }
  }

  Slice SliceOf(const Step& step, const Run& run) {
    const Mark counted = critical_[run.position] ? Mark::kCritical : Mark::kCounted;
    const auto name = [&](profile::NameId id) {
      return layout_.names.Add(id == profile::kNone ? "" : step.names[id]);
    };
    const Slice slice{.start = run.start + zero_,
                      .end = run.end() + zero_,
                      .longest = run.duration,
                      .output_bytes = run.output_bytes,
                      .node = name(run.node),
                      .op = name(run.op),
                      .mark = run.counted ? counted : Mark::kUncounted};
    ++layout_.records;
    layout_.uncounted += run.counted ? 0 : 1;
    layout_.begin = std::min(layout_.begin, slice.start);
    layout_.end = std::max(layout_.end, slice.end);
    if (run.counted) {
      layout_.counted_begin = std::min(layout_.counted_begin, slice.start);
      layout_.counted_end = std::max(layout_.counted_end, slice.end);
    }
    return slice;
  }

  void AddMemory(const Step& step, int64_t first, int64_t last) {
    const bool estimates = !is_xspace_ && step.allocators.empty();
    const profile::Counters counters =
        estimates ? profile::EstimatedLevels(step, profile::FindEdges(step))
                  : profile::RecordedLevels(step);
    for (const auto& [name, all] : counters) {
      const std::span<const profile::Level> levels = profile::LevelsInWindow(all, view_);
      if (std::ranges::none_of(levels, [](const auto& level) { return level.bytes > 0; })) continue;
      std::vector<CurvePoint>& points = memory_[name];
      for (const profile::Level& level : levels) {
        points.push_back({static_cast<double>(std::clamp(level.time, first, last) + zero_),
                          static_cast<double>(level.bytes)});
      }
    }
  }

  const profile::View& view_;
  bool is_xspace_;
  bool draws_others_;
  TimelineLayout layout_;
  // Accelerators come first, and within a device the lines that have events.
  std::map<std::tuple<bool, std::string_view, bool, size_t>, Band> bands_;
  std::map<std::string, std::vector<CurvePoint>> memory_;
  // Of the current step:
  int64_t zero_ = 0;
  std::vector<bool> critical_;  // by position
};

}  // namespace

size_t TimelineLayout::CountSlices() const {
  size_t count = 0;
  for (const Band& band : bands) {
    for (const Lane& lane : band.lanes) count += lane.size();
  }
  return count;
}

TimelineLayout LayOutTimeline(const profile::Timeline& timeline, bool with_uncounted) {
  return TimelineArranger(profile::View::Of(timeline), with_uncounted).Arrange();
}

bool Coarsen(TimelineLayout& layout, size_t most) {
  const auto joins = [&](const Slice& a, const Slice& b) {
    const auto cell = [&](const Slice& s) { return (s.start - layout.begin) / layout.grain; };
    return std::max(a.longest, b.longest) < layout.grain && cell(a) == cell(b);
  };
  while (layout.CountSlices() > most) {
    const int64_t span = layout.end - layout.begin;
    if (layout.grain > span) return false;
    layout.grain = std::max<int64_t>({2 * layout.grain, span >> 30, 1});
    for (Band& band : layout.bands) {
      for (Lane& lane : band.lanes) MergeNeighbours(lane, joins);
    }
  }
  return true;
}

}  // namespace tfdig::report
