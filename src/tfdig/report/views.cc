#include "tfdig/report/views.h"

#include "tfdig/base/strings.h"
#include "tfdig/report/details.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostHiddenItems = 30'000;

}  // namespace

Html HiddenItems::Add(const std::function<Html()>& details) {
  return ++count_ > kMostHiddenItems ? Html() : Html("<u hidden{}></u>", details());
}

void HiddenItems::NoteLimit(std::string_view figure, Section& section) const {
  if (count_ <= kMostHiddenItems) return;
  section.Note(fmt::format("A search of the {} finds only {} of the {} names that are not drawn.",
                           figure, WithCommas(kMostHiddenItems), WithCommas(count_)));
}

Html Opens(size_t view) { return view == kNoView ? Html() : Html(" data-opens='{}'", view); }

Html Breadcrumbs(const std::vector<Scope>& tree, size_t scope, const std::vector<size_t>& views,
                 std::string_view root) {
  const auto label = [&](size_t at) {
    if (at != 0) return tree[at].label;
    return tree[0].path.empty() ? std::string(root) : std::string(root) + ": " + tree[0].path;
  };
  Html crumbs("<b>{}</b>", label(scope));
  for (size_t at = tree[scope].parent; at != kNoScope; at = tree[at].parent) {
    crumbs = Html("<button{}>{}</button> / {}", Opens(views[at]), label(at), crumbs);
  }
  return Html("<p class='crumbs'>{}</p>", crumbs);
}

Html ViewsHtml(std::string_view name, const std::vector<Html>& views, std::string_view sought,
               const Html& tools) {
  Html html(
      "<div class='views'><div class='tools'><input class='find' type='search' "
      "placeholder='Find {}' aria-label='Find {}'><output class='found'></output>{}"
      "<button class='back' disabled>Back</button></div><div class='stage'{}>{}</div>\n",
      sought, sought, tools, HoldsMarks(name), views.front());
  for (const Html& view : views) html.Add("<template>{}</template>\n", view);
  return html.Add("</div>");
}

}  // namespace tfdig::report
