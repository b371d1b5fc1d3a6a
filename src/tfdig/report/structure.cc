#include "tfdig/report/structure.h"

#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/report/graph_layout.h"
#include "tfdig/report/views.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostBoxesInView = 120;
constexpr size_t kMostBoxesInAll = 15'000;
constexpr size_t kMostLinesOfInputs = 8;
constexpr std::string_view kRoleNames[] = {"value", "op", "input", "output", "effect"};

// Whether each vertex is drawn within its only reader: a value, or the mere reading of one.
std::vector<bool> FindInlined(const std::vector<Vertex>& vertices) {
  std::vector<size_t> readers(vertices.size());
  for (const Vertex& vertex : vertices) {
    for (const Vertex::Input& input : vertex.inputs) ++readers[input.source];
  }
  std::vector<bool> inlined(vertices.size());
  for (size_t i = 0; i < vertices.size(); ++i) {
    inlined[i] =
        readers[i] == 1 && vertices[i].role == NodeRole::kValue && vertices[i].inputs.empty();
  }
  for (size_t i = 0; i < vertices.size(); ++i) {
    const Vertex& vertex = vertices[i];
    const bool only_reads = vertex.op == "Identity" || vertex.op == "ReadVariableOp";
    if (only_reads && readers[i] == 1 && vertex.role == NodeRole::kOp &&
        vertex.inputs.size() == 1) {
      const size_t source = vertex.inputs[0].source;
      inlined[i] = inlined[source] && vertices[source].role == NodeRole::kValue;
    }
  }
  return inlined;
}

struct FoldedBody {
  explicit FoldedBody(const Body& whole) : body(whole), inlined(FindInlined(whole.vertices)) {
    std::vector<std::string_view> names;
    std::vector<size_t> drawn;
    for (size_t i = 0; i < body.vertices.size(); ++i) {
      if (inlined[i]) continue;
      names.push_back(body.vertices[i].name);
      drawn.push_back(i);
    }
    tree = ScopeTree(names, {.most_children = kMostBoxesInView});
    for (Scope& scope : tree) {
      if (scope.is_leaf()) scope.item = drawn[scope.item];
    }
    views.resize(tree.size(), kNoView);
  }

  std::vector<size_t> VerticesIn(size_t scope) const {
    std::vector<size_t> vertices;
    for (std::vector<size_t> open = {scope}; !open.empty();) {
      const Scope& next = tree[open.back()];
      open.pop_back();
      if (next.is_leaf()) vertices.push_back(next.item);
      open.insert(open.end(), next.children.rbegin(), next.children.rend());
    }
    return vertices;
  }

  // The value itself, if the input only reads an inlined one.
  const Vertex& Origin(const Vertex::Input& input) const {
    const Vertex& source = body.vertices[input.source];
    const bool passes_on = inlined[input.source] && !source.inputs.empty();
    return passes_on ? body.vertices[source.inputs[0].source] : source;
  }

  const Body& body;
  std::vector<bool> inlined;
  std::vector<Scope> tree;    // its items are vertices
  std::vector<size_t> views;  // by scope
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
  std::vector<std::string> tip;
  NodeRole role = NodeRole::kOp;
  size_t view = kNoView;
  bool is_scope = false;

  double width() const {
    return std::clamp(24 + std::max(7.6 * ShortLabel(label).size(), 6.2 * caption.size()), 72.0,
                      230.0);
  }
};

