#include "tfdig/report/treemap.h"

#include <algorithm>
#include <numeric>

#include "tfdig/base/strings.h"
#include "tfdig/report/views.h"

namespace tfdig::report {
namespace {

// In pixels at a common size. The page stretches it.
constexpr Rect kTreemapArea{0, 0, 1200, 400};
constexpr double kLeastTileArea = 250;
constexpr size_t kMostTreemapViews = 200;

// How far from square the worst rectangle of a row is.
double WorstRatio(double largest, double smallest, double sum, double side) {
  return std::max(side * side * largest / (sum * sum), sum * sum / (side * side * smallest));
}

class TreemapDrawer {
 public:
  TreemapDrawer(const std::vector<Weight>& weights, size_t most_views)
      : weights_(weights), most_views_(most_views) {
    std::vector<std::string_view> names;
    names.reserve(weights.size());
    Folding folding{.dots_divide = true};
    for (const Weight& weight : weights) {
      names.push_back(weight.name);
      folding.weights.push_back(static_cast<double>(weight.bytes));
    }
    tree_ = ScopeTree(names, folding);
    leaves_.resize(weights.size());
    bytes_.resize(tree_.size());
    views_.resize(tree_.size(), kNoView);
    for (size_t i = tree_.size(); i-- > 0;) {
      if (tree_[i].is_leaf()) bytes_[i] = static_cast<double>(weights[tree_[i].item].bytes);
      if (tree_[i].is_leaf()) leaves_[tree_[i].item] = i;
      if (i > 0) bytes_[tree_[i].parent] += bytes_[i];
      std::ranges::stable_sort(tree_[i].children, std::greater(),
                               [&](size_t child) { return bytes_[child]; });
    }
  }

  bool is_empty() const { return bytes_[0] == 0; }
  bool has_merged() const { return has_merged_; }
  bool has_closed() const { return has_closed_; }
  const HiddenItems& hidden() const { return hidden_; }

  std::vector<Html> Views() {
    std::vector<Html> views;
    for (ViewOf(0); views.size() < queue_.size();) {
      const size_t scope = queue_[views.size()];
      const Html crumbs = most_views_ > 1 ? Breadcrumbs(tree_, scope, views_, "all") : Html();
      views.push_back(Html("{}<div class='treemap'>{}</div>", crumbs, OuterTiles(scope)));
    }
    return views;
  }

 private:
  // A child, or with kNoScope the smallest together.
  struct Tile {
    size_t scope;
    std::vector<size_t> children;
    double bytes;
    Rect rect;
  };

  size_t ViewOf(size_t scope) {
    if (tree_[scope].is_leaf()) return kNoView;
    if (queue_.size() == most_views_) {
      has_closed_ = true;
      return kNoView;
    }
    views_[scope] = queue_.size();
    queue_.push_back(scope);
    return views_[scope];
  }

  std::vector<Tile> TilesOf(size_t scope, Rect area) {
    const double least = bytes_[scope] * kLeastTileArea / (area.width * area.height);
    std::vector<Tile> tiles;
    for (const size_t child : tree_[scope].children) {
      if (bytes_[child] == 0) break;
      if (tiles.empty() || (tiles.back().bytes >= least && tiles.back().scope != kNoScope)) {
        tiles.push_back({child, {child}, bytes_[child]});
      } else {
        tiles.back().scope = kNoScope;
        tiles.back().children.push_back(child);
        tiles.back().bytes += bytes_[child];
        has_merged_ = true;
      }
    }
    std::ranges::stable_sort(tiles, std::greater(), &Tile::bytes);
    std::vector<double> weights;
    weights.reserve(tiles.size());
    for (const Tile& tile : tiles) weights.push_back(tile.bytes);
    const std::vector<Rect> rects = Squarify(weights, area);
    for (size_t i = 0; i < tiles.size(); ++i) tiles[i].rect = rects[i];
    return tiles;
  }

  static std::string SizeOf(double bytes) {
    return HumanBytes(static_cast<uint64_t>(std::min(bytes, 0x1p63)));
  }

  Detail SizeDetail(double bytes) const {
    return {"size", fmt::format("{}, {:.1f}% of all", SizeOf(bytes), Percent(bytes, bytes_[0]))};
  }

  std::string LabelOf(const Tile& tile) const {
    if (tile.scope == kNoScope) return WithCommas(tile.children.size()) + " smaller";
    const Scope& scope = tree_[tile.scope];
    // Keras keeps its variables in lists, so that their keys end in mere numbers.
    const bool is_numbered = scope.is_leaf() && ParseInt(Split(scope.label, '/').back());
    const bool has_alias = is_numbered && !weights_[scope.item].alias.value.empty();
    return has_alias ? weights_[scope.item].alias.value : scope.label;
  }

  Html DetailsOf(size_t scope) const {
    if (!tree_[scope].is_leaf())
      return ItemDetails(tree_[scope].path, {}, {SizeDetail(bytes_[scope])});
    const Weight& weight = weights_[tree_[scope].item];
    return ItemDetails(weight.name, {weight.alias},
                       {{"type", weight.type}, SizeDetail(bytes_[scope])});
  }

