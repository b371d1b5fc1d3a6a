// What a format of datasets supplies: its rows, and a decoder for them.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tfdig/rows/element.h"
#include "tfdig/rows/rows.h"

namespace tfdig::dataset {

// Not thread-safe; make one for each chunk or thread.
class Decoder {
 public:
  virtual ~Decoder() = default;
  // A cell for each field of the dataset. It lasts until the next call, and borrows from the row.
  virtual const Element& Decode(const Row& row) = 0;
  // The only columns that may be present in the last element. Null if any may be.
  virtual const std::vector<size_t>* filled() const { return nullptr; }
};

// What the values of one column have been.
struct Observed {
  Field field;  // the narrowest that fits them all, with no name
  uint64_t count = 0;
  uint64_t bytes = 0;  // canonical

  void Add(const Cell& cell);
  void Merge(const Observed& other);
};

struct RowRun {
  uint64_t first = 0;
  uint64_t count = 0;
};

// Finds rows by their number. Thread-safe.
class RowIndex {
 public:
  virtual ~RowIndex() = default;
  virtual uint64_t size() const = 0;
  // Adds `count` rows from `first` on, which must exist. Decoding them checks their content.
  virtual void Read(uint64_t first, uint64_t count, Chunk& chunk) const = 0;
  // Visits the rows of many runs, which is quickest if they ascend. A row lasts only for its call,
  // and none may be used if this throws.
  virtual void ReadRuns(std::span<const RowRun> runs,
                        const std::function<void(const Row&)>& visit) const;
};

// Thread-safe.
class RowSource {
 public:
  explicit RowSource(std::string path) : path_(std::move(path)) {}
  virtual ~RowSource() = default;

  // For messages.
  const std::string& path() const { return path_; }

  // Where no spec is stored, the first call reads the data, and passes over damage.
  const Schema& schema() const;
  // Spares that reading, for a schema found elsewhere. It does nothing once there is one.
  void AdoptSchema(Schema schema) const;
  // The names of the fields, which some datasets know without that.
  virtual std::vector<std::string> Names() const { return schema().Names(); }

  // All rows in order. What is wrong with the whole, such as its count, comes last as damage.
  virtual RowReaderPtr Rows() const = 0;
  // The first call may need the schema, so make one before starting tasks that make their own.
  virtual std::unique_ptr<Decoder> NewDecoder() const = 0;
  // Decodes every element.
  virtual std::vector<Observed> Observe(const OnDamage& on_damage) const;
  // Throws for a row what `verify` would report.
  virtual std::function<void(const Row&)> NewChecker() const;

  // Together they hold each row once, in the order of the files. Plain TFRecord files are cut into
  // splits of about `bytes`. Throws damage if the dataset is known to be incomplete.
  virtual std::vector<FileSplit> Splits(uint64_t bytes) const;
  virtual RowReaderPtr RowsOf(const FileSplit& split) const;

  // Of one split alone, which may spare reading the others.
  virtual Schema SchemaOf(const FileSplit& /*split*/) const { return schema(); }
  // The files that it stands on.
  virtual std::vector<std::string> Files() const { return {}; }
  // Whether a decoder needs no schema, as its cells come with their own types.
  virtual bool describes_itself() const { return false; }
  // See ElementReader.
  virtual std::string TensorMetadataOf(const Row& row) const;

  // Runs a task on every row, in any order, which lets it inflate several files at once. Finishes
  // and `on_damage` still run one at a time, and damage comes in the order of the files.
  virtual void Survey(const ChunkTask& task, const OnDamage& on_damage) const;

  // The first call makes it, which may read the data once, and throws at damage.
  const RowIndex& index() const;
  // How many rows there are. It reads them only if it must, and then throws at damage.
  virtual uint64_t Count() const;
  // Of a view, the dataset that it takes its rows from.
  virtual const RowSource& underlying() const { return *this; }

 protected:
  virtual Schema FindSchema() const = 0;
  // By default the rows are copied to a scratch file.
  virtual std::unique_ptr<RowIndex> NewIndex() const;

 private:
  std::string path_;
  mutable std::mutex schema_mutex_;
  mutable std::optional<Schema> schema_;
  mutable std::mutex index_mutex_;
  mutable std::unique_ptr<RowIndex> index_;
};
using RowSourcePtr = std::shared_ptr<const RowSource>;

// Some columns of a dataset, in an order of the caller's. Thread-safe.
class ColumnPicker {
 public:
  // Visits the present cells of a row, by their position among the picked, in time that does not
  // grow with the absent ones. Not thread-safe.
  class Reader {
   public:
    explicit Reader(const ColumnPicker& picker)
        : picker_(picker), decoder_(picker.dataset_.NewDecoder()) {}

    template <typename Visit>
    void ForEachCell(const Row& row, const Visit& visit) {
      const Element& element = decoder_->Decode(row);
      for (const size_t i : Present(element)) visit(i, element[picker_.columns_[i]]);
    }

   private:
    const std::vector<size_t>& Present(const Element& element);

    const ColumnPicker& picker_;
    std::shared_ptr<Decoder> decoder_;
    std::vector<size_t> present_;
  };

  // `columns` are positions in the dataset, or kNoField.
  ColumnPicker(const RowSource& dataset, std::vector<size_t> columns);

 private:
  const RowSource& dataset_;
  std::vector<size_t> columns_;
  std::vector<size_t> picked_as_;  // by position in the dataset
};

// Checks every row, and returns how many are intact.
uint64_t CountIntact(const RowSource& dataset, const OnDamage& on_damage);

// The task that adds each element to `columns`, which has an entry for each field.
ChunkTask Observer(std::function<std::unique_ptr<Decoder>()> new_decoder,
                   std::vector<Observed>& columns);

// For rows that are a PackCell of each field.
std::unique_ptr<Decoder> NewUnpacker(size_t fields);

// A dataset of elements that a program makes, for the writers. `open` is called for each reading,
// and the writers read once. A cell that does not fit `schema` is an error.
RowSourcePtr FromElements(std::string name, Schema schema, std::function<ElementSource()> open);

}  // namespace tfdig::dataset
