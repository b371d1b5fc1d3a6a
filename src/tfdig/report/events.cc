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

constexpr size_t kMostCurvePoints = 1000;
constexpr size_t kMostPointsInAll = 300'000;

struct ScalarTag {
  std::vector<Curve> curves;  // a run each
  uint64_t not_finite = 0;
};
using ScalarTags = std::map<std::string, ScalarTag, std::less<>>;

ScalarTags ReadScalars(const profile::EventsArtifact& events) {
  ScalarTags tags;
  const std::vector<profile::LogRun>& runs = events.log().runs();
  events.ForEachPoint([&](const profile::LogRun& run, const profile::Point& point) {
    if (point.type != profile::TagType::kScalar) return;
    const std::optional<double> value = point.Scalar();
    if (!value) return;
    auto found = tags.find(point.tag);
    if (found == tags.end()) found = tags.emplace(point.tag, ScalarTag()).first;
    ScalarTag& tag = found->second;
    const size_t number = &run - runs.data();
    if (tag.curves.empty() || tag.curves.back().colour != number) {
      tag.curves.push_back({runs.size() > 1 ? run.name : "", number});
    }
    tag.curves.back().points.push_back({static_cast<double>(point.step), *value});
    tag.not_finite += std::isfinite(*value) ? 0 : 1;
  });
  return tags;
}

void FitScalars(ScalarTags& tags, Section& section) {
  const size_t most_tags = section.is_full() ? 300 : 4;
  if (tags.size() > most_tags) {
    section.Note(fmt::format("The first {} of {} scalars are drawn; `--select` picks others.",
                             most_tags, WithCommas(tags.size())));
    tags.erase(std::next(tags.begin(), most_tags), tags.end());
  }
  size_t curves = 0;
  for (const auto& [name, tag] : tags) curves += tag.curves.size();
  const size_t budget = section.is_full() ? kMostPointsInAll : 2 * kMostCurvePoints;
  const size_t most = std::clamp<size_t>(budget / curves, 32, kMostCurvePoints);
  size_t thinned = 0;
  for (auto& [name, tag] : tags) {
    for (Curve& curve : tag.curves) thinned += Thin(curve.points, most) ? 1 : 0;
  }
  if (thinned == 0) return;
  section.Note(fmt::format("Thinned {} to {} points, keeping each stretch's lowest and highest.",
                           Counted(thinned, "curve"), WithCommas(most)));
}

Html ScalarFigure(const std::string& name, const ScalarTag& tag) {
  Html html("<figure><figcaption>{}", name);
  if (tag.not_finite > 0) {
    html.Add(" <span class='flag'>{} not finite</span>", WithCommas(tag.not_finite));
  }
  std::vector<LegendEntry> legend;
  for (const Curve& curve : tag.curves) {
    const std::string last = FormatValue(curve.points.back().y, Unit::kPlain);
    legend.push_back({ColourClass(curve.colour % kColours),
                      curve.name.empty() ? "last " + last : curve.name + ", last " + last});
  }
  return html.Add("</figcaption>{}{}</figure>", ChartHtml(tag.curves, {"step"}),
                  LegendHtml(legend));
}

}  // namespace

void DrawEvents(Artifact& artifact, Section& section) {
  auto& events = dynamic_cast<profile::EventsArtifact&>(artifact);
  Findings shown = events.Show();
  const auto first_table = std::ranges::find_if(
      shown.view, [](const Block& block) { return std::holds_alternative<Table>(block); });
  std::for_each(shown.view.begin(), first_table, [&](const Block& block) { section.Add(block); });
  shown.view.erase(shown.view.begin(), first_table);
  if (ScalarTags tags = ReadScalars(events); !tags.empty()) {
    FitScalars(tags, section);
    Html figures("<div class='gallery'>");
    for (const auto& [name, tag] : tags) figures += ScalarFigure(name, tag);
    section.AddPanel("Scalars", figures.Add("</div>"), Width::kWhole);
  }
  section.AddAll(shown);
}

}  // namespace tfdig::report
