// The summaries of time.
#include <algorithm>
#include <map>

#include "tfdig/base/errors.h"
#include "tfdig/profile.h"
#include "tfdig/profile/dataflow.h"
#include "tfdig/profile/large_vector.h"
#include "tfdig/profile/steps/host.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {
namespace {

// Wall and busy time, of events that arrive in event order.
struct Coverage {
  const Step* step = nullptr;
  int64_t reach = 0;
  int64_t wall = 0;
  int64_t busy = 0;

  void Add(const Step& of, const Run& run) {
    if (step != &of) reach = run.start;
    step = &of;
    if (run.end() <= reach) return;
    wall += run.end() - reach;
    busy += run.end() - std::max(reach, run.start);
    reach = run.end();
  }
};

std::string_view ScopeOf(std::string_view node, size_t depth) {
  size_t end = 0;
  size_t slash = node.find('/');
  for (; depth > 0 && slash != std::string_view::npos; --depth) {
    end = slash;
    slash = node.find('/', slash + 1);
  }
  return end == 0 ? "(none)" : node.substr(0, end);
}

// As in "jit(f)/transpose(jvp(a/b))/dot", a slash within parentheses divides nothing. A path of
// one part names only its function.
std::string_view ScopeOfPath(std::string_view path, size_t depth) {
  size_t end = path.size();
  size_t open = 0;
  for (size_t i = 1; i < path.size() && depth > 0; ++i) {
    if (path[i] == '(') ++open;
    if (path[i] == ')' && open > 0) --open;
    if (path[i] != '/' || open > 0) continue;
    end = i;
    --depth;
  }
  return path.substr(0, end);
}

// Numbers the groups across steps, each of which has names of its own.
class GroupIndex {
 public:
  explicit GroupIndex(const Grouping& grouping) : grouping_(grouping) {}

  const Names& names() const { return names_; }

  NameId Of(const Step& step, const Run& run) {
    if (step_ != &step) group_of_.assign(step.names.size() + step.provenances.size(), kNone);
    step_ = &step;
    // A provenance belongs to one node.
    size_t id = run.provenance != 0 ? step.names.size() + run.provenance : run.node;
    if (grouping_.key == Key::kOp) id = run.op;
    if (grouping_.key == Key::kDevice) id = step.tracks[run.track].device;
    if (group_of_[id] != kNone) return group_of_[id];
    const std::string_view name = GroupNameOf(step.EventOf(run), grouping_);
    const std::string_view program = step.provenances[run.provenance].program;
    const bool by_program = grouping_.key == Key::kNode && !program.empty();
    return group_of_[id] = by_program
                               ? names_.AddCopy(std::string(program).append(1, '\0').append(name))
                               : names_.Add(name);
  }

 private:
  Grouping grouping_;
  Names names_;
  const Step* step_ = nullptr;
  std::vector<NameId> group_of_;
};

// While only these run, a step stands still.
bool FeedsSteps(const Step& step, const Run& run) {
  return run.activity == Activity::kInputWait ||
         step.tracks[run.track].line.starts_with("tf_data_") ||
         step.names[run.node].starts_with("Iterator::");
}

// Keys are sorted instead of the groups, of which there may be one for each event.
std::vector<Group> SortedBySelfTime(std::vector<Group> groups) {
  std::vector<std::pair<int64_t, Group*>> keys;
  keys.reserve(groups.size());
  for (Group& group : groups) keys.emplace_back(group.self_ps, &group);
  std::stable_sort(keys.begin(), keys.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second->name < b.second->name;
  });
  std::vector<Group> sorted;
  ReserveLarge(sorted, groups.size());
  for (const auto& key : keys) sorted.push_back(std::move(*key.second));
  return sorted;
}

}  // namespace

std::string_view GroupNameOf(const Event& event, const Grouping& grouping) {
  if (grouping.key == Key::kScope) {
    return event.path.empty() ? ScopeOf(event.node, grouping.scope_depth)
                              : ScopeOfPath(event.path, grouping.scope_depth);
  }
  if (grouping.key == Key::kCategory) return event.category.empty() ? "(none)" : event.category;
  if (grouping.key == Key::kDevice) return event.device;
  return grouping.key == Key::kOp ? event.op : event.node;
}

Timeline Timeline::Filtered(const Filter& filter) const { return view_->Filtered(filter); }

