// Elements or records as they are stored, and work on them that uses every core.
//
// Finding where rows begin is cheap and serial. Checking and decoding them is dear, so that is done
// a chunk at a time in parallel, and the results are put back in order.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/sizes.h"
#include "tfdig/dataset.h"

namespace tfdig::dataset {

// Where rows come from, for messages.
struct Origin {
  std::string file;
  std::string_view noun;  // "record", "element" or "line"; a literal
  bool has_offsets = true;
  bool has_indexes = true;  // false for a range that starts within a file
  bool is_bare = false;     // its rows are records with no framing, whose checksums have held
};

struct Row {
  std::string_view bytes;  // with its framing; only the dataset's own decoder can read it
  const Origin* origin = nullptr;
  uint64_t index = 0;               // within the file
  uint64_t offset = 0;              // in the uncompressed stream
  const Problem* damage = nullptr;  // set for a gap, which has no bytes

  // "record 7 at offset 540"
  std::string Place() const;
};

// The most bytes and rows that readers put into a chunk, unless one row is larger.
constexpr size_t kChunkBytes = 1 * kMiB;
constexpr size_t kChunkRows = 16384;

struct Chunk {
  std::vector<Row> rows;
  std::vector<std::shared_ptr<const void>> owners;  // of all that the rows point to
  size_t bytes = 0;

  bool IsFull(size_t most_bytes = kChunkBytes) const {
    return bytes >= most_bytes || rows.size() >= kChunkRows;
  }
  void Add(const Row& row) {
    rows.push_back(row);
    bytes += row.bytes.size();
  }
  void AddDamage(Problem problem);
  // Makes the rows, of which only the sizes count so far, the successive parts of `text`.
  void Adopt(std::string text);
  // Visits each row, and leaves the chunk empty.
  void Drain(const std::function<void(const Row&)>& visit);
};

// Not thread-safe. It must not outlive its dataset.
class RowReader {
 public:
  virtual ~RowReader() = default;
  // Fills an empty chunk. False at the end.
  virtual bool Next(Chunk& chunk) = 0;
};
using RowReaderPtr = std::unique_ptr<RowReader>;

// Counts `range` down as it goes. A chunk ends with `rows` rows or once it has `bytes` bytes.
RowReaderPtr Regroup(RowReaderPtr reader, RowRange& range, size_t rows = kChunkRows,
                     size_t bytes = 1);

// The rows of one chunk, for a task.
class RowSpan {
 public:
  RowSpan(const Chunk& chunk, bool stops_at_damage)
      : chunk_(chunk), stops_at_damage_(stops_at_damage) {}

  const Chunk& chunk() const { return chunk_; }
  // Calls `work` for each row, and gives its errors their file and place. A row for which it
  // throws must leave no trace in the result.
  void ForEach(const std::function<void(const Row&)>& work);
  std::vector<Error> TakeErrors() { return std::move(errors_); }

 private:
  const Chunk& chunk_;
  bool stops_at_damage_;
  std::vector<Error> errors_;
};

using ChunkTask = std::function<Finish(RowSpan& rows)>;

// Runs a task, and returns its Finish followed by the reporting of its errors.
Finish RunTask(const ChunkTask& task, const Chunk& chunk, const OnDamage& on_damage);

// One reading. With a null `on_damage`, the first damage is thrown after the rows before it have
// been finished. No thread runs between calls.
class Pass {
 public:
  // `row_weight` is what the result of even an empty row takes, in bytes.
  Pass(RowReaderPtr reader, ChunkTask task, OnDamage on_damage, size_t row_weight = 0);

  void RunToEnd();
  // Runs the next Finish alone, for callers that pull. False at the end.
  bool Step();

 private:
  void RunWave(uint64_t most_bytes, const std::function<void(Finish)>& deliver);

  RowReaderPtr reader_;  // null after the end
  ChunkTask task_;
  OnDamage on_damage_;
  size_t row_weight_;
  uint64_t wave_bytes_ = kChunkBytes;  // it grows, so that the first rows come soon
  std::deque<Finish> waiting_;
};

// Byte strings end to end.
struct Items {
  std::string bytes;
  std::vector<size_t> ends;

  std::string_view operator[](size_t i) const {
    const size_t start = i == 0 ? 0 : ends[i - 1];
    return std::string_view(bytes).substr(start, ends[i] - start);
  }
  std::string_view Whole() const { return {bytes.data(), ends.empty() ? 0 : ends.back()}; }
};

// Appends what a row becomes. One is made for each chunk, so it may keep state, and it may refer to
// its factory's.
using RowEncoder = std::function<void(const Row& row, std::string& out)>;
using EncoderFactory = std::function<RowEncoder()>;

// The task that makes an item of each row, and hands those of each chunk to `take`, in order.
ChunkTask EncodeRows(EncoderFactory factory, std::function<void(Items&)> take);

}  // namespace tfdig::dataset
