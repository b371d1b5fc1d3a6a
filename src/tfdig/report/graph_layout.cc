#include "tfdig/report/graph_layout.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

namespace tfdig::report {
namespace {

constexpr size_t kMostBoxesInLayer = 7;
constexpr double kLayerPitch = GraphLayout::kBoxHeight + 30;
constexpr double kBoxGap = 12;
constexpr int kLayoutSweeps = 9;

// The place of each box in an order that few links go against. A cycle is entered where it is fed.
std::vector<size_t> PlacesInOrder(size_t count, const std::vector<Link>& links) {
  std::vector<size_t> waiting(count);
  std::vector<std::vector<size_t>> readers(count);
  for (const auto& [from, to] : links) {
    ++waiting[to];
    readers[from].push_back(to);
  }
  std::vector<bool> is_fed(count);
  std::vector<size_t> places(count, SIZE_MAX);
  const auto reluctance = [&](size_t box) {
    return places[box] != SIZE_MAX ? 3 : waiting[box] == 0 ? 0 : is_fed[box] ? 1 : 2;
  };
  for (size_t place = 0; place < count; ++place) {
    size_t next = 0;
    for (size_t box = 1; box < count; ++box) {
      if (reluctance(box) < reluctance(next)) next = box;
    }
    places[next] = place;
    for (const size_t reader : readers[next]) {
      --waiting[reader];
      is_fed[reader] = true;
    }
  }
  return places;
}

// As high as its inputs allow, and then, if that shortens its links, just above its first reader.
std::vector<size_t> LayersOf(size_t count, const std::vector<Link>& links) {
  const std::vector<size_t> places = PlacesInOrder(count, links);
  std::vector<size_t> order(count);
  for (size_t box = 0; box < count; ++box) order[places[box]] = box;
  std::vector<std::vector<size_t>> above(count);
  std::vector<std::vector<size_t>> below(count);
  for (auto [from, to] : links) {
    if (places[from] > places[to]) std::swap(from, to);
    above[to].push_back(from);
    below[from].push_back(to);
  }
  std::vector<size_t> layers(count);
  std::vector<size_t> crowd(count);
  for (const size_t box : order) {
    for (const size_t input : above[box]) layers[box] = std::max(layers[box], layers[input] + 1);
    while (crowd[layers[box]] == kMostBoxesInLayer) ++layers[box];
    ++crowd[layers[box]];
  }
  for (size_t place = count; place-- > 0;) {
    const size_t box = order[place];
    if (below[box].size() <= above[box].size()) continue;
    size_t lowest = SIZE_MAX;
    for (const size_t reader : below[box]) lowest = std::min(lowest, layers[reader] - 1);
    --crowd[layers[box]];
    while (crowd[lowest] == kMostBoxesInLayer) --lowest;
    ++crowd[layers[box] = lowest];
  }
  return layers;
}

// A box, or where links from one box cross a layer.
struct Post {
  size_t layer;
  double width;
  double x = 0;
  std::vector<size_t> above;
  std::vector<size_t> below;
};

class LayerArranger {
 public:
  LayerArranger(const std::vector<double>& widths, const std::vector<Link>& links) {
    const std::vector<size_t> layers = LayersOf(widths.size(), links);
    for (size_t box = 0; box < widths.size(); ++box) AddPost(layers[box], widths[box] + kBoxGap);
    for (const Link& link : links) routes_.push_back(Route(link));
  }

  GraphLayout Arrange(size_t boxes) {
    for (int sweep = 0; sweep < kLayoutSweeps; ++sweep) {
      const bool downward = sweep % 2 == 0;
      for (size_t i = 0; i < layers_.size(); ++i) {
        Settle(layers_[downward ? i : layers_.size() - 1 - i],
               downward ? &Post::above : &Post::below);
      }
    }
    double left = INFINITY;
    double right = -INFINITY;
    for (const Post& post : posts_) {
      left = std::min(left, post.x - post.width / 2);
      right = std::max(right, post.x + post.width / 2);
    }
    GraphLayout layout{.width = std::ceil(right - left), .height = layers_.size() * kLayerPitch};
    const auto spot = [&](size_t post) {
      return Spot{std::round(posts_[post].x - left), (posts_[post].layer + 0.5) * kLayerPitch};
    };
    for (size_t box = 0; box < boxes; ++box) layout.boxes.push_back(spot(box));
    for (const std::vector<size_t>& route : routes_) {
      std::ranges::transform(route, std::back_inserter(layout.routes.emplace_back()), spot);
    }
    return layout;
  }

 private:
  size_t AddPost(size_t layer, double width) {
    if (layers_.size() <= layer) layers_.resize(layer + 1);
    layers_[layer].push_back(posts_.size());
    posts_.push_back({layer, width});
    return posts_.size() - 1;
  }

  void Join(size_t a, size_t b) {
    if (posts_[a].layer > posts_[b].layer) std::swap(a, b);
    posts_[a].below.push_back(b);
    posts_[b].above.push_back(a);
  }

  std::vector<size_t> Route(const Link& link) {
    const size_t goal = posts_[link.to].layer;
    const auto toward = [goal](size_t layer) { return layer < goal ? layer + 1 : layer - 1; };
    std::vector<size_t> route = {link.from};
    for (size_t layer = toward(posts_[link.from].layer); layer != goal; layer = toward(layer)) {
      const auto [crossing, is_new] = crossings_.try_emplace({link.from, layer});
      if (is_new) Join(route.back(), crossing->second = AddPost(layer, kBoxGap));
      route.push_back(crossing->second);
    }
    Join(route.back(), link.to);
    route.push_back(link.to);
    return route;
  }

  // Each post wants to be amid its neighbours. Those that would overlap move as one block.
  void Settle(std::vector<size_t>& layer, std::vector<size_t> Post::*side) {
    for (const size_t i : layer) {
      const std::vector<size_t>& neighbours = posts_[i].*side;
      if (!neighbours.empty()) posts_[i].x = 0;
      for (const size_t other : neighbours) posts_[i].x += posts_[other].x / neighbours.size();
    }
    std::ranges::stable_sort(layer, {}, [&](size_t i) { return posts_[i].x; });
    struct Cluster {
      double left;
      double width;
      size_t posts;
    };
    std::vector<Cluster> blocks;
    for (const size_t i : layer) {
      Cluster block{posts_[i].x - posts_[i].width / 2, posts_[i].width, 1};
      for (; !blocks.empty() && blocks.back().left + blocks.back().width > block.left;
           blocks.pop_back()) {
        const Cluster& before = blocks.back();
        const size_t posts = before.posts + block.posts;
        block = {(before.left * before.posts + (block.left - before.width) * block.posts) / posts,
                 before.width + block.width, posts};
      }
      blocks.push_back(block);
    }
    auto next = layer.begin();
    for (auto [left, width, posts] : blocks) {
      for (; posts > 0; --posts) {
        Post& post = posts_[*next++];
        post.x = left + post.width / 2;
        left += post.width;
      }
    }
  }

  std::vector<Post> posts_;  // the boxes first
  std::vector<std::vector<size_t>> layers_;
  std::vector<std::vector<size_t>> routes_;
  std::map<std::pair<size_t, size_t>, size_t> crossings_;  // by box and layer
};

}  // namespace

GraphLayout LayOutGraph(const std::vector<double>& widths, const std::vector<Link>& links) {
  return widths.empty() ? GraphLayout() : LayerArranger(widths, links).Arrange(widths.size());
}

}  // namespace tfdig::report
