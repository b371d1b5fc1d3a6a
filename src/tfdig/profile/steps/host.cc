#include "tfdig/profile/steps/host.h"

#include <algorithm>
#include <map>
#include <span>

#include "tfdig/base/strings.h"
#include "tfdig/profile/steps/markers.h"

namespace tfdig::profile {
namespace {

constexpr size_t kMostEventsOfGap = 3;

bool IsPythonFrame(const Step& step, const Run& run) {
  return step.names[run.node].starts_with('$');
}

HostWork DescribeHostWork(const Step& step, const Run& run) {
  constexpr std::string_view kEager = "EagerLocalExecute: ";
  const std::string_view name = step.names[run.node];
  if (IsPythonFrame(step, run)) return {std::string(name.substr(1)), "python"};
  if (name.starts_with(kEager)) return {std::string(name.substr(kEager.size())), "eager op"};
  std::string_view kind = run.counted ? "op" : "event";
  if (!run.counted && Lower(name).find("compil") != std::string::npos) kind = "compile";
  if (run.activity == Activity::kInputWait || name.starts_with("Iterator::")) kind = "input";
  if (run.marker == Marker::kNumbered) kind = "step";
  return {std::string(name), kind};
}

// Outer before inner.
std::vector<const Run*> LastingHostRecords(const Step& step) {
  std::vector<const Run*> records;
  for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
    for (const Run& run : *runs) {
      if (run.duration > 0 && !step.tracks[run.track].accelerator) records.push_back(&run);
    }
  }
  std::ranges::stable_sort(records, NestsBefore);
  return records;
}

// A stack of Python frames would crowd out all else, so only one is named: the innermost that lasts
// for most of the gap.
void NameHostWork(const Step& step, const std::vector<const Run*>& active, Gap& gap) {
  const auto overlap = [&](const Run* run) {
    return std::min(run->end(), gap.start_ps + gap.duration_ps) -
           std::max(run->start, gap.start_ps);
  };
  const Run* frame = nullptr;
  std::vector<const Run*> events;
  for (const Run* run : active) {
    if (overlap(run) <= gap.duration_ps / 20) continue;
    if (!IsPythonFrame(step, *run)) {
      events.push_back(run);
    } else if (overlap(run) > gap.duration_ps / 2 && (!frame || run->duration <= frame->duration)) {
      frame = run;
    }
  }
  std::ranges::stable_sort(events, {},
                           [&](const Run* run) { return std::pair(-overlap(run), run->duration); });
  const auto add = [&](const Run* run) {
    HostWork work = DescribeHostWork(step, *run);
    work.overlap_ps = overlap(run);
    if (std::ranges::count(gap.host, work.name, &HostWork::name) == 0) gap.host.push_back(work);
  };
  // A wait or a compile says more than the calls around it.
  for (const Run* run : events) {
    const std::string_view kind = DescribeHostWork(step, *run).kind;
    if (gap.host.empty() && (kind == "input" || kind == "compile")) add(run);
  }
  for (const Run* run : events) {
    if (gap.host.size() < kMostEventsOfGap) add(run);
  }
  if (frame != nullptr) add(frame);
}

}  // namespace

std::vector<Group> HostGroups(const View& view) {
  if (view.recording().format != Format::kXSpace) return {};
  const Step& step = view.steps().front();
  const std::vector<const Run*> records = LastingHostRecords(step);
  std::vector<int64_t> selves(records.size());
  std::vector<std::vector<size_t>> open(step.tracks.size());
  for (size_t i = 0; i < records.size(); ++i) {
    std::vector<size_t>& stack = open[records[i]->track];
    while (!stack.empty() && records[stack.back()]->end() < records[i]->end()) stack.pop_back();
    selves[i] = records[i]->duration;
    if (!stack.empty()) selves[stack.back()] -= std::min(selves[stack.back()], selves[i]);
    stack.push_back(i);
  }
  std::vector<Group> groups;
  std::vector<uint32_t> group_of(step.names.size(), kNone);
  std::map<std::pair<NameId, uint32_t>, int64_t> reaches;  // by name and track
  WidePicos total = 0;
  for (size_t i = 0; i < records.size(); ++i) {
    const Run& run = *records[i];
    if (run.counted || !view.Keeps(step, run)) continue;
    CheckSpan(total += run.duration);
    if (group_of[run.node] == kNone) {
      group_of[run.node] = static_cast<uint32_t>(groups.size());
      HostWork work = DescribeHostWork(step, run);
      groups.push_back({std::move(work.name), std::string(work.kind)});
    }
    Group& group = groups[group_of[run.node]];
    int64_t& reach = reaches.try_emplace({run.node, run.track}, run.start).first->second;
    ++group.count;
    group.count_in_steps += run.marked_step != kNone;
    group.total_ps += std::max<int64_t>(run.end() - std::max(reach, run.start), 0);
    reach = std::max(reach, run.end());
    group.self_ps += selves[i];
    group.max_ps = std::max(group.max_ps, run.duration);
  }
  return groups;
}

void ExplainGaps(const View& view, std::vector<Gap>& gaps) {
  if (gaps.empty() || view.recording().format != Format::kXSpace) return;
  const Step& step = view.steps().front();
  std::vector<Gap*> by_start;
  by_start.reserve(gaps.size());
  for (Gap& gap : gaps) by_start.push_back(&gap);
  std::ranges::sort(by_start, {}, &Gap::start_ps);
  std::vector<const Run*> active;
  std::span<const Run> unseen[] = {step.runs, step.others};
  for (Gap* gap : by_start) {
    const uint32_t marked = MarkedStepAt(step, gap->start_ps + gap->duration_ps / 2);
    if (marked != kNone) gap->marked_step = step.marked[marked].number;
    std::erase_if(active, [&](const Run* run) { return run->end() <= gap->start_ps; });
    for (std::span<const Run>& runs : unseen) {
      for (; !runs.empty() && runs[0].start < gap->start_ps + gap->duration_ps;
           runs = runs.subspan(1)) {
        const Run& run = runs[0];
        if (run.end() <= gap->start_ps || step.tracks[run.track].accelerator) continue;
        if (!HoldsAStep(step, run)) active.push_back(&run);
      }
    }
    NameHostWork(step, active, *gap);
  }
}

}  // namespace tfdig::profile
