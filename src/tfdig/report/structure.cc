#include "tfdig/report/structure.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "tfdig/base/strings.h"
#include "tfdig/report/graph_layout.h"
#include "tfdig/report/views.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostBoxesInView = 120;
constexpr size_t kMostBoxesInAll = 15'000;
// Of the nodes outside a scope that it reads, and again of those that read it.
constexpr size_t kMostNeighbours = 12;
constexpr std::string_view kRoleNames[] = {"value", "op", "input", "output", "effect"};

struct FoldedBody {
  explicit FoldedBody(const Body& whole) : body(whole), leaves(body.size(), kNoScope) {
    std::vector<std::string_view> names;
    std::vector<size_t> drawn;
    for (size_t i = 0; i < body.size(); ++i) {
      if (body.is_inlined(i)) continue;
      names.push_back(body[i].name);
      drawn.push_back(i);
    }
    tree = ScopeTree(names, {.most_children = kMostBoxesInView});
    for (size_t i = 0; i < tree.size(); ++i) {
      if (!tree[i].is_leaf()) continue;
      tree[i].item = drawn[tree[i].item];
      leaves[tree[i].item] = i;
    }
    views.resize(tree.size(), kNoView);
  }

  WiredBody body;
  std::vector<Scope> tree;     // its items are vertices
  std::vector<size_t> leaves;  // by vertex
  std::vector<size_t> views;   // by scope
};

// The end of a path tells most, so a long one loses its first scopes.
std::string ShortLabel(const std::string& label) {
  constexpr size_t kRoom = 26;
  if (label.size() <= kRoom || label.find("…") != label.npos) return label;
  const size_t cut = std::min(label.find('/', label.size() - kRoom), label.rfind('/'));
  return cut == label.npos ? label : "…" + label.substr(cut);
}

struct Box {
  std::string label;
  std::string caption;
  std::string look;  // classes
  size_t view = kNoView;
  Html details;
  Html hidden_items;

  double width() const {
    return std::clamp(24 + std::max(7.6 * ShortLabel(label).size(), 6.2 * caption.size()), 72.0,
                      230.0);
  }
};

std::string LookOf(NodeRole role, bool is_folded) {
  return fmt::format("{}{}", kRoleNames[static_cast<int>(role)], is_folded ? " folded" : "");
}

Html BoxHtml(const Box& box, Spot spot) {
  return Html(
      "<div class='node {}'{} style='left:{}px;top:{}px;width:{}px'{}><b>{}</b><small>{}</small>{}"
      "</div>",
      box.look, Opens(box.view), spot.x - box.width() / 2, spot.y - GraphLayout::kBoxHeight / 2,
      box.width(), box.details, ShortLabel(box.label), box.caption, box.hidden_items);
}

// Straight through each layer, curved between them, and with an arrow's head.
Html RouteHtml(const std::vector<Spot>& route) {
  const double half = GraphLayout::kBoxHeight / 2 * (route[0].y < route[1].y ? 1 : -1);
  Html path("M{} {}", route[0].x, route[0].y + half);
  for (size_t i = 1; i < route.size(); ++i) {
    const auto [x, y] = route[i];
    const bool is_last = i + 1 == route.size();
    if (x != route[i - 1].x) {
      const double middle = (route[i - 1].y + y) / 2;
      path.Add("V{}C{} {} {} {} {} {}", route[i - 1].y + half, route[i - 1].x, middle, x,
               middle - half / 4, x, y - half * 1.2);
    }
    if (is_last) path.Add("V{}m-3 {}l3 {} 3 {}", y - half, -half / 4, half / 4, -half / 4);
  }
  return path;
}

// The boxes of one view, and the links between them.
struct Diagram {
  std::vector<Box> boxes;
  std::map<Link, bool> links;  // whether each is of control only

  void Connect(size_t from, size_t to, bool is_control) {
    if (from != to) links.try_emplace({from, to}, true).first->second &= is_control;
  }

  Html Draw() const {
    std::vector<double> widths;
    std::ranges::transform(boxes, std::back_inserter(widths), &Box::width);
    std::vector<Link> ends;
    ends.reserve(links.size());
    for (const auto& entry : links) ends.push_back(entry.first);
    const GraphLayout layout = LayOutGraph(widths, ends);
    Html data;
    Html control;
    for (size_t i = 0; i < ends.size(); ++i) {
      (links.at(ends[i]) ? control : data) += RouteHtml(layout.routes[i]);
    }
    Html html(
        "<div style='width:{}px;height:{}px'><svg aria-hidden='true'><path class='control' d='{}'/>"
        "<path d='{}'/></svg>",
        layout.width, layout.height, control, data);
    // In reading order, which the arrow keys follow.
    std::vector<size_t> order(boxes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](size_t i) { return std::pair(layout.boxes[i].y, layout.boxes[i].x); });
    for (const size_t i : order) html += BoxHtml(boxes[i], layout.boxes[i]);
    return html.Add("</div>");
  }
};

