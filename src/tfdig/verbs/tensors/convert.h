// `convert` and `repair` for tensors: plan the edits, write, and say what happened.
#pragma once

#include <string>
#include <vector>

#include "tfdig/tensor/views/edits.h"
#include "tfdig/tensor/writer.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

// The flags that say what becomes of each tensor, wherever it goes, and their meaning.
std::vector<Flag> ViewFlags();
EditRequest ReadEdits(const Context& context);
// What --dry-run prints.
Findings DescribePlan(const std::vector<Edit>& edits, bool several_sources);

// The flags that a conversion to that format reads.
std::vector<Flag> EditFlags(const TensorWriter& format);

Findings ConvertTensors(const std::vector<const TensorStore*>& sources, const TensorWriter& format,
                        const std::string& destination, const Context& context);

// `problems` are those met in opening the store, and `unlisted` the tensors known to be lost there.
Findings RepairTensors(const TensorStore& store, std::vector<Problem> problems,
                       std::vector<std::string> unlisted, const TensorWriter& format,
                       const std::string& destination, const Context& context);

}  // namespace tfdig
