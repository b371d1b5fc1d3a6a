#include "tfdig/report/views.h"

namespace tfdig::report {

Html Opens(size_t view) { return view == kNoView ? Html() : Html(" data-opens='{}'", view); }

Html Breadcrumbs(const std::vector<Scope>& tree, size_t scope, const std::vector<size_t>& views,
                 std::string_view root) {
  const auto label = [&](size_t at) {
    if (at != 0) return tree[at].label;
    return tree[0].path.empty() ? std::string(root) : std::string(root) + ": " + tree[0].path;
  };
  Html crumbs("<b tabindex='-1'>{}</b>", label(scope));
  for (size_t at = tree[scope].parent; at != kNoScope; at = tree[at].parent) {
    crumbs = Html("<button{}>{}</button> / {}", Opens(views[at]), label(at), crumbs);
  }
  return Html("<p class='crumbs'>{}</p>", crumbs);
}

Html ViewsHtml(const std::vector<Html>& views, std::string_view sought, const Html& tools) {
  Html html(
      "<div class='views'><div class='tools'><input class='find' type='search' "
      "placeholder='Find {}' aria-label='Find {}'><output class='found'></output>{}"
      "<button class='back' disabled>Back</button></div><div class='stage'>{}</div>\n",
      sought, sought, tools, views.front());
  for (const Html& view : views) html.Add("<template>{}</template>\n", view);
  return html.Add("</div>");
}

}  // namespace tfdig::report