  Html Attributes(const Tile& tile, Rect area) const {
    return Html(" style='left:{}%;top:{}%;width:{}%;height:{}%'{}",
                Percent(tile.rect.left, area.width), Percent(tile.rect.top, area.height),
                Percent(tile.rect.width, area.width), Percent(tile.rect.height, area.height),
                tile.scope == kNoScope ? Details(LabelOf(tile), {SizeDetail(tile.bytes)})
                                       : DetailsOf(tile.scope));
  }

  // The tensors of a scope that no view shows.
  Html Undrawn(size_t scope) {
    Html html;
    if (most_views_ == 1) return html;
    for (const size_t item : ItemsIn(tree_, scope)) {
      html += hidden_.Add([&] { return DetailsOf(leaves_[item]); });
    }
    return html;
  }

  Html Caption(const Tile& tile) const {
    if (tile.rect.width < 40 || tile.rect.height < 20) return {};
    return Html("<span>{}<small>({})</small></span>", LabelOf(tile), SizeOf(tile.bytes));
  }

  Html InnerTiles(const Tile& outer) {
    const Rect area{0, 0, outer.rect.width, outer.rect.height - 20};
    if (tree_[outer.scope].is_leaf() || area.width < 40 || area.height < 20) return {};
    Html html("<span class='inner'>");
    for (const Tile& tile : TilesOf(outer.scope, area)) {
      html.Add("<i{}>{}</i>", Attributes(tile, area), Caption(tile));
    }
    return html.Add("</span>");
  }

  Html OuterTiles(size_t scope) {
    Html html;
    size_t rank = 0;
    for (const Tile& tile : TilesOf(scope, kTreemapArea)) {
      const bool is_merged = tile.scope == kNoScope;
      const size_t view = is_merged ? kNoView : ViewOf(tile.scope);
      html.Add("<div class='tile {}'{}{}>{}{}",
               ColourClass(is_merged ? kColours : rank++ % kColours), Opens(view),
               Attributes(tile, kTreemapArea), Caption(tile),
               is_merged ? Html() : InnerTiles(tile));
      if (is_merged || (view == kNoView && !tree_[tile.scope].is_leaf())) {
        for (const size_t child : tile.children) html += Undrawn(child);
      }
      html.Add("</div>");
    }
    for (const size_t child : tree_[scope].children) {
      if (bytes_[child] == 0) html += Undrawn(child);
    }
    return html;
  }

  const std::vector<Weight>& weights_;
  size_t most_views_;
  std::vector<Scope> tree_;
  std::vector<double> bytes_;   // by scope
  std::vector<size_t> views_;   // by scope
  std::vector<size_t> queue_;   // the scope of each view
  std::vector<size_t> leaves_;  // by weight
  HiddenItems hidden_;
  bool has_merged_ = false;
  bool has_closed_ = false;
};

}  // namespace

std::vector<Rect> Squarify(std::span<const double> weights, Rect whole) {
  const double scale =
      Share(whole.width * whole.height, std::accumulate(weights.begin(), weights.end(), 0.0));
  std::vector<Rect> rects;
  while (!weights.empty()) {
    const bool is_wide = whole.width >= whole.height;
    const double side = is_wide ? whole.height : whole.width;
    const auto worst = [&](size_t last, double sum) {
      return WorstRatio(weights[0] * scale, weights[last] * scale, sum * scale, side);
    };
    size_t count = 1;
    double sum = weights[0];
    while (count < weights.size() && worst(count, sum + weights[count]) <= worst(count - 1, sum)) {
      sum += weights[count++];
    }
    const double depth = Share(sum * scale, side);
    double along = 0;
    for (const double weight : weights.first(count)) {
      const double length = side * weight / sum;
      rects.push_back(is_wide ? Rect{whole.left, whole.top + along, depth, length}
                              : Rect{whole.left + along, whole.top, length, depth});
      along += length;
    }
    (is_wide ? whole.left : whole.top) += depth;
    (is_wide ? whole.width : whole.height) -= depth;
    weights = weights.subspan(count);
  }
  return rects;
}

void DrawTreemap(std::string_view title, const std::vector<Weight>& weights, Section& section) {
  TreemapDrawer drawer(weights, section.is_full() ? kMostTreemapViews : 1);
  if (drawer.is_empty()) return;
  const std::vector<Html> views = drawer.Views();
  section.AddPanel(title, section.is_full() ? ViewsHtml(title, views, "a name") : views.front(),
                   Width::kWhole);
  drawer.hidden().NoteLimit("treemap", section);
  if (drawer.has_merged()) section.Note("In a treemap, what is too small to see shares a tile.");
  if (drawer.has_closed() && section.is_full()) {
    section.Note(
        fmt::format("Only {} scopes of a treemap open, the outer ones first.", kMostTreemapViews));
  }
}

}  // namespace tfdig::report
