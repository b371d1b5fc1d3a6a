// A part of a source, as a source of its own.
#pragma once

#include "tfdig/files.h"

namespace tfdig {

// The range must lie within `whole`.
SourcePtr WindowOf(SourcePtr whole, uint64_t start, uint64_t size, std::string name);

}  // namespace tfdig
