// The sections of one profile, and of the changes between two.
#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/report/kinds.h"
#include "tfdig/report/timeline_figure.h"
#include "tfdig/verbs/profile/flags.h"
#include "tfdig/verbs/profile/present.h"
#include "tfdig/verbs/profile/present_steps.h"
#include "tfdig/verbs/profile/profile_artifact.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

using profile::Group;
using profile::Key;

constexpr size_t kMostGroups = 1000;
constexpr size_t kRowsOfRankings = 10;

const profile::Timeline& TimelineOf(Artifact& artifact) {
  return dynamic_cast<profile::ProfileArtifact&>(artifact).timeline();
}

// Makes one group of all from the `most`th on.
void MergeTail(std::vector<Group>& groups, size_t most) {
  Group rest{fmt::format("({} more)", WithCommas(groups.size() - most + 1))};
  for (const Group& group : std::span(groups).subspan(most - 1)) {
    rest.count += group.count;
    rest.total_ps += group.total_ps;
    rest.self_ps += group.self_ps;
    rest.accelerator_ps += group.accelerator_ps;
    rest.accelerator_count += group.accelerator_count;
    rest.max_ps = std::max(rest.max_ps, group.max_ps);
    rest.output_bytes = profile::SaturatingAdd(rest.output_bytes, group.output_bytes);
  }
  groups.resize(most);
  groups.back() = std::move(rest);
}

void AddGroups(const profile::Timeline& timeline, Key key, std::string title, Section& section) {
  std::vector<Group> groups = timeline.Groups({key});
  const size_t most = std::min(kMostGroups, section.most_rows());
  if (groups.size() > most) {
    if (section.is_full()) {
      section.Note(fmt::format("The last row of \"{}\" adds up the {} that take least time.", title,
                               WithCommas(groups.size() - most + 1)));
    }
    MergeTail(groups, most);
  }
  Table table = profile::GroupTable(groups, key, groups.size());
  table.title = std::move(title);
  section.AddTable(std::move(table));
}

// A bar for each step, divided among its activities.
void AddStepBars(const profile::Timeline& timeline, Section& section) {
  const std::vector<profile::StepTime> steps = timeline.Steps();
  if (steps.size() < (timeline.Summarize().format == profile::Format::kXSpace ? 1U : 2U)) return;
  // By Activity. Copies to the host and between devices share a colour.
  static constexpr size_t kColourOf[profile::kActivities] = {0, 6, 6, 1, 3, 4, 5, 2, kColours};
  const double longest =
      profile::Micros(std::ranges::max(steps, {}, &profile::StepTime::duration_ps).duration_ps);
  const auto draw = [longest](const Value& row) {
    Html bar("<svg width='260' height='12' role='img' aria-label='breakdown'>");
    double left = 0;
    for (size_t i = 0; i < profile::kActivities; ++i) {
      const double micros = row[profile::kActivityNames[i].key].number().value_or(0);
      if (micros == 0) continue;
      bar.Add(
          "<rect class='{}' fill='var(--c)' x='{}%' width='{}%' height='12'><title>{} "
          "{}</title></rect>",
          ColourClass(kColourOf[i]), Percent(left, longest), Percent(micros, longest),
          profile::kActivityNames[i].heading, HumanMicros(micros));
      left += micros;
    }
    return bar.Add("</svg>");
  };
  Table table = profile::StepTable(steps);
  table.title = "Steps";
  std::vector<LegendEntry> legend;
  for (size_t i = 0; i < profile::kActivities; ++i) {
    const auto& [key, heading] = profile::kActivityNames[i];
    if (std::ranges::count(table.columns, key, &Column::key) == 0) continue;
    legend.push_back({ColourClass(kColourOf[i]), std::string(heading)});
  }
  table.columns.insert(table.columns.begin() + 1, {"breakdown"});
  for (Value& row : table.rows) row.Set("breakdown", row["duration_us"]);
  section.AddTable(std::move(table), {{"breakdown", draw}});
  section.AddBare(LegendHtml(legend));
}

