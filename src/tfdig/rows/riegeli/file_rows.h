// The records of an ArrayRecord or Riegeli file as rows: in order, or by their number.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "tfdig/base/progress.h"
#include "tfdig/rows/files/file_index.h"

namespace tfdig::riegeli {

struct ReadPlan {
  bool needs_index = false;  // it is known to be ArrayRecord, so a missing footer is damage
  uint64_t first = 0;        // chunks before this record's may be passed over
  size_t read_size = kChunkSize;
  std::shared_ptr<Progress> progress;
};

// Chunks are checked and expanded on every core. Reading goes on after damage. `origin` must
// outlive the rows.
dataset::RowReaderPtr ReadRows(SourcePtr source, const dataset::Origin& origin, ReadPlan plan);

// The last chunks of many records that were expanded for some of them. Thread-safe.
class ChunkCache {
 public:
  using Rows = std::shared_ptr<const dataset::Chunk>;

  // Null if it is not there.
  Rows Find(const dataset::Origin& origin, uint64_t start);
  void Keep(Rows rows);

 private:
  std::mutex mutex_;
  std::deque<Rows> kept_;
  uint64_t bytes_ = 0;
};

// From the footer, or else from the header of each chunk. `origin` and `cache` must outlive it.
std::unique_ptr<dataset::FileTable> NewTable(const SourcePtr& source, const dataset::Origin& origin,
                                             bool needs_index, ChunkCache& cache);

}  // namespace tfdig::riegeli
