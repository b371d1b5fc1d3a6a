// Finding the rows of one uncompressed stream, and finding them again after damage.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/rows/files/compression.h"
#include "tfdig/rows/files/window.h"
#include "tfdig/rows/rows.h"

namespace tfdig::dataset {

struct RowFormat {
  Framing framing = Framing::kRecords;
  // The records of a row, or the items of its first frame. 0 takes frames with any number.
  size_t parts = 1;
  std::vector<int> dtypes;  // of those records, if known; they show where an element starts
};

// It checks the headers. The data's checksums are left to TakeRecord, which can run in parallel.
class Scanner {
 public:
  // `format` and `origin` must outlive the rows. `offset` is that of the stream's start.
  Scanner(StreamPtr stream, const RowFormat& format, const Origin& origin, uint64_t offset);

  // Adds rows until the chunk has `bytes`. False once the stream has ended.
  bool Scan(Chunk& chunk, size_t bytes);
  // Rows so far, damaged ones too.
  uint64_t count() const { return index_; }
  // The size of the row that the stream ended in. Its damage is the last that Scan gave.
  uint64_t cut_bytes() const { return cut_bytes_; }

 private:
  enum class Found { kRow, kBadHeader, kCut };

  Found MeasureRecords(uint64_t& size, size_t& part);
  Found MeasureFrames(uint64_t& size, uint64_t largest);
  bool Hold(uint64_t size);
  void ScanRow(Chunk& chunk);
  Problem ProblemHere(std::string cause) const;

  void RecoverRecords(Chunk& chunk, uint64_t header, size_t part);
  bool SeekRecord(bool& skipped_one);
  bool SkipRecord();
  bool AlignByDtypes();
  void RecoverFrames(Chunk& chunk, Found found);

  Window window_;
  const RowFormat& format_;
  const Origin& origin_;
  uint64_t index_ = 0;
  uint64_t cut_bytes_ = 0;
  bool ended_ = false;
  bool fault_told_ = false;
};

// Removes a record that Scanner found from the front of `bytes`, and returns its data. Throws
// damage if the checksum fails.
std::string_view TakeRecord(std::string_view& bytes);
// The same for a frame, which has none.
std::string_view TakeFrame(std::string_view& bytes);

// How many items a SnapshotRecord or SnapshotTensorMetadata has, up to `most`; 0 if it is neither.
size_t CountFrameItems(std::string_view frame, size_t most = SIZE_MAX);

}  // namespace tfdig::dataset
