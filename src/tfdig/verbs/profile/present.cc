#include "tfdig/verbs/profile/present.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "tfdig/base/strings.h"
#include "tfdig/profile/read/layout.h"
#include "tfdig/profile/step.h"
#include "tfdig/verbs/profile/flags.h"
#include "tfdig/verbs/profile/present_steps.h"

namespace tfdig::profile {
namespace {

template <typename T>
std::span<const T> FirstOf(const std::vector<T>& items, size_t most) {
  return std::span(items).first(std::min(most, items.size()));
}

void DropColumn(Table& table, std::string_view key) {
  std::erase_if(table.columns, [&](const Column& column) { return column.key == key; });
}

Table DeviceTable(const std::vector<Group>& devices, int64_t wall_ps, size_t top) {
  Table table{"Devices",
              {{"name", Unit::kPlain, "device"},
               {"events", Unit::kCount},
               {"wall_us", Unit::kMicros, "wall"},
               {"busy_us", Unit::kMicros, "busy"},
               {"busy_share", Unit::kShare, "of wall"}}};
  for (const Group& device : FirstOf(devices, top)) {
    table.rows.push_back(Value::Object({{"name", device.name},
                                        {"events", device.count},
                                        {"wall_us", Micros(device.wall_ps)},
                                        {"busy_us", Micros(device.busy_ps)},
                                        {"busy_share", ShareOf(device.busy_ps, wall_ps)}}));
  }
  table.left_out = devices.size() - table.rows.size();
  table.is_sketch = devices.size() == 1;  // of the figures and the timeline
  return table;
}

Table TopOpsTable(const std::vector<Group>& ops, size_t top) {
  Table table = GroupTable(ops, Key::kOp, top);
  table.title = "Operations";
  table.left_out = ops.size() - table.rows.size();
  for (const char* key : {"total_us", "output_bytes"}) DropColumn(table, key);
  return table;
}

Table LongestOnPath(const std::vector<Event>& path, size_t top) {
  std::vector<Event> longest(std::min(top, path.size()));
  const auto rank = [](const Event& e) { return std::tuple(-e.duration_ps, e.step, e.start_ps); };
  std::ranges::partial_sort_copy(path, longest, {}, rank, rank);
  Table table = EventTable(longest);
  table.title = "Longest on the critical path";
  table.left_out = path.size() - longest.size();
  DropColumn(table, "device");
  return table;
}

Table GapTable(const std::vector<Gap>& gaps, const Summary& summary) {
  Table table{"Longest idle gaps",
              {{"duration_us", Unit::kMicros, "idle"},
               {"step"},
               {"start_us", Unit::kMicros, "from"},
               {"device"},
               {"before", Unit::kPlain, "waiting for"}}};
  for (const Gap& gap : gaps) {
    Value::Array host;
    for (const HostWork& work : gap.host) {
      host.push_back(Value::Object(
          {{"name", work.name}, {"kind", work.kind}, {"overlap_us", Micros(work.overlap_ps)}}));
    }
    const bool is_between = summary.format == Format::kXSpace && summary.steps > 1;
    const Value unmarked = is_between ? Value() : gap.before.step;
    table.rows.push_back(
        Value::Object({{"step", gap.marked_step ? Value(*gap.marked_step) : unmarked},
                       {"device", gap.before.device},
                       {"start_us", Micros(gap.start_ps)},
                       {"duration_us", Micros(gap.duration_ps)},
                       {"after", gap.after.node},
                       {"before", gap.before.node},
                       {"host", std::move(host)}}));
  }
  if (summary.steps == 1) DropColumn(table, "step");
  if (summary.devices == 1) DropColumn(table, "device");
  return table;
}

// For people, each of the host's events in a gap takes a row.
Table WithHostRows(Table table) {
  for (Column& column : table.columns) column.names_group = true;
  table.columns.push_back({"overlap_us", Unit::kMicros, "host for"});
  table.columns.push_back({"name", Unit::kPlain, "in"});
  Value::Array rows;
  for (const Value& gap : table.rows) {
    const Value::Array& host = *gap["host"].get_if<Value::Array>();
    if (host.empty()) rows.push_back(gap);
    for (const Value& work : host) rows.emplace_back(gap).SetAll(work);
  }
  table.rows = std::move(rows);
  return table;
}

// Busy time counts a wait for input as work, so it is left out where there is one.
Facts Headline(const Summary& summary, bool has_steps, bool waits, std::optional<int64_t> path_ps) {
  const auto part_of_wall = [&](int64_t picos) {
    return fmt::format("{} ({:.0f}% of wall)", HumanMicros(Micros(picos)),
                       100 * ShareOf(picos, summary.wall_ps));
  };
  return {
      .items = {{"profile",
                 fmt::format("{}, {}, {} of {}", FormatName(summary.format),
                             has_steps ? Counted(summary.steps, "step") : "no marked steps",
                             Counted(summary.events, "event"), Counted(summary.records, "record"))},
                {"wall", Micros(summary.wall_ps), Unit::kMicros},
                {"busy", waits ? Value() : part_of_wall(summary.busy_ps)},
                {"critical path", path_ps ? part_of_wall(*path_ps) : Value()}}};
}

}  // namespace

double ShareOf(int64_t part, int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Findings ShowTimeline(const Timeline& timeline, std::optional<size_t> top) {
  const Summary summary = timeline.Summarize();
  const std::vector<Event> path = timeline.CriticalPath();
  std::optional<int64_t> path_ps;
  if (summary.format != Format::kXSpace) {
    path_ps = 0;
    for (const Event& event : path) *path_ps += event.duration_ps;
  }
  Findings findings;
  findings.data = Value::Object({{"format", FormatName(summary.format)},
                                 {"steps", summary.steps},
                                 {"records", summary.records},
                                 {"events", summary.events},
                                 {"devices", summary.devices},
                                 {"wall_us", Micros(summary.wall_ps)},
                                 {"busy_us", Micros(summary.busy_ps)},
                                 {"critical_path_us", path_ps ? Micros(*path_ps) : Value()}});
  const std::vector<StepTime> steps = timeline.Steps();
  const bool is_xspace = summary.format == Format::kXSpace;
  findings.data.Set("marked_steps", is_xspace ? steps.size() : 0);
  AddInputVerdict(timeline, steps, findings);
  const bool waits = *findings.data["input_recorded"].get_if<bool>();
  findings.Add(Headline(summary, !steps.empty(), waits, path_ps));
  AddSlowestSteps(is_xspace || steps.size() > 1 ? steps : std::vector<StepTime>(), top.value_or(3),
                  findings);
  const auto add = [&](std::string_view key, Table table) {
    findings.data.Set(key, table.rows);
    findings.Add(std::move(table));
  };
  Table devices = DeviceTable(timeline.Groups({Key::kDevice}), summary.wall_ps, top.value_or(9));
  // Nor does a lone host's row say more than the wall time.
  if (waits && summary.devices == 1) {
    findings.data.Set("device_times", devices.rows);
  } else {
    add("device_times", std::move(devices));
  }
  AddAccelerators(timeline, top.value_or(9), findings);
  add("top_ops", AsSketch(TopOpsTable(timeline.Groups(), top.value_or(6))));
  add("longest_on_critical_path", LongestOnPath(path, top.value_or(3)));
  Table gaps = GapTable(timeline.IdleGaps(top.value_or(3)), summary);
  findings.data.Set("idle_gaps", gaps.rows);
  findings.Add(WithHostRows(std::move(gaps)));
  const std::vector<Peak> peaks = timeline.Peaks();
  findings.data.Set("allocators",
                    AddPeakTable(peaks, top.value_or(peaks.size() > 2 ? 1 : 3), findings));
  return findings;
}

Table GroupTable(const std::vector<Group>& groups, Key key, size_t top) {
  Table table{.columns = {{"name", Unit::kPlain, std::string(KeyName(key))},
                          {"op"},
                          {"program"},
                          {"count", Unit::kCount},
                          {"accelerator_us", Unit::kMicros, "device"},
                          {"accelerator_share", Unit::kShare, "of device"},
                          {"host_us", Unit::kMicros, "host"},
                          {"host_share", Unit::kShare, "of host"},
                          {"self_us", Unit::kMicros, "self"},
                          {"share", Unit::kBar},
                          {"total_us", Unit::kMicros, "total"},
                          {"max_us", Unit::kMicros, "max"},
                          {"busy_us", Unit::kMicros, "busy"},
                          {"output_bytes", Unit::kBytes, "outputs"}}};
  Group all;
  for (const Group& group : groups) {
    all.self_ps += group.self_ps;
    all.total_ps += group.total_ps;
    all.accelerator_ps += group.accelerator_ps;
    all.output_bytes = std::max(all.output_bytes, group.output_bytes);
  }
  const int64_t all_host_ps = all.self_ps - all.accelerator_ps;
  table.rows.reserve(std::min(top, groups.size()));
  for (const Group& group : FirstOf(groups, top)) {
    const int64_t host_ps = group.self_ps - group.accelerator_ps;
    Value row = Value::Object({{"name", group.name},
                               {"count", group.count},
                               {"total_us", Micros(group.total_ps)},
                               {"self_us", Micros(group.self_ps)},
                               {"share", ShareOf(group.self_ps, all.self_ps)},
                               {"max_us", Micros(group.max_ps)},
                               {"accelerator_us", Micros(group.accelerator_ps)},
                               {"output_bytes", group.output_bytes}});
    row.Set("accelerator_count", group.accelerator_count)
        .Set("accelerator_share", ShareOf(group.accelerator_ps, all.accelerator_ps))
        .Set("host_us", Micros(host_ps))
        .Set("host_share", ShareOf(host_ps, all_host_ps));
    if (key == Key::kNode) row.Set("op", group.op);
    if (!group.program.empty()) row.Set("program", group.program);
    if (key == Key::kDevice) row.Set("busy_us", Micros(group.busy_ps));
    table.rows.push_back(std::move(row));
  }
  if (all.total_ps == all.self_ps) DropColumn(table, "total_us");
  // A launch and its kernel are not one time, so with both there is no sum.
  if (all.accelerator_ps > 0 && all_host_ps > 0) {
    for (const char* column : {"self_us", "share", "total_us"}) DropColumn(table, column);
  } else {
    for (const char* column : {"accelerator_us", "accelerator_share", "host_us", "host_share"}) {
      DropColumn(table, column);
    }
  }
  if (all.output_bytes == 0) DropColumn(table, "output_bytes");
  return table;
}

Value EventRow(const Event& event) {
  return Value::Object({{"step", event.step},
                        {"device", event.device},
                        {"node", event.node},
                        {"op", event.op},
                        {"start_us", Micros(event.start_ps)},
                        {"duration_us", Micros(event.duration_ps)}});
}

Table EventTable(const std::vector<Event>& events) {
  Table table{.columns = {{"step"},
                          {"start_us", Unit::kMicros, "start"},
                          {"duration_us", Unit::kMicros, "duration"},
                          {"op"},
                          {"node"},
                          {"device"}}};
  for (const Event& event : events) table.rows.push_back(EventRow(event));
  if (std::ranges::all_of(events, [](const Event& event) { return event.step == 0; })) {
    DropColumn(table, "step");
  }
  return table;
}

Findings ChangeFindings(const std::vector<Change>& changes, Key key) {
  const bool by_step = std::ranges::any_of(
      changes, [](const Change& change) { return change.a_steps > 1 || change.b_steps > 1; });
  Table table{.columns = {{"name", Unit::kPlain, std::string(KeyName(key))},
                          {"a_count", Unit::kCount, "count A"},
                          {"b_count", Unit::kCount, "count B"},
                          {"a_step_us", Unit::kMicros, by_step ? "A per step" : "self A"},
                          {"b_step_us", Unit::kMicros, by_step ? "B per step" : "self B"},
                          {"change"}}};
  Value::Array rows;
  for (const Change& change : changes) {
    const double before = change.a_step_ps() / kPicosPerMicro;
    const double after = change.b_step_ps() / kPicosPerMicro;
    rows.push_back(Value::Object({{"name", change.name},
                                  {"a_count", change.a_count},
                                  {"b_count", change.b_count},
                                  {"a_us", Micros(change.a_ps)},
                                  {"b_us", Micros(change.b_ps)},
                                  {"a_step_us", before},
                                  {"b_step_us", after}}));
    std::string text = (after < before ? "-" : "+") + HumanMicros(std::abs(after - before));
    if (change.a_count == 0) text += " (new)";
    if (change.b_count == 0) text += " (gone)";
    if (change.a_ps > 0 && change.b_count > 0) {
      text += fmt::format(" ({:+.1f}%)", 100 * (after - before) / before);
    }
    if (by_step && change.a_steps == 1 && change.b_steps == 1) text += ", outside the steps";
    table.rows.emplace_back(rows.back()).Set("change", text);
  }
  Findings findings{Value::Object({{"equal", changes.empty()}, {"changes", std::move(rows)}})};
  findings.Add(std::move(table));
  if (changes.empty())
    return findings.Say(fmt::format("No {} changed.", KeyName(key)), Tone::kGood);
  const size_t groups = changes.size() - std::ranges::count(changes, kWholeStep, &Change::name);
  if (groups < changes.size()) findings.Say("The time of a step changed.", Tone::kBad);
  if (groups == 0) return findings;
  const std::string_view noun = key == Key::kHost || key == Key::kCategory ? "row" : KeyName(key);
  return findings.Say(Counted(groups, noun) + " changed.", Tone::kBad);
}

}  // namespace tfdig::profile
