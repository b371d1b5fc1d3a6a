// A figure that shows one scope at a time, for page/views.js.
#pragma once

#include <string>
#include <vector>

#include "tfdig/report/html.h"
#include "tfdig/report/scopes.h"

namespace tfdig::report {

constexpr size_t kNoView = SIZE_MAX;

// The attribute that makes a button open a view. Nothing for kNoView.
Html Opens(size_t view);

// The way from the root, which is called `root`, to `scope`. `views` is by scope.
Html Breadcrumbs(const std::vector<Scope>& tree, size_t scope, const std::vector<size_t>& views,
                 std::string_view root);

// The first view shows first. `tools` go beside the search box.
// A search looks at the elements with `data-item`, in so many lines of their `title`.
Html ViewsHtml(const std::vector<Html>& views, std::string_view sought, const Html& tools = {});

}  // namespace tfdig::report
