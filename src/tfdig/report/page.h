// A whole report.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/report/section.h"
#include "tfdig/verbs/family.h"

namespace tfdig::report {

// A section for each source, after one of their changes if they are two profiles or two heaps.
// `after_each` is called when a source's section is drawn.
std::vector<Section> DrawSections(Sources sources, const std::function<void(Section&)>& after_each);

std::string PageHtml(const std::vector<Section>& sections);

}  // namespace tfdig::report
