// The first elements of a dataset, on a page.
#pragma once

#include "tfdig/report/section.h"
#include "tfdig/rows/source.h"

namespace tfdig::report {

// `columns` are positions in the dataset's schema. It passes over damage.
void DrawFirstElements(const dataset::RowSourcePtr& data, const std::vector<size_t>& columns,
                       Section& section);

}  // namespace tfdig::report
