// The kind and the target `parquet`. pyarrow does the format: in this process if it is Python's,
// and otherwise in one that is started for it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tfdig/artifact/family.h"
#include "tfdig/dataset/batch.h"

namespace tfdig {

Family ParquetFamily();

struct ParquetEngine {
  // The result is read once at most.
  dataset::DatasetPtr (*read)(SourcePtr source, const Selection& columns);
  // Returns the number of rows. `name` is for messages.
  uint64_t (*write)(std::unique_ptr<dataset::BatchReader> batches, const std::string& compression,
                    Sink& out, const std::string& name);
};
// For the whole process, before any work.
void SetParquetEngine(ParquetEngine engine);

// The work of the started process, on its standard streams. Returns its exit status.
int ServeParquet(const std::vector<std::string>& arguments);

}  // namespace tfdig
