// Parquet as a dataset. pyarrow does the format, so it works only within Python.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/io/shard_name.h"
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
// Throws, with `file`, where there is none.
const ParquetEngine& ParquetEngineFor(const std::string& file);

// A file, a folder, a glob or name@N. Columns that `columns` does not keep are not read, so their
// types do not matter. A TensorFlow Datasets folder gives a RecordSet, and alone heeds `options`.
RowSourcePtr OpenParquet(Input& input, const Selection& columns, const RowOptions& options = {},
                         const OnNote& note = IgnoreNote);

// `compression` is pyarrow's name. Returns the number of rows.
uint64_t WriteParquet(RowSources sources, Output& output, const WritePlan& options,
                      const std::string& compression);

// The shards of "train.parquet" are "train-00000-of-00004.parquet" and so on.
ShardName ParquetShards(const std::string& name, int count);

// Whether its columns came from Parquet, and so have the types that someone chose.
bool IsParquet(const RowSource& dataset);

}  // namespace tfdig::dataset
