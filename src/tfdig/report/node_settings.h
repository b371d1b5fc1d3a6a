// The attributes and inputs of a node, in words.
#pragma once

#include <string>
#include <vector>

#include "tfdig/graph/ops.h"
#include "tfdig/report/details.h"

namespace tfdig::report {

// Its attributes with their defaults, less those that only give types or are TensorFlow's own
// business. A small constant has its value.
std::vector<Detail> SettingsOf(const graph::OpCatalog& ops, const graph::NodeDef& node);

// What the op calls each data input, such as "filter" or "values 2". Too few if it is unknown.
std::vector<std::string> InputLabels(const graph::OpCatalog& ops, const graph::NodeDef& node);

}  // namespace tfdig::report
