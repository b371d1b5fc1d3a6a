#include "tfdig/verbs/profile/events_artifact.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/csv.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/profile/export/exports.h"
#include "tfdig/tensor/store.h"
#include "tfdig/verbs/problem_log.h"
#include "tfdig/verbs/profile/events_commands.h"
#include "tfdig/verbs/profile/flags.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::profile {
namespace {

// As spreadsheets, pandas and R all read it.
void AppendCsvNumber(std::string& out, double number) {
  if (std::isfinite(number)) return AppendJsonNumber(out, number);
  out += std::isnan(number) ? "NaN" : (number < 0 ? "-Inf" : "Inf");
}

// Gathers scalars, since printing them takes longer than reading and can use every core.
class ScalarLines {
 public:
  explicit ScalarLines(Sink& out) : out_(out) {}

  void Add(const LogRun& run, const Point& point, double value) {
    constexpr size_t kMostRows = 1 << 17;
    if (&run != run_ || rows_.size() == kMostRows) Flush();
    if (&run != std::exchange(run_, &run)) starts_.clear();
    if (point.tag_index >= starts_.size()) starts_.resize(point.tag_index + 1);
    if (std::string& start = starts_[point.tag_index]; start.empty()) {
      AppendCsvText(start, run.name);
      AppendCsvText(start += ',', point.tag);
    }
    rows_.push_back({point.tag_index, point.step, point.wall_time_s, value});
  }

  void Flush() {
    const auto append = [this](std::string& text, size_t i) {
      AppendJsonNumber((text += starts_[rows_[i].tag]) += ',', rows_[i].step);
      AppendCsvNumber(text += ',', rows_[i].wall_time_s);
      AppendCsvNumber(text += ',', rows_[i].value);
      text += '\n';
    };
    WriteEach(rows_.size(), append, out_);
    rows_.clear();
  }

 private:
  struct Row {
    size_t tag;
    int64_t step;
    double wall_time_s;
    double value;
  };

  Sink& out_;
  const LogRun* run_ = nullptr;
  std::vector<std::string> starts_;  // of the lines of each tag
  std::vector<Row> rows_;
};

void AppendPointJson(std::string& out, const Point& point, const LogRun* run, bool with_tag) {
  out += '{';
  const auto name = [&](std::string_view key, std::string_view text) {
    out += key;
    AppendJsonString(out, text);
    out += ',';
  };
  if (run != nullptr) name(R"("run":)", run->name);
  if (with_tag) name(R"("tag":)", point.tag);
  out += R"("step":)";
  AppendJsonNumber(out, point.step);
  out += R"(,"wall_time_s":)";
  AppendJsonNumber(out, point.wall_time_s);
  point.AppendJsonMembers(out);
  out += "}\n";
}

void AppendPointLine(std::string& out, const Point& point, const LogRun* run) {
  if (run != nullptr) out += Printable(run->name) + "  ";
  std::string value;
  if (const auto number = point.type == TagType::kScalar ? point.Scalar() : std::nullopt) {
    value = fmt::format("{:.7g}", *number);
  } else {
    point.AppendJsonMembers(value);
    constexpr std::string_view kOnlyValue = R"(,"value":)";
    value.erase(0, value.starts_with(kOnlyValue) ? kOnlyValue.size() : 1);
  }
  out += fmt::format("step {:<7} {}\n", point.step, Printable(value));
}

Table RunTable(const std::vector<RunSummary>& runs) {
  Table table{"Runs",
              {{"name", Unit::kPlain, "run"},
               {"files", Unit::kCount},
               {"records", Unit::kCount},
               {"tags", Unit::kCount},
               {"graphs", Unit::kCount}}};
  for (const RunSummary& run : runs) {
    table.rows.push_back(Value::Object({{"name", run.name},
                                        {"files", run.files},
                                        {"records", run.records},
                                        {"tags", run.tags.size()},
                                        {"graphs", run.graphs}}));
  }
  return table;
}

Restarts RestartsOf(const Options& options) {
  const std::optional<std::string> choice = options[kRestartsFlag];
  if (choice == "all") return Restarts::kAll;
  return choice == "latest" ? Restarts::kLatest : Restarts::kMarked;
}

RunSummary TotalOf(const std::vector<RunSummary>& runs) {
  RunSummary total;
  for (const RunSummary& run : runs) {
    if (!total.file_version) total.file_version = run.file_version;
    total.files += run.files;
    total.records += run.records;
    total.graphs += run.graphs;
    total.void_values += run.void_values;
    total.partial_tail_bytes += run.partial_tail_bytes;
    total.tags.insert(total.tags.end(), run.tags.begin(), run.tags.end());
  }
  return total;
}

}  // namespace