// Two bars, of the members "a_step_us" and "b_step_us".
CellDrawers PairedBars(Table& table) {
  double longest = 0;
  for (Value& row : table.rows) {
    const double a = row["a_step_us"].number().value_or(0);
    const double b = row["b_step_us"].number().value_or(0);
    longest = std::max({longest, a, b});
    row.Set("pair", b - a);
  }
  table.columns.push_back({"pair", Unit::kPlain, "A above B"});
  const auto draw = [longest](const Value& row) {
    return Html("<span class='pair'>{}{}</span>",
                Meter(Share(row["a_step_us"].number().value_or(0), longest), "c7"),
                Meter(Share(row["b_step_us"].number().value_or(0), longest),
                      row["pair"].number() > 0 ? "c1" : "c0"));
  };
  return {{"pair", draw}};
}

void AddTotalChanges(Artifact& a, Artifact& b, Section& section) {
  const Value first = a.Show().data;
  const Value second = b.Show().data;
  Facts facts;
  for (const auto& [label, key] : {std::pair{"wall", "wall_us"},
                                   {"busy", "busy_us"},
                                   {"critical path", "critical_path_us"},
                                   {"events", "events"}}) {
    if (first[key].is_null() || second[key].is_null()) continue;
    const Unit unit = std::string_view(key).ends_with("_us") ? Unit::kMicros : Unit::kCount;
    const double from = first[key].number().value_or(0);
    const double move = Percent(second[key].number().value_or(0) - from, from);
    facts.items.push_back(
        {move == 0 ? label : fmt::format("{}, {:+.1f}%", label, move),
         fmt::format("{} → {}", FormatValue(first[key], unit), FormatValue(second[key], unit))});
  }
  section.Add(facts);
}

void AddChanges(Artifact& a, Artifact& b, Key key, Section& section) {
  std::vector<profile::Change> changes = profile::Compare(TimelineOf(a), TimelineOf(b), {key});
  if (changes.size() > kMostGroups) {
    section.Note(fmt::format("The {} largest of {} changes by {} are listed.",
                             WithCommas(kMostGroups), WithCommas(changes.size()), KeyName(key)));
    changes.resize(kMostGroups);
  }
  Findings findings = profile::ChangeFindings(changes, key);
  if (changes.empty()) return section.AddAll(findings);
  auto& table = std::get<Table>(findings.view.front());
  table.title = fmt::format("Changes by {}", KeyName(key));
  CellDrawers drawers = PairedBars(table);
  // The text is shown, and the number sorts.
  for (Value& row : table.rows) row.Set("text", row["change"]).Set("change", row["pair"]);
  drawers["change"] = [](const Value& row) {
    return Html("{}", FormatValue(row["text"], Unit::kPlain));
  };
  section.AddTable(std::move(table), drawers);
}

}  // namespace

OpColours ChooseOpColours(const std::vector<Artifact*>& artifacts) {
  std::map<std::string, double> times;
  for (Artifact* artifact : artifacts) {
    if (artifact->kind() != "profile") continue;
    for (const Group& op : TimelineOf(*artifact).Groups()) times[op.name] += op.self_ps;
  }
  OpColours ops;
  for (const auto& [op, time] : times) ops.push_back(op);
  std::ranges::stable_sort(ops, std::greater(), [&](const std::string& op) { return times[op]; });
  ops.resize(std::min(ops.size(), kColours));
  return ops;
}

void DrawProfile(Artifact& artifact, const OpColours& colours, Section& section) {
  const profile::Timeline& timeline = TimelineOf(artifact);
  const Findings shown = profile::ShowTimeline(timeline, kRowsOfRankings);
  for (const Block& block : shown.view) {
    if (!std::holds_alternative<Table>(block)) section.Add(block);
  }
  AddStepBars(timeline, section);
  DrawTimeline(timeline, colours, section);
  AddGroups(timeline, Key::kOp, "Operations", section);
  if (!section.is_full()) return;
  AddGroups(timeline, Key::kNode, "Nodes", section);
  for (const Block& block : shown.view) {
    const auto* table = std::get_if<Table>(&block);
    if (table == nullptr || table->title.starts_with("Operations") ||
        table->title.starts_with("Slowest steps"))
      continue;
    if (table->title != "Devices" || table->rows.size() > 1) section.Add(block);
  }
}

void DrawProfileChanges(Artifact& a, Artifact& b, Section& section) {
  AddTotalChanges(a, b, section);
  AddChanges(a, b, Key::kOp, section);
  AddChanges(a, b, Key::kNode, section);
}

}  // namespace tfdig::report
