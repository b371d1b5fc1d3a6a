// Writing datasets. Several sources follow one another, and each is read once, unless its schema
// must first be found. The caller commits the output.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "tfdig/artifact/family.h"
#include "tfdig/dataset/dataset.h"
#include "tfdig/dataset/item_sink.h"
#include "tfdig/dataset/record_text.h"
#include "tfdig/io/output.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {

using Datasets = std::span<const DatasetPtr>;

struct WriteOptions {
  Compression compression = Compression::kNone;
  std::optional<size_t> shards;  // if given, a TFRecord output is a set, even of one
  std::optional<uint64_t> shuffle_seed;
  RowRange range;  // over all sources, before the shuffle
  Selection columns;
  bool casts_to_float32 = false;  // an Example may then change a number's whole part
  int snapshot_version = 2;
  std::string snapshot_name = "tfdig";                // for version 1
  std::shared_ptr<const RecordSchema> record_schema;  // for JSON Lines
  OnDamage on_damage;  // if set, damaged rows are left out; otherwise they are an error
  std::function<void(const std::string&)> note = [](const std::string&) {};
};

// From the flags of the same names.
WriteOptions WriteOptionsOf(const Context& context);
// --select, --exclude, --skip, --limit and --shuffle.
std::vector<Flag> RowFlags();
std::vector<DatasetPtr> DatasetsOf(Sources sources);

// Each returns the number of rows written.

// Records are copied, and so is a lone column of strings named kRecordColumn. Other elements become
// Examples.
uint64_t WriteTfRecord(Datasets sources, Output& output, const WriteOptions& options);
uint64_t WriteSnapshot(Datasets sources, Output& output, const WriteOptions& options);
uint64_t WriteJsonLines(Datasets sources, Output& output, const WriteOptions& options);

// The Python that loads what WriteSnapshot wrote.
std::string LoadingCall(const std::string& path, const WriteOptions& options);

// A tensor for each column, with the rows as its first dimension, kept in scratch files. Throws,
// naming them, if some columns are not dense numbers of one shape.
std::unique_ptr<TensorStore> StackColumns(Datasets sources, const WriteOptions& options);
// The reverse. `store` must outlive the result.
DatasetPtr UnstackColumns(const TensorStore& store, const Selection& columns);

// What the writers share.

// Encodes the rows of each source in parallel, and sends them through the shuffle to `sink`.
uint64_t Pump(Datasets sources, const std::function<EncoderFactory(const Dataset&)>& encoder_of,
              ItemSinkPtr sink, const WriteOptions& options);
// The selected columns, wide enough for every source.
Schema MergedSchema(Datasets sources, const Selection& columns);
// Gives `encode` a present cell for each field of `schema`; an absent one is made empty.
using CellsEncoder = std::function<void(std::span<const Cell* const> cells, std::string& out)>;
EncoderFactory EncodeCells(const Dataset& source, const Schema& schema, CellsEncoder encode);

}  // namespace tfdig::dataset