EventsArtifact::EventsArtifact(Input& input, const std::optional<std::string>& run,
                               Context& context)
    : Artifact("events", input.path(), context),
      log_(input, run, context.note, RestartsOf(context.options)),
      selection_(context.options[kSelectFlag], context.options[kExcludeFlag]) {}

Error EventsArtifact::NeedsProfile(std::string_view what) const {
  std::string way_out = "pick a stored one with --tag; `tfdig ls` gives them the type profile";
  if (log_.profiler_runs() > 0) way_out = "add --as profile for the profiler's files under it";
  return {ErrorCode::kUsage,
          {.file = log_.name(),
           .cause = fmt::format("{} needs a profile, and these are events", what),
           .way_out = way_out}};
}

std::vector<RunSummary> EventsArtifact::Summarize() const {
  std::vector<RunSummary> runs = log_.Summarize();
  bool kept_any = false;
  for (RunSummary& run : runs) {
    std::erase_if(run.tags, [&](const TagSummary& tag) { return !selection_.Keeps(tag.name); });
    kept_any |= !run.tags.empty();
  }
  if (!kept_any && !selection_.keeps_all()) selection_.ThrowFruitless(log_.name(), "tag");
  return runs;
}

std::vector<std::string> EventsArtifact::ForEachPoint(
    const std::function<void(const LogRun&, const Point&)>& visit) const {
  std::vector<std::string> tags;
  bool kept_any = false;
  for (const LogRun& run : log_.runs()) {
    std::vector<bool> kept;
    const auto on_point = [&](const Point& point) {
      if (point.tag_index == kept.size())
        kept.push_back(selection_.Keeps(tags.emplace_back(point.tag)));
      if (!kept[point.tag_index]) return;
      kept_any = true;
      visit(run, point);
    };
    log_.Scan(run, {.point = on_point});
  }
  if (!kept_any && !selection_.keeps_all()) selection_.ThrowFruitless(log_.name(), "tag");
  std::ranges::sort(tags);
  tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
  return tags;
}

Table EventsArtifact::TagTable(const std::vector<RunSummary>& runs) const {
  Table table{.columns = {{"run"},
                          {"name", Unit::kPlain, "tag"},
                          {"type"},
                          {"count", Unit::kCount},
                          {"first_step", Unit::kPlain, "first step"},
                          {"last_step", Unit::kPlain, "last step"},
                          {"last_value", Unit::kPlain, "last value"}}};
  for (const RunSummary& run : runs) {
    for (const TagSummary& tag : run.tags) {
      table.rows.push_back(Value::Object({{"name", tag.name},
                                          {"type", TagTypeName(tag.type)},
                                          {"count", tag.count},
                                          {"first_step", tag.first_step},
                                          {"last_step", tag.last_step},
                                          {"last_value", tag.last_value}}));
      if (log_.is_folder()) table.rows.back().Set("run", run.name);
    }
  }
  return table;
}

void EventsArtifact::KeepTopRows(Table& table, size_t otherwise) const {
  const auto top = context().options[kTopFlag];
  const size_t shown = top ? *top : otherwise;
  if (shown >= table.rows.size()) return;
  if (!table.title.empty()) table.title += fmt::format(" ({} of {})", shown, table.rows.size());
  table.rows.resize(shown);
}

Findings EventsArtifact::Show() {
  const std::vector<RunSummary> runs = Summarize();
  const RunSummary total = TotalOf(runs);
  const auto profiles = std::ranges::count(total.tags, TagType::kProfile, &TagSummary::type);
  Findings findings{Value::Object({{"file_version", total.file_version},
                                   {"records", total.records},
                                   {"tags", total.tags.size()},
                                   {"graphs", total.graphs},
                                   {"profiles", profiles},
                                   {"void_values", total.void_values},
                                   {"partial_tail_bytes", total.partial_tail_bytes}})};
  findings.Add(Facts{.items = {{"events", fmt::format("{} in {}", Counted(total.records, "record"),
                                                      Counted(total.files, "file"))},
                               {"version", total.file_version},
                               {"graphs", total.graphs, Unit::kCount},
                               {"profiles", profiles, Unit::kCount}}});
  if (log_.is_folder()) {
    Table table = RunTable(runs);
    findings.data.Set("runs", table.rows).Set("profiler_runs", log_.profiler_runs());
    KeepTopRows(table, 10);
    findings.Add(std::move(table));
  }
  Table tags = TagTable(runs);
  tags.title = "Tags";
  KeepTopRows(tags, 20);
  findings.Add(std::move(tags));
  if (profiles > 0) findings.Say("--tag TAG shows a stored profile.");
  if (log_.profiler_runs() > 0) {
    findings.Say(fmt::format("The profiler left {} here; --as profile shows the latest.",
                             Counted(log_.profiler_runs(), "run")));
  }
  return findings;
}

