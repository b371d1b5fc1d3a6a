// ls, cat, stats and verify for any kind that holds named tensors.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/tensor/slices.h"
#include "tfdig/tensor/store.h"
#include "tfdig/verbs/context.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

// For verbs that need no values, and so are not stopped by a missing file.
void WarnOfFiles(const TensorStore& store, const Context& context);

Table ListTensors(const TensorStore& store, const Context& context);
void CatTensors(const TensorStore& store, const std::optional<std::string>& name,
                const Context& context, Sink& out);
Findings TensorStats(const TensorStore& store, const Context& context);

// Checks every tensor, and gives the key "damaged".
Findings VerifyTensors(const TensorStore& store, const OnDamage& on_damage);

// The row of `ls`.
Value DescribeTensor(const TensorStore& store, const TensorInfo& tensor);
// Its four fields, and "spec" as SaveV2 takes it.
Value DescribeSlice(const tensorflow::SaveSliceInfoDef& slice);

}  // namespace tfdig
