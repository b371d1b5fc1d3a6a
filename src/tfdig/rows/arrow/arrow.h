// Datasets to and from Arrow's C interfaces. docs/formats/dataset.md has the table of types.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>

#include "tfdig/arrow_abi.h"
#include "tfdig/rows/batch.h"

namespace tfdig::dataset {

// Keys of a field's metadata, for what its Arrow type does not show. With them, a column comes back
// from Arrow, or from a Parquet file that pyarrow wrote, as it was.
constexpr std::string_view kDTypeKey = "tfdig.dtype";
constexpr std::string_view kLayoutKey = "tfdig.layout";  // as LayoutName, or "feature_list"
constexpr std::string_view kRaggedRankKey = "tfdig.ragged_rank";
constexpr std::string_view kSplitsKey = "tfdig.splits_dtype";
constexpr std::string_view kShapeKey = "tfdig.shape";  // of a sparse field, as "2,-1"

constexpr std::string_view kClassNamesKey = "tfdig.class_names";  // a JSON array
constexpr std::string_view kImageKey = "tfdig.image";  // dtype and channels, as "uint8,3"

// The format string of a dtype that ArrowStorage gives.
std::string_view ArrowFormat(const DType& storage);
// The reverse, for numbers and bools; null for any other format.
const DType* DTypeOfArrowFormat(std::string_view format);

// Each fills `out`, which the caller releases. Nothing is copied, and arrays outlive their stream.
// A schema and a batch are structs with a child for each field.
void ExportSchema(const Schema& schema, ArrowSchema* out);
void ExportBatch(Batch batch, ArrowArray* out);
// An exception becomes an error number and a message. `on_error` gets it first, so that a caller
// whose consumer fails can throw the original.
void ExportStream(std::unique_ptr<BatchReader> reader, ArrowArrayStream* out,
                  std::function<void(std::exception_ptr)> on_error = nullptr);

// Takes over `stream`, as a dataset that can be read once. `name` is for messages. Columns that
// `columns` does not keep are left out, so their types do not matter; it throws, naming them, if
// any other has no tensor's type. The stream's callbacks run on any thread, one at a time.
RowSourcePtr ImportStream(ArrowArrayStream* stream, std::string name,
                          const Selection& columns = {});

}  // namespace tfdig::dataset