Html BoxHtml(const Box& box, Spot spot) {
  return Html(
      "<button class='node {}{}' data-item='{}'{} style='left:{}px;top:{}px;width:{}px' title='{}'>"
      "<b>{}</b><small>{}</small></button>",
      kRoleNames[static_cast<int>(box.role)], box.is_scope || box.view != kNoView ? " folded" : "",
      box.is_scope && box.view != kNoView ? 1 : 2, Opens(box.view), spot.x - box.width() / 2,
      spot.y - GraphLayout::kBoxHeight / 2, box.width(), Html::Lines(box.tip),
      ShortLabel(box.label), box.caption);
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

class StructureDrawer {
 public:
  explicit StructureDrawer(const std::vector<Body>& bodies)
      : bodies_(bodies.begin(), bodies.end()) {}

  bool has_closed() const { return has_closed_; }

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
      choices.Add("<option value='{}'>{} ({})</option>", view, bodies_[body].body.name,
                  Counted(bodies_[body].body.vertices.size(), "node"));
    }
    draw_queue();
    const Html menu(
        "<select aria-label='Go to a function'><option value=''>Go to a "
        "function</option>{}</select>",
        choices);
    return ViewsHtml(views, "a node or op", bodies_.size() > 1 ? menu : Html());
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

  Box NodeBox(const FoldedBody& folded, const Scope& leaf) {
    const Vertex& vertex = folded.body.vertices[leaf.item];
    Box box{leaf.label, vertex.op, {vertex.name, vertex.op + " " + vertex.detail}, vertex.role};
    std::string detail = vertex.detail;
    for (size_t i = 0; i < std::min(vertex.inputs.size(), kMostLinesOfInputs); ++i) {
      const Vertex::Input& input = vertex.inputs[i];
      const Vertex& origin = folded.Origin(input);
      box.tip.push_back(fmt::format("{} {} {}", input.is_control ? "after" : "reads", origin.name,
                                    origin.detail));
      if (detail.empty() && folded.inlined[input.source] && !origin.detail.empty()) {
        detail = "← " + origin.detail;
      }
    }
    if (vertex.inputs.size() > kMostLinesOfInputs) {
      box.tip.push_back(fmt::format("and {} more", vertex.inputs.size() - kMostLinesOfInputs));
    }
    if (!detail.empty()) box.caption += " " + detail;
    for (const size_t callee : vertex.callees) {
      box.tip.push_back("calls " + bodies_[callee].body.name);
      if (box.view == kNoView) box.view = ViewOf(callee, 0);
    }
    return box;
  }

  Box ScopeBox(Where where, const std::vector<size_t>& vertices) {
    const FoldedBody& folded = bodies_[where.body];
    const Scope& scope = folded.tree[where.scope];
    Box box{scope.label,   Counted(vertices.size(), "node"), {},
            NodeRole::kOp, ViewOf(where.body, where.scope),  true};
    std::vector<std::string> ops;
    for (const size_t i : vertices) {
      const Vertex& vertex = folded.body.vertices[i];
      if (vertex.role > NodeRole::kOp) box.role = std::max(box.role, vertex.role);
      ops.push_back(vertex.op);
    }
    std::ranges::sort(ops);
    ops.erase(std::unique(ops.begin(), ops.end()), ops.end());
    box.tip = {scope.path.empty() ? scope.label : scope.path, JoinSome(ops, 12)};
    return box;
  }

  // Whether each link is of control only.
  static std::map<Link, bool> LinksAmong(const Body& body, const std::map<size_t, size_t>& boxes) {
    std::map<Link, bool> links;
    for (const auto& [vertex, to] : boxes) {
      for (const Vertex::Input& input : body.vertices[vertex].inputs) {
        const auto from = boxes.find(input.source);
        if (from == boxes.end() || from->second == to) continue;
        links.try_emplace({from->second, to}, true).first->second &= input.is_control;
      }
    }
    return links;
  }

  Html View(Where where) {
    const FoldedBody& folded = bodies_[where.body];
    std::vector<Box> boxes;
    std::map<size_t, size_t> box_of_vertex;
    for (const size_t child : folded.tree[where.scope].children) {
      const std::vector<size_t> vertices = folded.VerticesIn(child);
      for (const size_t vertex : vertices) box_of_vertex[vertex] = boxes.size();
      boxes.push_back(folded.tree[child].is_leaf() ? NodeBox(folded, folded.tree[child])
                                                   : ScopeBox({where.body, child}, vertices));
    }
    return Html("{}<div class='graph'>{}</div>",
                Breadcrumbs(folded.tree, where.scope, folded.views, folded.body.name),
                Drawing(boxes, LinksAmong(folded.body, box_of_vertex)));
  }

  static Html Drawing(const std::vector<Box>& boxes, const std::map<Link, bool>& is_control) {
    std::vector<double> widths;
    std::ranges::transform(boxes, std::back_inserter(widths), &Box::width);
    std::vector<Link> links;
    links.reserve(is_control.size());
    for (const auto& entry : is_control) links.push_back(entry.first);
    const GraphLayout layout = LayOutGraph(widths, links);
    Html data;
    Html control;
    for (size_t i = 0; i < links.size(); ++i) {
      (is_control.at(links[i]) ? control : data) += RouteHtml(layout.routes[i]);
    }
    Html html(
        "<div style='width:{}px;height:{}px'><svg aria-hidden='true'><path class='control' d='{}'/>"
        "<path d='{}'/></svg>",
        layout.width, layout.height, control, data);
    for (size_t i = 0; i < boxes.size(); ++i) html += BoxHtml(boxes[i], layout.boxes[i]);
    return html.Add("</div>");
  }

  std::vector<FoldedBody> bodies_;
  std::vector<Where> queue_;  // by view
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
                      {"control", "control edge"}});
  section.AddPanel("Structure", html, Width::kWhole);
  section.Note("A constant or variable that only one node reads is drawn within that node.");
  if (!drawer.has_closed()) return;
  section.Note(fmt::format(
      "The structure has room for about {} boxes, so some inner scopes and functions do not open.",
      WithCommas(kMostBoxesInAll)));
}

}  // namespace tfdig::report