Table EventsArtifact::List() {
  Table table = context().options.Has(kByFlag) ? RunValuesTable(*this) : TagTable(Summarize());
  KeepTopRows(table, SIZE_MAX);
  return table;
}

Findings EventsArtifact::Stats() {
  GroupingOf(context().options);  // refuses --by run
  Table table{.columns = StatsColumns()};
  table.columns.insert(table.columns.begin(), {"run"});
  for (const RunSummary& run : Summarize()) {
    for (const TagSummary& tag : run.tags) {
      if (tag.type != TagType::kScalar) continue;
      Value& row = table.rows.emplace_back(Value::Object({{"name", tag.name}}));
      if (log_.is_folder()) row.Set("run", run.name);
      tag.values.AddTo(row);
    }
  }
  KeepTopRows(table, SIZE_MAX);
  return Findings::Listing(std::move(table));
}

void EventsArtifact::Cat(const std::optional<std::string>& name, Sink& out) {
  const bool raw = context().options[kRawFlag];
  const bool whole_records = !name && selection_.keeps_all();
  if (raw && !whole_records) throw Usage("--raw gives whole records, and so takes no tag");
  if (raw || (whole_records && !context().json())) return CatRecords(out);
  std::string line;
  const bool json = context().json();
  const std::vector<std::string> tags = ForEachPoint([&](const LogRun& run, const Point& point) {
    if (name && point.tag != *name) return;
    const LogRun* shown_run = log_.is_folder() ? &run : nullptr;
    line = json || name ? "" : Printable(point.tag) + "  ";
    json ? AppendPointJson(line, point, shown_run, !name) : AppendPointLine(line, point, shown_run);
    out.Write(line);
  });
  if (name) RequireTag(*name, tags);
}

void EventsArtifact::RequireTag(const std::string& name,
                                const std::vector<std::string>& tags) const {
  if (std::ranges::binary_search(tags, name)) return;
  const std::string near = DidYouMean(name, tags);
  throw NotFound({.file = log_.name(),
                  .cause = fmt::format("there is no tag '{}'", name),
                  .way_out = near.empty() ? "`tfdig ls` lists them" : near});
}

void EventsArtifact::CatRecords(Sink& out) const {
  const bool raw = context().options[kRawFlag];
  for (const LogRun& run : log_.runs()) {
    const std::string where = log_.is_folder() ? Printable(run.name) + ": " : "";
    const auto print = [&](const Record& record, const Message& event) {
      std::string framed;
      if (raw) AppendCanonicalString(framed, record.data);
      out.Write(raw ? framed : fmt::format("# {}record {}\n", where, record.index));
      if (!raw) WriteMessage(event, Encoding::kText, out);
    };
    log_.Scan(run, {.event = print});
  }
}

uint64_t EventsArtifact::WriteScalarsCsv(Sink& out) const {
  out.Write("run,tag,step,wall_time_s,value\n");
  uint64_t rows = 0;
  uint64_t strays = 0;
  ScalarLines lines(out);
  ForEachPoint([&](const LogRun& run, const Point& point) {
    if (point.type != TagType::kScalar) return;
    const std::optional<double> number = point.Scalar();
    ++(number ? rows : strays);
    if (number) lines.Add(run, point, *number);
  });
  lines.Flush();
  if (strays > 0) {
    context().note(fmt::format("{}: left out {} of scalar tags for not being one number",
                               log_.name(), Counted(strays, "value")));
  }
  return rows;
}

Findings EventsArtifact::Verify(const OnDamage& on_damage) {
  const RunSummary total = TotalOf(log_.Verify(on_damage));
  Findings findings{Value::Object({{"files", total.files}, {"records", total.records}})};
  return findings.Say(fmt::format("Checked {} in {}.", Counted(total.records, "record"),
                                  Counted(total.files, "file")));
}

Findings EventsArtifact::Repair(const std::string& destination) {
  if (log_.is_folder()) throw Usage("repair takes one event file, and not a folder of them");
  Output output(destination, context().output_options());
  Sink& out = output.Stream();
  ProblemLog lost;
  uint64_t kept = 0;
  const auto copy = [&](const Record& record, const Message& /*event*/) {
    std::string framed;
    AppendRecord(framed, record.data);
    out.Write(framed);
    ++kept;
  };
  log_.Scan(log_.runs().front(),
            {.event = copy, .on_damage = lost.Collector(), .may_end_early = false});
  if (kept == 0) throw Damaged({.file = log_.name(), .cause = "no record is intact"});
  output.Commit();
  Findings findings{Value::Object({{"kept", kept}})};
  lost.AddTo(findings, "lost");
  return findings.Say(fmt::format("Wrote {} to {}.", Counted(kept, "record"), destination));
}

}  // namespace tfdig::profile
