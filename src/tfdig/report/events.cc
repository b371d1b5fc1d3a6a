// The scalar curves of event files.
#include <algorithm>
#include <cmath>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/report/chart.h"
#include "tfdig/report/kinds.h"
#include "tfdig/verbs/profile/events_artifact.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostCurvePoints = 100'000;
constexpr size_t kMostPointsInAll = 1'500'000;
constexpr size_t kMostStillPoints = 2000;

using ScalarTags = std::map<std::string, Chart, std::less<>>;

ScalarTags ReadScalars(const profile::EventsArtifact& events) {
  ScalarTags tags;
  const std::vector<profile::LogRun>& runs = events.log().runs();
  events.ForEachPoint([&](const profile::LogRun& run, const profile::Point& point) {
    if (point.type != profile::TagType::kScalar) return;
    const std::optional<double> value = point.Scalar();
    if (!value) return;
    auto found = tags.find(point.tag);
    if (found == tags.end()) found = tags.emplace(point.tag, Chart{std::string(point.tag)}).first;
    Chart& tag = found->second;
    const size_t number = &run - runs.data();
    if (tag.curves.empty() || tag.curves.back().colour != number) {
      tag.curves.push_back({runs.size() > 1 ? run.name : "", number});
    }
    tag.curves.back().points.push_back({static_cast<double>(point.step), *value});
    tag.not_finite += std::isfinite(*value) ? 0 : 1;
  });
  return tags;
}

// The length to which the longest must be cut for all to fit the budget.
size_t FairShare(std::vector<size_t> lengths, size_t budget) {
  std::ranges::sort(lengths);
  for (size_t i = 0; i < lengths.size(); ++i) {
    const size_t share = budget / (lengths.size() - i);
    if (lengths[i] > share) return share;
    budget -= lengths[i];
  }
  return SIZE_MAX;
}

void FitScalars(ScalarTags& tags, Section& section) {
  const size_t most_tags = section.is_full() ? 300 : 4;
  if (tags.size() > most_tags) {
    section.Note(fmt::format("The first {} of {} scalars are drawn; `--select` picks others.",
                             most_tags, WithCommas(tags.size())));
    tags.erase(std::next(tags.begin(), most_tags), tags.end());
  }
  std::vector<size_t> lengths;
  for (const auto& [name, tag] : tags) {
    for (const Curve& curve : tag.curves) lengths.push_back(curve.points.size());
  }
  const size_t most = std::clamp<size_t>(
      FairShare(lengths, section.is_full() ? kMostPointsInAll : kMostStillPoints), 32,
      kMostCurvePoints);
  size_t thinned = 0;
  for (auto& [name, tag] : tags) {
    for (Curve& curve : tag.curves) thinned += Thin(curve.points, most) ? 1 : 0;
  }
  if (thinned == 0) return;
  section.Note(fmt::format("Thinned {} to {} points, keeping each stretch's lowest and highest.",
                           Counted(thinned, "curve"), WithCommas(most)));
}

void AddScalars(const profile::EventsArtifact& events, Section& section) {
  ScalarTags tags = ReadScalars(events);
  if (tags.empty()) return;
  FitScalars(tags, section);
  std::vector<Chart> charts;
  for (auto& [name, chart] : tags) charts.push_back(std::move(chart));
  const Form form = section.is_full() ? Form::kFull : Form::kCompact;
  section.AddPanel("Scalars", ChartsHtml(charts, {"step"}, form), Width::kWhole);
  if (events.log().runs().size() > kCurveLooks) {
    section.Note(fmt::format("After {} runs, the looks of the curves repeat.", kCurveLooks));
  }
}

}  // namespace

void DrawEvents(Artifact& artifact, Section& section) {
  auto& events = dynamic_cast<profile::EventsArtifact&>(artifact);
  Findings shown = events.Show();
  const auto first_table = std::ranges::find_if(
      shown.view, [](const Block& block) { return std::holds_alternative<Table>(block); });
  std::for_each(shown.view.begin(), first_table, [&](const Block& block) { section.Add(block); });
  shown.view.erase(shown.view.begin(), first_table);
  AddScalars(events, section);
  section.AddAll(shown);
}

}  // namespace tfdig::report
