#include "tfdig/verbs/profile/present_steps.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/profile/steps/breakdown.h"
#include "tfdig/profile/view.h"
#include "tfdig/verbs/profile/present.h"

namespace tfdig::profile {
namespace {

std::string HumanPicos(int64_t picos) { return HumanMicros(Micros(picos)); }

struct Verdict {
  std::string_view key;
  std::string_view words;
  std::string_view rule;
  Tone tone;
};

Verdict VerdictOf(double share) {
  if (share >= kInputBoundShare) return {"input_bound", "Input-bound", "20% or more", Tone::kBad};
  if (share >= kPartlyInputBoundShare) {
    return {"partly_input_bound", "Partly input-bound", "5% or more", Tone::kWarning};
  }
  return {"not_input_bound", "Not input-bound", "under 5%", Tone::kGood};
}

}  // namespace

Table StepTable(const std::vector<StepTime>& steps) {
  Table table{.columns = {{"step"}, {"duration_us", Unit::kMicros, "duration"}}};
  const auto is_named_apart = [&](const StepTime& step) { return step.name != steps[0].name; };
  if (std::ranges::any_of(steps, is_named_apart))
    table.columns.insert(table.columns.begin(), {"name"});
  for (size_t i = 0; i < kActivities; ++i) {
    if (std::ranges::none_of(steps, [&](const StepTime& step) { return step.activity_ps[i] > 0; }))
      continue;
    table.columns.push_back({std::string(kActivityNames[i].key), Unit::kMicros,
                             std::string(kActivityNames[i].heading)});
  }
  if (std::ranges::any_of(steps, &StepTime::input_before_ps)) {
    table.columns.push_back({"input_before_us", Unit::kMicros, "wait before"});
  }
  if (std::ranges::any_of(steps, &StepTime::input_ps)) {
    table.columns.push_back({"input_share", Unit::kShare, "input"});
  }
  for (const StepTime& step : steps) {
    Value& row = table.rows.emplace_back(Value::Object(
        {{"step", step.number},
         {"name", step.name},
         {"start_us", Micros(step.start_ps)},
         {"duration_us", Micros(step.duration_ps)},
         {"device_span_us", Micros(step.device_ps)},
         {"input_before_us", Micros(step.input_before_ps)},
         {"input_share", ShareOf(step.input_ps(), step.input_before_ps + step.duration_ps)}}));
    for (size_t i = 0; i < kActivities; ++i)
      row.Set(kActivityNames[i].key, Micros(step.activity_ps[i]));
  }
  return table;
}

Table HostTable(std::vector<Group> groups, size_t top) {
  std::ranges::stable_sort(groups, std::greater(), &Group::total_ps);
  groups.resize(std::min(top, groups.size()));
  Table table{.columns = {{"kind"},
                          {"count", Unit::kCount},
                          {"total_us", Unit::kMicros, "total"},
                          {"self_us", Unit::kMicros, "self"},
                          {"max_us", Unit::kMicros, "max"},
                          {"name"}}};
  for (const Group& group : groups) {
    table.rows.push_back(Value::Object({{"name", group.name},
                                        {"kind", group.op},
                                        {"count", group.count},
                                        {"total_us", Micros(group.total_ps)},
                                        {"self_us", Micros(group.self_ps)},
                                        {"max_us", Micros(group.max_ps)}}));
  }
  return table;
}

void AddInputVerdict(const Timeline& timeline, const std::vector<StepTime>& steps,
                     Findings& findings) {
  const InputPipeline input = AnalyzeInput(timeline);
  int64_t total = 0;
  int64_t waits = 0;
  int64_t copies = 0;
  for (const StepTime& step : steps) {
    total += step.input_before_ps + step.duration_ps;
    waits += step.input_before_ps + step.Of(Activity::kInputWait);
    copies += step.Of(Activity::kHostToDevice);
  }
  const double share = ShareOf(waits + copies, total);
  const Verdict verdict = VerdictOf(share);
  const bool has_stage = !input.slowest_stage.empty();
  findings.data.Set("input_share", total > 0 ? share : Value())
      .Set("input_verdict", total > 0 ? verdict.key : Value())
      .Set("input_recorded", input.wait_ps > 0)
      .Set("slowest_input_stage", has_stage ? input.slowest_stage : Value());
  const bool is_xspace = View::Of(timeline).recording().format == Format::kXSpace;
  if (!is_xspace && input.wait_ps == 0) return;
  if (total == 0) {
    if (input.wait_ps == 0) return;
    findings.Say(fmt::format("It waited {} for input. With steps marked, tfdig gives the share.",
                             HumanPicos(input.wait_ps)));
  } else if (input.wait_ps == 0 && share < kPartlyInputBoundShare) {
    findings.Say(
        fmt::format("{} of {} on average. No wait for input is recorded, so a slow loader "
                    "shows only as an idle gap.",
                    Counted(steps.size(), "step"), HumanPicos(total / std::ssize(steps))));
  } else {
    const std::string copying = copies > 0 ? fmt::format(" + {} copying", HumanPicos(copies)) : "";
    findings.Say(fmt::format("{}: {} waiting{} of {} in {} is {:.1f}% ({}).", verdict.words,
                             HumanPicos(waits), copying, HumanPicos(total),
                             Counted(steps.size(), "step"), 100 * share, verdict.rule),
                 verdict.tone);
  }
  if (has_stage && (total == 0 || share >= kPartlyInputBoundShare)) {
    findings.Say(fmt::format("The slowest tf.data stage is {}, with {} of the waiting.",
                             Printable(input.slowest_stage), HumanPicos(input.slowest_stage_ps)));
  }
}

void AddSlowestSteps(std::vector<StepTime> steps, size_t top, Findings& findings) {
  const size_t all = steps.size();
  std::ranges::stable_sort(steps, std::greater(), &StepTime::duration_ps);
  steps.resize(std::min(top, all));
  Table table = StepTable(steps);
  table.title = "Slowest steps";
  table.left_out = all - steps.size();
  findings.data.Set("slowest_steps", table.rows);
  findings.Add(AsSketch(std::move(table)));
}

void AddAccelerators(const Timeline& timeline, size_t top, Findings& findings) {
  const std::vector<AcceleratorTime> times = AcceleratorTimes(timeline);
  Table table{"Compute and collectives, slowest device first",
              {{"name", Unit::kPlain, "device"},
               {"compute_us", Unit::kMicros, "compute"},
               {"collective_us", Unit::kMicros, "collectives"},
               {"exposed_collective_us", Unit::kMicros, "not hidden"}}};
  int64_t exposed = 0;
  for (const AcceleratorTime& time : times) {
    exposed += time.exposed_ps;
    if (table.rows.size() == top) continue;
    table.rows.push_back(Value::Object({{"name", time.device},
                                        {"compute_us", Micros(time.compute_ps)},
                                        {"collective_us", Micros(time.collective_ps)},
                                        {"exposed_collective_us", Micros(time.exposed_ps)}}));
  }
  table.left_out = times.size() - table.rows.size();
  findings.data.Set("accelerators", table.rows)
      .Set("slowest_device", times.size() > 1 ? times[0].device : Value())
      .Set("exposed_collective_us",
           times.empty() ? Value() : Micros(exposed) / static_cast<double>(times.size()));
  if (std::ranges::any_of(times, &AcceleratorTime::collective_ps)) {
    findings.Add(std::move(table));
  } else if (times.size() > 1) {
    findings.Say(
        fmt::format("{} is the slowest device: it computes for {}, and the fastest for {}.",
                    Printable(times[0].device), HumanPicos(times[0].compute_ps),
                    HumanPicos(times.back().compute_ps)));
  }
}

}  // namespace tfdig::profile
