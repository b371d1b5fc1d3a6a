// The changes between two timelines.
#include <algorithm>
#include <cmath>

#include "tfdig/profile.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {
namespace {

// A program's id changes from run to run, so only its name can tell what corresponds.
std::string ComparedName(const Group& group) {
  const std::string module = group.program.substr(0, group.program.rfind('(')) + "/";
  return module == "/" || group.name.starts_with(module) ? group.name : module + group.name;
}

// A device's part of a step can be shorter than the host's, which may have waited for input.
int64_t TimeOfSteps(const std::vector<StepTime>& steps) {
  int64_t total = 0;
  for (const StepTime& step : steps) total += std::max(step.duration_ps, step.host_ps);
  return total;
}

// A step of a series that was not traced has no events, and would only dilute the others.
std::vector<StepTime> TracedSteps(const Timeline& timeline) {
  std::vector<StepTime> times = timeline.Steps();
  const std::vector<Step>& steps = View::Of(timeline).steps();
  if (steps.front().format == Format::kXSpace) return times;
  std::vector<StepTime> traced;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (!steps[i].runs.empty()) traced.push_back(std::move(times[i]));
  }
  return traced;
}

bool IsLoneStepStats(const Timeline& timeline) {
  const View& view = View::Of(timeline);
  return view.recording().format != Format::kXSpace && view.steps().size() == 1;
}

bool IsWithin(const Change& change, double threshold_percent) {
  const auto is_near = [&](WidePicos a, WidePicos b) {
    const WidePicos scaled = a * change.b_steps;
    return 100 * std::abs(static_cast<double>(b * change.a_steps - scaled)) <=
           threshold_percent * static_cast<double>(scaled);
  };
  // Work that runs ahead of the steps, as tf.data's does, is not an exact multiple of them.
  const bool keeps_count = change.a_steps == change.b_steps
                               ? change.a_count == change.b_count
                               : is_near(change.a_count, change.b_count);
  return keeps_count && is_near(change.a_ps, change.b_ps);
}

}  // namespace

std::vector<Change> Compare(const Timeline& a, const Timeline& b, const Grouping& grouping,
                            double threshold_percent) {
  Names names;
  std::vector<Change> changes;
  std::vector<bool> is_in_steps;
  for (const bool is_first : {true, false}) {
    for (const Group& group : (is_first ? a : b).Groups(grouping)) {
      const NameId id = names.AddCopy(ComparedName(group));
      if (id == changes.size()) {
        changes.push_back({.name = std::string(names[id])});
        is_in_steps.push_back(false);
      }
      Change& change = changes[id];
      (is_first ? change.a_count : change.b_count) += group.count;
      (is_first ? change.a_ps : change.b_ps) += group.self_ps;
      if (group.count_in_steps > 0) is_in_steps[id] = true;
    }
  }
  const bool by_step = !IsLoneStepStats(a) || !IsLoneStepStats(b);
  const std::vector<StepTime> a_steps = by_step ? TracedSteps(a) : std::vector<StepTime>();
  const std::vector<StepTime> b_steps = by_step ? TracedSteps(b) : std::vector<StepTime>();
  if (!a_steps.empty() && !b_steps.empty()) {
    if (View::Of(a).keeps_whole_step() && View::Of(b).keeps_whole_step()) {
      changes.push_back({std::string(kWholeStep), a_steps.size(), b_steps.size(),
                         TimeOfSteps(a_steps), TimeOfSteps(b_steps)});
      is_in_steps.push_back(true);
    }
    // What runs only outside the steps, such as a restore, does not grow with their number.
    for (size_t i = 0; i < changes.size(); ++i) {
      if (!is_in_steps[i]) continue;
      changes[i].a_steps = a_steps.size();
      changes[i].b_steps = b_steps.size();
    }
  }
  std::erase_if(changes, [&](const Change& change) { return IsWithin(change, threshold_percent); });
  const auto move = [](const Change& x) { return std::abs(x.b_step_ps() - x.a_step_ps()); };
  std::sort(changes.begin(), changes.end(), [&](const Change& x, const Change& y) {
    return move(x) != move(y) ? move(x) > move(y) : x.name < y.name;
  });
  return changes;
}

}  // namespace tfdig::profile
