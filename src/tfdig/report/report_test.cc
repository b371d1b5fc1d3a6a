#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "tfdig/report/distribution.h"
#include "tfdig/report/graph_layout.h"
#include "tfdig/report/notebook.h"
#include "tfdig/report/scopes.h"
#include "tfdig/report/timeline.h"
#include "tfdig/report/treemap.h"
#include "tfdig/testing/files.h"
#include "tfdig/verbs/profile/family.h"

namespace tfdig::report {
namespace {

TEST(Html, EscapesTextAndNotMarkup) {
  EXPECT_EQ(Html("<a title='{}'>{}{}</a>", "'\"&\n", Html("<b>{}</b>", 7), "</a>{}").text(),
            "<a title='&#39;&quot;&amp;\\x0a'><b>7</b>&lt;/a&gt;{}</a>");
}

TEST(Histogram, CountsEachValueInItsBinHoweverItIsMerged) {
  std::mt19937_64 random(1);
  for (const double scale : {1e-300, 1e-3, 1.0, 1e300}) {
    Histogram merged;
    std::vector<double> all;
    for (int part = 0; part < 20; ++part) {
      std::normal_distribution<double> normal(part % 5 - 2, 0.001 * (1 + part * part));
      std::vector<double> values = {NAN, INFINITY};
      for (int i = 0; i < 100; ++i) values.push_back(all.emplace_back(scale * normal(random)));
      Histogram histogram;
      histogram.Add(values, false);
      merged.Merge(histogram);
    }
    const std::span<const uint64_t> counts = merged.counts();
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), uint64_t{0}), all.size());
    EXPECT_GE(counts.size(), Histogram::kMostBins / 2);
    for (size_t bin = 0; bin < counts.size(); ++bin) {
      const auto within = [&](double x) {
        return merged.Edge(bin) <= x && x < merged.Edge(bin + 1);
      };
      EXPECT_EQ(counts[bin], std::ranges::count_if(all, within)) << scale << " " << bin;
    }
  }
}

TEST(Histogram, TakesTheWidestRangeAndGivesIntegersABinEach) {
  Histogram wide;
  wide.Add(std::vector{0.0, 5e-324}, false);
  wide.Add(std::vector{-1.7e308, 1.7e308, -1e-300}, false);
  EXPECT_EQ(std::accumulate(wide.counts().begin(), wide.counts().end(), uint64_t{0}), 5U);
  Histogram labels;
  labels.Add(std::vector{3.0, 5.0, 5.0}, true);
  EXPECT_TRUE(std::ranges::equal(labels.counts(), std::vector<uint64_t>{1, 0, 2}));
}

