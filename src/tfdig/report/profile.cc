// The sections of one profile, and of the changes between two.
#include <algorithm>
#include <map>
#include <unordered_set>

#include "tfdig/base/strings.h"
#include "tfdig/report/details.h"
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

const profile::Timeline& TimelineOf(Artifact& artifact) {
  return dynamic_cast<profile::ProfileArtifact&>(artifact).timeline();
}

using NameSet = std::unordered_set<std::string>;

NameSet NamesOf(const std::vector<Group>& groups) {
  NameSet names;
  for (const Group& group : groups) names.insert(group.name);
  return names;
}

// A cell of that column leads to its events on the timeline, if it has one of `names`. They and the
// section must outlive the result.
CellDrawers::value_type LeadsIn(const std::string& column, const NameSet& names,
                                const Section& section) {
  return {column, [column, &names, &section](const Value& row) {
            const auto* name = row[column].get_if<std::string>();
            if (name == nullptr || !section.is_full() || !names.contains(*name))
              return Html("{}", FormatValue(row[column], Unit::kPlain));
            return Html("<span data-leads='{}'{}>{}</span>", section.side(),
                        Details("Show on the timeline"), *name);
          }};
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

// Returns the names of all the groups.
NameSet AddGroups(const profile::Timeline& timeline, Key key, std::string title, Section& section) {
  std::vector<Group> groups = timeline.Groups({key});
  NameSet names = NamesOf(groups);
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
  section.AddTable(std::move(table), {LeadsIn("name", names, section)});
  return names;
}

// A bar for each step, divided among its activities.
void AddStepBars(const profile::Timeline& timeline, Section& section) {
  const std::vector<profile::StepTime> steps = timeline.Steps();
  if (steps.size() < (timeline.Summarize().format == profile::Format::kXSpace ? 1U : 2U)) return;
  // By Activity.
  static constexpr std::string_view kLookOf[profile::kActivities] = {"c0", "c6", "c8", "c1", "c3",
                                                                     "c4", "c5", "c2", "c7"};
  const double longest =
      profile::Micros(std::ranges::max(steps, {}, &profile::StepTime::duration_ps).duration_ps);
  const auto draw = [longest](const Value& row) {
    const std::string step = "step " + FormatValue(row["step"], Unit::kPlain);
    const double whole = row["duration_us"].number().value_or(0);
    Html bar("<span class='meter steps'>");
    for (size_t i = 0; i < profile::kActivities; ++i) {
      const double micros = row[profile::kActivityNames[i].key].number().value_or(0);
      if (micros == 0) continue;
      const std::string time =
          fmt::format("{}, {:.1f}%", HumanMicros(micros), Percent(micros, whole));
      bar.Add("<i class='{}' style='width:{}%'{}></i>", kLookOf[i], Percent(micros, longest),
              Details(step, {{std::string(profile::kActivityNames[i].heading), time}}));
    }
    return bar.Add("</span>");
  };
  Table table = profile::StepTable(steps);
  table.title = "Steps";
  std::vector<LegendEntry> legend;
  for (size_t i = 0; i < profile::kActivities; ++i) {
    const auto& [key, heading] = profile::kActivityNames[i];
    if (std::ranges::count(table.columns, key, &Column::key) == 0) continue;
    legend.push_back({std::string(kLookOf[i]), std::string(heading)});
  }
  table.columns.insert(table.columns.begin() + 1, {"breakdown"});
  for (Value& row : table.rows) row.Set("breakdown", row["duration_us"]);
  section.AddTable(std::move(table), {{"breakdown", draw}}, LegendHtml(legend));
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
  NameSet names;
  for (const profile::Change& change : changes) names.insert(change.name);
  names.erase(std::string(profile::kWholeStep));
  drawers.insert(LeadsIn("name", names, section));
  section.AddTable(std::move(table), drawers);
}

// Gaps past the limit are not even counted, so their table cannot say that it is cut.
void NoteGapLimit(const Value& shown, Section& section) {
  if (shown["idle_gaps"].get_if<Value::Array>()->size() < section.most_rows()) return;
  section.Note(
      fmt::format("Only the {} longest idle gaps are listed.", WithCommas(section.most_rows())));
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
  const Findings shown = profile::ShowTimeline(timeline, section.most_rows());
  section.AddFactsAndTexts(shown);
  AddStepBars(timeline, section);
  if (section.side().empty()) DrawTimelines({{"", &timeline}}, colours, section);
  AddGroups(timeline, Key::kOp, "Operations", section);
  if (!section.is_full()) return;
  const NameSet nodes = AddGroups(timeline, Key::kNode, "Nodes", section);
  section.AddTables(shown, {LeadsIn("node", nodes, section), LeadsIn("before", nodes, section)});
  NoteGapLimit(shown.data, section);
}

void DrawProfileChanges(Artifact& a, Artifact& b, const OpColours& colours, Section& section) {
  AddTotalChanges(a, b, section);
  DrawTimelines({{"A", &TimelineOf(a)}, {"B", &TimelineOf(b)}}, colours, section);
  AddChanges(a, b, Key::kOp, section);
  AddChanges(a, b, Key::kNode, section);
}

}  // namespace tfdig::report
