// ls, cat, stats and verify for any kind that holds named tensors.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/artifact/context.h"
#include "tfdig/base/findings.h"
#include "tfdig/tensor/store.h"

namespace tfdig {

// What --select and --exclude keep. Throws if they keep nothing.
std::vector<const TensorInfo*> SelectedTensors(const TensorStore& store, const Options& options);

// For verbs that need no values, and so are not stopped by a missing file.
void WarnOfFiles(const TensorStore& store, const Context& context);

Table ListTensors(const TensorStore& store, const Options& options);
void CatTensors(const TensorStore& store, const std::optional<std::string>& name,
                const Options& options, Sink& out);
Findings TensorStats(const TensorStore& store, const Context& context);

// Checks every tensor, on every core, and returns the names of those that cannot be read whole.
std::vector<std::string> FindDamagedTensors(const TensorStore& store, const OnDamage& on_damage);
// The same, with the key "damaged".
Findings VerifyTensors(const TensorStore& store, const OnDamage& on_damage);

}  // namespace tfdig