TEST(Thin, KeepsSpikesEndsAndWhatIsNotFinite) {
  std::vector<CurvePoint> points;
  for (double x = 0; x < 10'000; ++x) points.push_back({x, 1});
  points[1234].y = 9;
  points[1235].y = NAN;
  points[1236].y = -9;
  ASSERT_TRUE(Thin(points, 50));
  EXPECT_LE(points.size(), 50);
  for (const double x : {0, 1234, 1235, 1236, 9999}) {
    EXPECT_EQ(std::ranges::count(points, x, &CurvePoint::x), 1) << x;
  }
}

TEST(Squarify, TilesTheWholeInProportion) {
  const std::vector<double> weights = {60, 60, 40, 30, 20, 20, 9, 1};
  const std::vector<Rect> rects = Squarify(weights, {0, 0, 60, 40});
  ASSERT_EQ(rects.size(), weights.size());
  for (size_t i = 0; i < rects.size(); ++i) {
    const Rect& a = rects[i];
    EXPECT_NEAR(a.width * a.height, 10 * weights[i], 1e-6);
    EXPECT_LE(std::max(a.left + a.width - 60, a.top + a.height - 40), 1e-6);
    for (const Rect& b : std::span(rects).first(i)) {
      EXPECT_TRUE(a.left >= b.left + b.width - 1e-6 || a.top >= b.top + b.height - 1e-6);
    }
  }
}

TEST(ScopeTree, FoldsNamesAndSkipsLoneScopes) {
  std::map<std::string, std::string> parents;
  const std::vector<Scope> tree = ScopeTree({"m/a", "m/a/read", "m/b/c/d", "m/e"});
  for (const Scope& scope : tree) {
    if (scope.is_leaf()) parents[scope.label] = tree[scope.parent].path;
  }
  EXPECT_EQ(parents,
            (decltype(parents){{"a", "m/a"}, {"read", "m/a"}, {"b/c/d", "m"}, {"e", "m"}}));
}

TEST(ScopeTree, UnfoldsAScopeThatHasNearlyAllTheWeight) {
  const std::vector<std::string_view> names = {"model/a", "model/b", "step"};
  EXPECT_EQ(ScopeTree(names)[0].children.size(), 2);
  EXPECT_EQ(ScopeTree(names, {.weights = {50, 49, 1}})[0].children.size(), 3);
}

TEST(ScopeTree, CutsAWideScopeIntoRangesAndLosesNoName) {
  std::vector<std::string> names;
  names.reserve(1000);
  for (int i = 0; i < 1000; ++i) names.push_back(std::to_string(i));
  const std::vector<Scope> tree = ScopeTree({names.begin(), names.end()}, {.most_children = 7});
  EXPECT_EQ(std::ranges::count_if(tree, &Scope::is_leaf), 1000);
  for (const Scope& scope : tree) EXPECT_LE(scope.children.size(), 7);
}

TEST(GraphLayout, KeepsBoxesApartAndPointsDownUnlessInACycle) {
  std::mt19937 random(1);
  for (const bool has_cycles : {false, true}) {
    std::vector<Link> links;
    for (int i = 0; i < 90; ++i) {
      const size_t a = random() % 60;
      const size_t b = random() % 60;
      if (a > b || (has_cycles && a != b)) links.push_back({a, b});
    }
    const GraphLayout layout = LayOutGraph(std::vector<double>(60, 100), links);
    for (size_t i = 0; i < 60; ++i) {
      const auto [x, y] = layout.boxes[i];
      EXPECT_TRUE(x >= 50 && x <= layout.width - 50 && y > 0 && y < layout.height);
      for (const Spot& other : std::span(layout.boxes).first(i)) {
        EXPECT_TRUE(y != other.y || std::abs(x - other.x) >= 100);
      }
    }
    for (size_t i = 0; i < links.size(); ++i) {
      EXPECT_EQ(layout.routes[i].back().x, layout.boxes[links[i].to].x);
      EXPECT_TRUE(has_cycles || layout.routes[i].front().y < layout.routes[i].back().y);
    }
  }
}

TEST(Coarsen, MergesWithoutLosingAnEventOrOverlapping) {
  const auto timeline = profile::Timeline::Open(tfdig::testing::Fixture("profile/steps.pb"));
  TimelineLayout layout = LayOutTimeline(timeline, true);
  const size_t events = timeline.Summarize().events;
  ASSERT_EQ(layout.CountSlices(), events);
  ASSERT_TRUE(Coarsen(layout, events / 3));
  EXPECT_LE(layout.CountSlices(), events / 3);
  size_t counted = 0;
  for (const Band& band : layout.bands) {
    for (const Lane& lane : band.lanes) {
      for (size_t i = 0; i < lane.size(); ++i) {
        counted += lane[i].count;
        EXPECT_TRUE(i == 0 || lane[i - 1].end <= lane[i].start);
      }
    }
  }
  EXPECT_EQ(counted, events);
  EXPECT_FALSE(Coarsen(layout, 0));
}

TEST(NotebookHtml, IsSmallAndHasNoScriptOrId) {
  Context context;
  Input input(context.files, tfdig::testing::Fixture("profile/run_metadata.pb"));
  const Family family = profile::MakeFamily();
  const auto kind = std::ranges::find(family.kinds, "profile", &Kind::name);
  const std::string html = NotebookHtml(*kind->open(input, context));
  EXPECT_NE(html.find("<div class='lane'><i"), html.npos);
  EXPECT_NE(html.find("MatMul"), html.npos);
  for (const char* unwanted : {"<script", " id=", "<button", "<input"}) {
    EXPECT_EQ(html.find(unwanted), html.npos) << unwanted;
  }
  EXPECT_LT(html.size(), 120'000);
}

}  // namespace
}  // namespace tfdig::report