Summary Timeline::Summarize() const {
  Summary summary{.format = view_->recording().format, .steps = view_->steps().size()};
  for (const Step& step : view_->steps()) {
    summary.records += step.records;
    if (step.marked.empty()) continue;
    summary.steps = std::ranges::count_if(
        step.marked, [&](const MarkedStep& marked) { return view_->Keeps(marked); });
  }
  Coverage coverage;
  GroupIndex devices({Key::kDevice});
  view_->ForEachEvent([&](const Step& step, const Run& run) {
    ++summary.events;
    coverage.Add(step, run);
    devices.Of(step, run);
  });
  summary.devices = devices.names().size();
  summary.wall_ps = coverage.wall;
  summary.busy_ps = coverage.busy;
  return summary;
}

std::vector<Event> Timeline::Events() const {
  std::vector<Event> events;
  ReserveLarge(events, Summarize().events);
  view_->ForEachEvent(
      [&](const Step& step, const Run& run) { events.push_back(step.EventOf(run)); });
  return events;
}

std::vector<Group> Timeline::Groups(const Grouping& grouping) const {
  if (grouping.key == Key::kHost) return SortedBySelfTime(HostGroups(*view_));
  GroupIndex index(grouping);
  std::vector<Group> groups;
  std::vector<Coverage> coverages;
  if (grouping.key == Key::kNode) ReserveLarge(groups, view_->steps().front().names.size());
  view_->ForEachEvent([&](const Step& step, const Run& run) {
    const NameId id = index.Of(step, run);
    if (id == groups.size()) {
      groups.push_back(
          {std::string(GroupNameOf(step.EventOf(run), grouping)), std::string(step.names[run.op])});
      if (grouping.key == Key::kNode)
        groups.back().program = step.provenances[run.provenance].program;
      coverages.emplace_back();
    }
    Group& group = groups[id];
    ++group.count;
    group.total_ps += run.duration;
    group.self_ps += run.self;
    group.max_ps = std::max(group.max_ps, run.duration);
    if (step.tracks[run.track].accelerator) {
      group.accelerator_ps += run.self;
      ++group.accelerator_count;
    }
    group.count_in_steps += step.format != Format::kXSpace || run.marked_step != kNone;
    group.output_bytes = SaturatingAdd(group.output_bytes, run.output_bytes);
    coverages[id].Add(step, run);
    group.wall_ps = coverages[id].wall;
    group.busy_ps = coverages[id].busy;
  });
  return SortedBySelfTime(std::move(groups));
}

std::vector<Event> Timeline::CriticalPath() const {
  std::vector<Event> path;
  for (const Step& step : view_->steps()) {
    const auto chain = At(view_->recording().name, "", [&] { return FindCriticalPath(step); });
    if (path.empty()) ReserveLarge(path, chain.size());
    for (const uint32_t i : chain) {
      if (view_->Keeps(step, step.runs[i])) path.push_back(step.EventOf(step.runs[i]));
    }
  }
  return path;
}

std::vector<Gap> Timeline::IdleGaps(size_t most) const {
  bool has_accelerator = false;
  view_->ForEachEvent([&](const Step& step, const Run& run) {
    has_accelerator |= step.tracks[run.track].accelerator;
  });
  struct Reach {
    const Step* step = nullptr;
    const Run* run = nullptr;  // that ends last so far
  };
  GroupIndex devices({Key::kDevice});
  std::vector<Reach> reaches;
  std::multimap<int64_t, Gap, std::greater<>> longest;
  view_->ForEachEvent([&](const Step& step, const Run& run) {
    const Track& track = step.tracks[run.track];
    // A list of copies is idle whenever there is nothing to copy, which is no loss.
    if (track.accelerator != has_accelerator || step.DeviceOf(run).ends_with("/memcpy")) return;
    if (!step.marked.empty() && FeedsSteps(step, run)) return;
    const NameId device = devices.Of(step, run);
    reaches.resize(devices.names().size());
    Reach& reach = reaches[device];
    const int64_t idle = reach.step == &step ? run.start - reach.run->end() : 0;
    if (idle > 0 && (longest.size() < most || (most > 0 && idle > longest.rbegin()->first))) {
      longest.emplace(idle,
                      Gap{step.EventOf(*reach.run), step.EventOf(run), run.start - idle, idle});
      if (longest.size() > most) longest.erase(std::prev(longest.end()));
    }
    if (reach.step != &step || run.end() >= reach.run->end()) reach = {&step, &run};
  });
  std::vector<Gap> gaps;
  gaps.reserve(longest.size());
  for (const auto& entry : longest) gaps.push_back(entry.second);
  ExplainGaps(*view_, gaps);
  return gaps;
}

}  // namespace tfdig::profile
