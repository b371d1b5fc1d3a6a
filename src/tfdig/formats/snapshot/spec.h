// The element spec that is saved beside a snapshot, a StructuredValue.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/rows/schema.h"

namespace tfdig::dataset {

// For a spec with types other than dense, sparse and ragged tensors, only `foreign_spec` is set.
Schema ParseSpec(std::string_view bytes, const std::string& file);
// With no structure, the fields must be sorted by name.
std::string SerializeSpec(const Schema& schema);

}  // namespace tfdig::dataset
