// Writing datasets. Several sources follow one another, and each is read once, unless its schema
// must first be found. The caller commits the output.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "tfdig/io/output.h"
#include "tfdig/rows/item_sink.h"
#include "tfdig/rows/record_text.h"
#include "tfdig/rows/source.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {

using RowSources = std::span<const RowSourcePtr>;

struct WritePlan {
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
  OnNote note = IgnoreNote;
  ChunkCodec codec = ChunkCodec::kZstd;
  size_t group_size = 1;  // of ArrayRecord
};

// Each returns the number of rows written.

// Returns the number of rows written.
using RowWriter = uint64_t (*)(RowSources sources, Output& output, const WritePlan& options);

// A tensor for each column, with the rows as its first dimension, kept in scratch files. Throws,
// naming them, if some columns are not dense numbers of one shape.
std::unique_ptr<TensorStore> StackColumns(RowSources sources, const WritePlan& options);
// The reverse.
RowSourcePtr UnstackColumns(const TensorsPtr& tensors, const Selection& columns);

// What the writers share.

// Encodes the rows of each source in parallel, and sends them through the shuffle to `sink`.
uint64_t Pump(RowSources sources, const std::function<EncoderFactory(const RowSource&)>& encoder_of,
              ItemSinkPtr sink, const WritePlan& options);
// The selected columns, wide enough for every source.
Schema MergedSchema(RowSources sources, const Selection& columns);
// Gives `encode` a present cell for each field of `schema`; an absent one is made empty.
using CellsEncoder = std::function<void(std::span<const Cell* const> cells, std::string& out)>;
EncoderFactory EncodeCells(const RowSource& source, const Schema& schema, CellsEncoder encode);

}  // namespace tfdig::dataset
