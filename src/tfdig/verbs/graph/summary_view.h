// Summaries as Findings.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tfdig/graph/summary.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::graph {

// Null for 0.
Value DTypeValue(int dtype);
// `name`, `dtype` and `shape`.
Value EndpointValue(const Endpoint& endpoint);
Value EndpointList(const std::vector<Endpoint>& endpoints);
Table EndsTable(std::string title, const std::vector<Endpoint>& inputs,
                const std::vector<Endpoint>& outputs);

Value OpsValue(const std::map<std::string, uint64_t>& ops);
// Says which ops people are shown: those of the main signature, or else all.
std::string OpsTitle(const ModelSummary& summary);
// The most frequent first.
Text OpsText(const std::map<std::string, uint64_t>& ops, std::string title = "Ops");

// Adds the keys and blocks that graphs and SavedModels share.
void AddSummary(const ModelSummary& summary, Findings& findings);

}  // namespace tfdig::graph
