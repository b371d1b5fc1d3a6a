// `convert` and `repair` for tensors: plan the edits, write, and say what happened.
#pragma once

#include <string>
#include <vector>

#include "tfdig/base/findings.h"
#include "tfdig/checkpoint/edits.h"

namespace tfdig::checkpoint {

Findings ConvertTensors(const std::vector<const TensorStore*>& sources, TensorFormat format,
                        const std::string& destination, const Context& context);

// `problems` are those met in opening the store, and `unlisted` the tensors known to be lost there.
Findings RepairTensors(const TensorStore& store, std::vector<Problem> problems,
                       std::vector<std::string> unlisted, TensorFormat format,
                       const std::string& destination, const Context& context);

}  // namespace tfdig::checkpoint
