// Arrow's capsules, and pyarrow as the engine of Parquet.
#pragma once

#include "bridge.h"
#include "tfdig/rows/batch.h"

namespace tfdig::python {

struct ArrowBatches {
  std::shared_ptr<const void> owner;  // of what the reader refers to
  std::unique_ptr<dataset::BatchReader> reader;
};

// Takes over the stream of an "arrow_array_stream" capsule. Call it without the GIL.
dataset::RowSourcePtr ImportCapsule(nb::handle capsule, const std::string& name,
                                    const Selection& columns);

void BindArrow(nb::module_& module);

}  // namespace tfdig::python
