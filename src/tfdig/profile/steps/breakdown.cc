#include "tfdig/profile/steps/breakdown.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "tfdig/profile/steps/cover.h"
#include "tfdig/profile/steps/markers.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {
namespace {

// A StepStats has only executors' work, kernels and copies.
Activity ActivityOf(const Step& step, const Run& run) {
  if (step.format == Format::kXSpace) return run.activity;
  if (!run.counted) return Activity::kOther;
  if (!step.tracks[run.track].accelerator) {
    return step.names[run.op].starts_with("IteratorGetNext") ? Activity::kInputWait
                                                             : Activity::kHostCompute;
  }
  const auto says = [&](std::string_view word) {
    return run.label.find(word) != std::string_view::npos ||
           step.names[run.op].find(word) != std::string_view::npos;
  };
  if (says("HtoD") || says("H2D")) return Activity::kHostToDevice;
  if (says("DtoH") || says("D2H")) return Activity::kDeviceToHost;
  return says("DtoD") || says("D2D") ? Activity::kDeviceToDevice : Activity::kDeviceCompute;
}

using Covers = std::array<Cover, kActivities>;

Covers CoversOf(const View& view, const Step& step) {
  const bool has_device = std::ranges::any_of(step.tracks, &Track::accelerator);
  Covers all;
  for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
    Covers some;
    for (const Run& run : *runs) {
      if (step.marked.empty() && !view.Keeps(step, run)) continue;
      Activity activity = ActivityOf(step, run);
      if (activity == Activity::kLaunch && !has_device) activity = Activity::kHostCompute;
      if (activity == Activity::kOther) continue;
      // tf.data's threads work ahead, for later steps.
      if (activity == Activity::kHostCompute &&
          (step.tracks[run.track].line.starts_with("tf_data_") || HoldsAStep(step, run))) {
        continue;
      }
      some[static_cast<size_t>(activity)].Add(run.start, run.end());
    }
    for (size_t i = 0; i < kActivities; ++i) all[i] = all[i].With(some[i]);
  }
  return all;
}

// An activity gets the time that it adds to those before it.
void BreakDown(const Covers& covers, std::span<StepTime> times) {
  for (StepTime& time : times) time.activity_ps.back() = time.duration_ps;
  Cover so_far;
  for (size_t i = 0; i + 1 < kActivities; ++i) {
    if (covers[i].total() == 0) continue;
    so_far = so_far.With(covers[i]);
    for (StepTime& time : times) {
      const int64_t rest =
          time.duration_ps - so_far.Within(time.start_ps, time.start_ps + time.duration_ps);
      time.activity_ps[i] = time.activity_ps.back() - rest;
      time.activity_ps.back() = rest;
    }
  }
}

StepTime TimeOfSeriesStep(const View& view, const Step& step) {
  int64_t start = INT64_MAX;
  int64_t end = 0;
  for (const Run& run : step.runs) {
    if (!view.Keeps(step, run)) continue;
    start = std::min(start, run.start);
    end = std::max(end, run.end());
  }
  start = std::min(start, end);
  return {
      .number = static_cast<int64_t>(step.number), .start_ps = start, .duration_ps = end - start};
}

// The waits within the steps that are kept, or all of them if none is marked.
Cover InputWaits(const View& view, const Step& step) {
  Cover all;
  for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
    Cover some;
    for (const Run& run : *runs) {
      if (ActivityOf(step, run) != Activity::kInputWait) continue;
      const bool is_kept = run.marked_step != kNone ? view.Keeps(step.marked[run.marked_step])
                                                    : view.Keeps(step, run);
      if (is_kept) some.Add(run.start, run.end());
    }
    all = all.With(some);
  }
  return all;
}