// By a vertex outside a view, its edges to or from the boxes within.
struct Crossing {
  size_t box;
  bool is_control;
};
using Crossings = std::map<size_t, std::vector<Crossing>>;

class StructureDrawer {
 public:
  explicit StructureDrawer(const std::vector<Body>& bodies)
      : bodies_(bodies.begin(), bodies.end()) {}

  bool has_closed() const { return has_closed_; }
  bool has_inlined() const {
    return std::ranges::any_of(bodies_, [](const FoldedBody& folded) {
      return std::ranges::count(folded.leaves, kNoScope) > 0;
    });
  }
  const HiddenItems& hidden() const { return hidden_; }

  Html Draw(size_t first) {
    ViewOf(first, 0);
    std::vector<Html> views;
    const auto draw_queue = [&] {
      while (views.size() < queue_.size()) views.push_back(View(queue_[views.size()]));
    };
    draw_queue();
    Html choices;
    for (size_t body = 0; body < bodies_.size(); ++body) {
      const size_t view = ViewOf(body, 0);
      if (view == kNoView) continue;
      choices.Add("<option value='{}'>{} ({})</option>", view, bodies_[body].body.name(),
                  Counted(bodies_[body].body.size(), "node"));
    }
    draw_queue();
    const Html menu(
        "<select aria-label='Go to a function'><option value=''>Go to a "
        "function</option>{}</select>",
        choices);
    return ViewsHtml("Structure", views, "a node or op", bodies_.size() > 1 ? menu : Html());
  }

 private:
  struct Where {
    size_t body;
    size_t scope;
  };

  size_t ViewOf(size_t body, size_t scope) {
    size_t& view = bodies_[body].views[scope];
    if (view != kNoView) return view;
    has_closed_ |= boxes_ > kMostBoxesInAll;
    if (has_closed_) return kNoView;
    boxes_ += bodies_[body].tree[scope].children.size() + 1;
    queue_.push_back({body, scope});
    return view = queue_.size() - 1;
  }

  Html NodeDetails(const WiredBody& body, size_t vertex) const {
    std::vector<Detail> facts = body.Facts(vertex);
    for (const size_t callee : body[vertex].callees) {
      facts.push_back({"calls", bodies_[callee].body.name()});
    }
    return ItemDetails(body[vertex].name, body.Names(vertex), facts);
  }

  Box NodeBox(const WiredBody& body, const Scope& leaf) {
    const Vertex& vertex = body[leaf.item];
    Box box{vertex.goes_by_alias() ? vertex.alias.value : leaf.label,
            vertex.op + " " + vertex.TypeAt(0)};
    for (const size_t callee : vertex.callees) {
      if (box.view == kNoView) box.view = ViewOf(callee, 0);
    }
    box.look = LookOf(vertex.role, box.view != kNoView);
    box.details = NodeDetails(body, leaf.item);
    for (const size_t inlined : body.InlinedIn(leaf.item)) {
      box.hidden_items += hidden_.Add([&] { return NodeDetails(body, inlined); });
    }
    return box;
  }

  Box ScopeBox(Where where, const std::vector<size_t>& vertices) {
    const WiredBody& body = bodies_[where.body].body;
    const Scope& scope = bodies_[where.body].tree[where.scope];
    Box box{scope.label, Counted(vertices.size(), "node"), "", ViewOf(where.body, where.scope)};
    NodeRole role = NodeRole::kOp;
    std::vector<std::string> ops;
    for (const size_t i : vertices) {
      role = std::max(role, body[i].role);
      ops.push_back(body[i].op);
      if (box.view != kNoView) continue;
      std::vector<size_t> undrawn = body.InlinedIn(i);
      undrawn.push_back(i);
      for (const size_t one : undrawn) {
        box.hidden_items +=
            hidden_.Add([&] { return ItemDetails(body[one].name, body.Names(one), {}); });
      }
    }
    std::ranges::sort(ops);
    ops.erase(std::unique(ops.begin(), ops.end()), ops.end());
    box.look = LookOf(role, true);
    box.details = ItemDetails(scope.path.empty() ? scope.label : scope.path, {},
                              {{"scope of", box.caption}, {"ops", JoinSome(ops, 12)}});
    return box;
  }

