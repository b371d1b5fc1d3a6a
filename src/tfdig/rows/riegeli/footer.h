// What ArrayRecord adds to a Riegeli file: a footer that lists the chunks, and a postscript that
// says where the footer is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/rows/riegeli/reader.h"

namespace tfdig::riegeli {

// Where the chunks that have records lie, and which each has.
class ChunkList {
 public:
  void Reserve(size_t chunks) { starts_.reserve(chunks); }
  void Add(uint64_t start, uint64_t count);

  size_t size() const { return starts_.size(); }
  uint64_t start(size_t chunk) const { return starts_[chunk]; }
  // `chunk` may be size(), for the number of all records.
  uint64_t first_record(size_t chunk) const;
  // `record` must exist.
  size_t ChunkOf(uint64_t record) const;

 private:
  std::vector<uint64_t> starts_;
  std::vector<uint64_t> firsts_;  // empty while all chunks but the last have `group_` records
  uint64_t group_ = 0;
  uint64_t records_ = 0;
};

struct Footer {
  uint64_t start = 0;
  uint64_t records = 0;
  ChunkList chunks;
};

// Where the footer starts. Nothing unless the file ends with a sound postscript.
std::optional<uint64_t> FindFooter(const SourcePtr& source);
// Nothing in the same case. Throws damage if the footer is bad.
std::optional<Footer> ReadFooter(const SourcePtr& source);
Footer ParseFooter(const StoredChunk& chunk);

// Whether a chunk, whose records start with `bytes`, is a footer or a postscript. A file that has
// lost its end may still have them, and they are no records of the user's.
bool LooksLikeTrailer(const StoredChunk& chunk, std::string_view bytes);

class FooterWriter {
 public:
  void AddChunk(uint64_t start, uint64_t expanded_size, uint64_t count);
  // The records of the footer. `options` are as ArrayRecord's writer spells them.
  Records Finish(std::string_view options);
  uint64_t chunks() const { return chunks_; }

 private:
  Records entries_;
  uint64_t chunks_ = 0;
  uint64_t records_ = 0;
};

constexpr uint64_t kPostscriptCopies = 3;
Records Postscript(uint64_t footer_start);

}  // namespace tfdig::riegeli
