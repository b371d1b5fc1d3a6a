// Parquet as a dataset. pyarrow does the format, so it works only within Python.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/rows/batch.h"
#include "tfdig/rows/write.h"

namespace tfdig::dataset {

struct ParquetEngine {
  // The result is read once at most.
  RowSourcePtr (*read)(SourcePtr source, const Selection& columns);
  // Returns the number of rows. `name` is for messages.
  uint64_t (*write)(std::unique_ptr<BatchReader> batches, const std::string& compression, Sink& out,
                    const std::string& name);
};
// For the whole process, before any work.
void SetParquetEngine(ParquetEngine engine);

Match SniffParquet(Input& input);
// Columns that `columns` does not keep are not read, so their types do not matter.
RowSourcePtr OpenParquet(Input& input, const Selection& columns);
// `compression` is pyarrow's name. Returns the number of rows.
uint64_t WriteParquet(RowSources sources, Output& output, const WritePlan& options,
                      const std::string& compression);

}  // namespace tfdig::dataset