  // It opens the view in which the node is drawn.
  Box NeighbourBox(size_t body, size_t number) {
    const FoldedBody& folded = bodies_[body];
    const Vertex& vertex = folded.body[number];
    return {vertex.known_name(), vertex.op + " " + vertex.TypeAt(0), "outside",
            ViewOf(body, folded.tree[folded.leaves[number]].parent),
            NodeDetails(folded.body, number)};
  }

  void AddNeighbours(size_t body, const Crossings& crossings, bool are_read, Diagram& diagram) {
    const size_t own_boxes = crossings.size() > kMostNeighbours ? kMostNeighbours - 1 : SIZE_MAX;
    const size_t first = diagram.boxes.size();
    std::vector<std::string> rest;
    for (const auto& [vertex, edges] : crossings) {
      const size_t box = diagram.boxes.size();
      if (box - first < own_boxes) {
        diagram.boxes.push_back(NeighbourBox(body, vertex));
      } else {
        rest.push_back(bodies_[body].body[vertex].known_name());
      }
      for (const auto& [inner, is_control] : edges) {
        diagram.Connect(are_read ? box : inner, are_read ? inner : box, is_control);
      }
    }
    if (!rest.empty()) {
      const std::string label = Counted(rest.size(), "more node");
      diagram.boxes.push_back(
          {label, "", "outside", kNoView, Details(label, {{"", JoinSome(rest, 32)}})});
    }
    boxes_ += diagram.boxes.size() - first;
  }

  // `boxes` has the box of each vertex within the view.
  void AddEdges(size_t body, const std::map<size_t, size_t>& boxes, Diagram& diagram) {
    const WiredBody& wired = bodies_[body].body;
    Crossings entering;
    Crossings leaving;
    for (const auto& [vertex, box] : boxes) {
      for (const Vertex::Input& input : wired[vertex].inputs) {
        if (const auto from = boxes.find(input.source); from != boxes.end()) {
          diagram.Connect(from->second, box, input.is_control);
        } else if (!wired.is_inlined(input.source)) {
          entering[input.source].push_back({box, input.is_control});
        }
      }
      for (const auto& [reader, is_control] : wired.readers(vertex)) {
        if (!boxes.contains(reader)) leaving[reader].push_back({box, is_control});
      }
    }
    AddNeighbours(body, entering, true, diagram);
    AddNeighbours(body, leaving, false, diagram);
  }

  Html View(Where where) {
    const FoldedBody& folded = bodies_[where.body];
    // A neighbour's box may have led here past the scopes around it.
    for (size_t at = where.scope; at != kNoScope; at = folded.tree[at].parent)
      ViewOf(where.body, at);
    Diagram diagram;
    std::map<size_t, size_t> box_of_vertex;
    for (const size_t child : folded.tree[where.scope].children) {
      const std::vector<size_t> vertices = ItemsIn(folded.tree, child);
      for (const size_t vertex : vertices) box_of_vertex[vertex] = diagram.boxes.size();
      diagram.boxes.push_back(folded.tree[child].is_leaf()
                                  ? NodeBox(folded.body, folded.tree[child])
                                  : ScopeBox({where.body, child}, vertices));
    }
    AddEdges(where.body, box_of_vertex, diagram);
    return Html("{}<div class='graph' tabindex='-1'>{}</div>",
                Breadcrumbs(folded.tree, where.scope, folded.views, folded.body.name()),
                diagram.Draw());
  }

  std::vector<FoldedBody> bodies_;
  std::vector<Where> queue_;  // by view
  HiddenItems hidden_;
  size_t boxes_ = 0;
  bool has_closed_ = false;
};

}  // namespace

void DrawStructure(const std::vector<Body>& bodies, size_t first, Section& section) {
  StructureDrawer drawer(bodies);
  Html html = drawer.Draw(first);
  html += LegendHtml({{"node input", "input"},
                      {"node output", "output"},
                      {"node value", "constant or variable"},
                      {"node effect", "has effects, or is unknown"},
                      {"node folded", "opens: a scope or a call"},
                      {"node outside", "outside this scope"},
                      {"control", "control edge"}});
  section.AddPanel("Structure", html, Width::kWhole);
  if (drawer.has_inlined()) {
    section.Note("A constant or variable that only one node reads is drawn within that node.");
  }
  drawer.hidden().NoteLimit("structure", section);
  if (!drawer.has_closed()) return;
  section.Note(fmt::format(
      "The structure has room for about {} boxes, so some inner scopes and functions do not open.",
      WithCommas(kMostBoxesInAll)));
}

}  // namespace tfdig::report
