// Datasets: TFRecord and ArrayRecord sets, TensorFlow Datasets, tf.data snapshots and caches, and
// JSON Lines. open.h opens them, and loader.h gives batches for training.
//
// Failures throw tfdig::Error. Damage is thrown after the rows that precede it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/arrow_abi.h"
#include "tfdig/element.h"
#include "tfdig/error.h"
#include "tfdig/files.h"
#include "tfdig/selection.h"

namespace tfdig::dataset {

enum class RecordType { kExample, kSequenceExample, kTensor, kBytes };
enum class Compression { kNone, kGzip, kZlib, kSnappy };

// Of the chunks of an ArrayRecord or Riegeli file.
enum class ChunkCodec { kNone, kZstd, kSnappy };

struct RowOptions {
  std::optional<RecordType> record_type;  // judged on the first records, if not given
  std::string split;                      // of a TensorFlow Datasets folder
  std::vector<const DType*> dtypes;       // of a snapshot's stored components
  std::optional<size_t> cycle_length;     // how many of a snapshot's shards take turns
  std::string run;                        // another run of a snapshot than its metadata names
  bool reads_once = false;                // so that a pipe need not be copied to a scratch file
  // The columns of Examples, each as "NAME=DTYPE[SIZES]", such as "tokens=int64[?]". Nothing is
  // then read to find the schema, and a record that does not fit it is damage.
  std::vector<std::string> features;
};

// Whole rows of one file, which can be read apart from the rest. It is plain data: another process
// opens the dataset by the same path and options, and reads the split.
struct FileSplit {
  std::string file;
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;

  bool operator==(const FileSplit&) const = default;
};

// How many rows to pass over, and then to read.
struct RowRange {
  uint64_t skip = 0;
  uint64_t limit = UINT64_MAX;
};

// Use a reader from one thread at a time. It keeps its dataset alive, and checks rows ahead on
// every core. What it returns lasts until the next call of Next.
class ElementReader {
 public:
  virtual ~ElementReader() = default;

  // Moves to the first or the next row. False at the end.
  virtual bool Next() = 0;
  // A cell for each field of the schema.
  virtual const Element& element() = 0;
  // Of a file of records: the record itself. It needs no schema, and so no first pass.
  virtual std::string_view record() = 0;
  // Of a snapshot of version 1: the row's serialized SnapshotTensorMetadata. Only snappy files
  // store one; for the others, it is what they would store.
  virtual std::string tensor_metadata() = 0;
};

// An Arrow array, whose type docs/formats/dataset.md gives for each field. It owns its memory.
struct Array {
  int64_t length = 0;
  int64_t null_count = 0;
  std::vector<Bytes> buffers;  // in Arrow's order; validity comes first, and is empty with no nulls
  std::vector<Array> children;
};

struct Batch {
  int64_t rows = 0;
  std::vector<Array> columns;
};

// The fastest way to read: batches are decoded on every core. Use it from one thread at a time.
class BatchReader {
 public:
  virtual ~BatchReader() = default;

  // Of the columns of a batch.
  virtual const Schema& schema() const = 0;
  // Never an empty batch; nothing at the end.
  virtual std::optional<Batch> Next() = 0;
};

struct BatchOptions {
  Selection columns;
  size_t rows = 0;  // in each batch, less any that are damaged; 0 for a few MiB
  RowRange range;
};

// Yields elements, each valid until the next call, and then null.
using ElementSource = std::function<const Element*()>;

class DatasetState;

// Immutable, cheap to copy, and thread-safe. It keeps its files open.
class Dataset {
 public:
  explicit Dataset(std::shared_ptr<DatasetState> state) : state_(std::move(state)) {}

  // Elements that a program makes. `open` is called for each reading, and what it gives may be
  // called from any thread, one call at a time. A cell that does not fit `schema` is an error.
  static Dataset FromElements(Schema schema, std::function<ElementSource()> open);
  // Takes over `stream`. The result can be read once.
  static Dataset FromArrow(ArrowArrayStream* stream);

  // Where no spec is stored, the first call reads the data.
  const Schema& schema() const;
  // Reads the data, unless the count is recorded or indexed.
  uint64_t Count() const;

  std::unique_ptr<ElementReader> Elements(RowRange range = {}) const;
  std::unique_ptr<BatchReader> Batches(const BatchOptions& options = {}) const;
  // The same batches for Arrow's consumers. The caller releases `out`, and nothing is copied.
  void ExportArrow(ArrowArrayStream* out, const BatchOptions& options = {}) const;
  // It owns its values. The first call reads the data once, or else the indexes beside it.
  Element At(uint64_t number) const;
  // Those rows, in that order, as a dataset. None is read until that is.
  Dataset Take(std::vector<uint64_t> numbers) const;
  // The same for `count` rows from `first` on. `step` may be negative.
  Dataset Slice(uint64_t first, uint64_t count, int64_t step = 1) const;
  // A row for each item of the sequence `name`, with the other columns repeated.
  Dataset Explode(const std::string& name) const;

  // Together they hold each row once. Plain TFRecord files are cut into splits of about `bytes`.
  std::vector<FileSplit> Splits(uint64_t bytes) const;
  // The rows of one of those.
  Dataset Part(FileSplit split) const;
  // Leaves damaged rows out, and tells `on_damage` of them within the calls that read.
  Dataset SkippingDamage(OnDamage on_damage) const;

  // Not for callers.
  DatasetState& state() const { return *state_; }

 private:
  std::shared_ptr<DatasetState> state_;
};

struct WriteOptions {
  std::string format;    // as for `convert --to`; if empty, by the extension
  bool replace = false;  // an earlier output
  Compression compression = Compression::kNone;
  std::optional<size_t> shards;
  std::optional<uint64_t> shuffle_seed;
  Selection columns;
  int snapshot_version = 2;  // 1 is for the legacy op
  OnNote on_note = IgnoreNote;
  // These two are for ArrayRecord and Riegeli, which take no `compression`.
  ChunkCodec codec = ChunkCodec::kZstd;
  size_t group_size = 1;  // the records in each chunk of an ArrayRecord file
};
// The output appears whole or not at all. Returns the number of rows.
uint64_t Write(const Dataset& dataset, const std::string& path, const WriteOptions& options = {});

}  // namespace tfdig::dataset
