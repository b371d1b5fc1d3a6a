// What figures tell the script: their details, which page/details.js shows alike for a pointer, the
// keyboard and a finger, and their data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/report/html.h"

namespace tfdig::report {

// One without a value is left out.
struct Detail {
  std::string label;
  std::string value;
};

// The attribute that makes an element a mark. It is a `title`, so a notebook shows it too: a line
// for the heading and for each detail, with a tab after the label.
Html Details(std::string_view heading, const std::vector<Detail>& details = {});
// The same for what a search finds, by its heading and by the values of `names`.
Html ItemDetails(std::string_view heading, std::vector<Detail> names,
                 const std::vector<Detail>& details);

// The attributes of a figure that is one stop for Tab, and in which the arrow keys move.
Html Focusable(std::string_view name);
// The same for one in which they move among marks.
Html HoldsMarks(std::string_view name);

// For a figure that page/axis.js zooms and pans.
Html ZoomButtons();
Html ZoomHint();

// JSON, as page/packed.js takes it once it is in base64.
std::string Gzipped(std::string_view json);

}  // namespace tfdig::report