// An iterator's name holds those of all that read from it, so the longest active name is the stage
// that the others wait for.
void FindSlowestStage(const Step& step, const Cover& waits, InputPipeline& input) {
  std::vector<std::tuple<int64_t, bool, NameId>> edges;  // the time, and whether it is an end
  for (const Run& run : step.runs) {
    if (!step.names[run.node].starts_with("Iterator::")) continue;
    edges.emplace_back(run.start, false, run.node);
    edges.emplace_back(run.end(), true, run.node);
  }
  std::sort(edges.begin(), edges.end());
  std::multiset<std::pair<size_t, NameId>> active;
  std::map<NameId, int64_t> times;
  int64_t since = 0;
  for (const auto& [time, is_end, node] : edges) {
    if (!active.empty()) times[active.rbegin()->second] += waits.Within(since, time);
    since = time;
    const std::pair key(step.names[node].size(), node);
    if (is_end) {
      active.erase(active.find(key));
    } else {
      active.insert(key);
    }
  }
  // A prefetch does no work. It is innermost only while the stage that it waits for goes
  // unrecorded, as one does that the profile begins or ends in.
  const auto rank = [](std::string_view stage, int64_t time) {
    return std::pair(time > 0 && !stage.ends_with("::Prefetch") && !stage.ends_with("::Root"),
                     time);
  };
  for (const auto& [node, time] : times) {
    if (rank(step.names[node], time) <= rank(input.slowest_stage, input.slowest_stage_ps)) continue;
    input.slowest_stage = step.names[node];
    input.slowest_stage_ps = time;
  }
}

}  // namespace

std::vector<StepTime> Timeline::Steps() const {
  std::vector<StepTime> times;
  for (const Step& step : view_->steps()) {
    const size_t first = times.size();
    if (step.format != Format::kXSpace) times.push_back(TimeOfSeriesStep(*view_, step));
    const auto is_kept = [&](const MarkedStep& marked) { return view_->Keeps(marked); };
    if (times.size() == first && std::ranges::none_of(step.marked, is_kept)) continue;
    const Covers covers = CoversOf(*view_, step);
    const Cover& compute = covers[static_cast<size_t>(Activity::kDeviceCompute)];
    const Cover or_input = compute.With(covers[static_cast<size_t>(Activity::kInputWait)]);
    int64_t reach = INT64_MIN;
    for (const MarkedStep& marked : step.marked) {
      const int64_t from = marked.host_start < marked.host_end
                               ? std::min(std::max(marked.host_start, reach), marked.start)
                               : marked.start;
      reach = std::max(reach, marked.end);
      if (!is_kept(marked)) continue;
      times.push_back({.number = marked.number,
                       .name = std::string(marked.name),
                       .start_ps = marked.start,
                       .duration_ps = marked.end - marked.start,
                       .host_ps = marked.host_end - marked.host_start,
                       .device_ps = marked.device_duration,
                       .input_before_ps = or_input.Within(from, marked.start) -
                                          compute.Within(from, marked.start)});
    }
    BreakDown(covers, std::span(times).subspan(first));
  }
  return times;
}

InputPipeline AnalyzeInput(const Timeline& timeline) {
  const View& view = View::Of(timeline);
  InputPipeline input;
  for (const Step& step : view.steps()) {
    const Cover waits = InputWaits(view, step);
    input.wait_ps += waits.total();
    if (waits.total() > 0) FindSlowestStage(step, waits, input);
  }
  return input;
}

std::vector<AcceleratorTime> AcceleratorTimes(const Timeline& timeline) {
  const View& view = View::Of(timeline);
  if (view.recording().format != Format::kXSpace) return {};
  struct Work {
    Cover compute;
    Cover collectives;
  };
  std::map<NameId, Work> devices;
  view.ForEachEvent([&](const Step& step, const Run& run) {
    const Track& track = step.tracks[run.track];
    if (!track.accelerator) return;
    Work& work = devices[track.device];
    if (run.activity == Activity::kDeviceCompute) work.compute.Add(run.start, run.end());
    if (run.activity == Activity::kCollective) work.collectives.Add(run.start, run.end());
  });
  std::vector<AcceleratorTime> times;
  times.reserve(devices.size());
  for (const auto& [device, work] : devices) {
    const int64_t compute = work.compute.total();
    times.push_back({view.steps().front().names[device], compute, work.collectives.total(),
                     work.compute.With(work.collectives).total() - compute});
  }
  std::ranges::stable_sort(times, std::greater(), &AcceleratorTime::compute_ps);
  return times;
}

}  // namespace tfdig::profile
