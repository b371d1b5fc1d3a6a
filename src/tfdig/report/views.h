// A figure that shows one scope at a time, for page/views.js.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/report/html.h"
#include "tfdig/report/scopes.h"
#include "tfdig/report/section.h"

namespace tfdig::report {

constexpr size_t kNoView = SIZE_MAX;

// The attribute that makes a button open a view. Nothing for kNoView.
Html Opens(size_t view);

// The way from the root, which is called `root`, to `scope`. `views` is by scope.
Html Breadcrumbs(const std::vector<Scope>& tree, size_t scope, const std::vector<size_t>& views,
                 std::string_view root);

// The first view shows first. `tools` go beside the search box.
// A search looks at the elements that have ItemDetails.
Html ViewsHtml(std::string_view name, const std::vector<Html>& views, std::string_view sought,
               const Html& tools = {});

// Lets a search find what is not drawn. The element around such an item stands in for it.
class HiddenItems {
 public:
  // `details` gives ItemDetails. It is not called once there are too many items.
  Html Add(const std::function<Html()>& details);
  // Says so if there were too many.
  void NoteLimit(std::string_view figure, Section& section) const;

 private:
  size_t count_ = 0;
};

}  // namespace tfdig::report
