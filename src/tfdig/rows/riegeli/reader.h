// The records of a Riegeli file's chunks, plain or transposed, in any codec.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/rows/riegeli/chunks.h"

namespace tfdig::riegeli {

inline bool HasSignature(std::string_view head) { return head.starts_with(kMagic); }

// Records end to end.
struct Records {
  std::string sizes;  // a varint for each
  std::string bytes;

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    std::string_view rest = sizes;
    size_t at = 0;
    for (uint64_t size = 0; TakeVarint(rest, size); at += size)
      visit(std::string_view(bytes).substr(at, size));
  }
};

// Appends the records of a chunk whose hash has held. If it throws, `records` is as it was.
void AppendRecords(const StoredChunk& chunk, Records& records);
// The part of that for chunks of type 't'.
void AppendTransposed(const StoredChunk& chunk, Records& records);

// Checks the hashes of every chunk. A record lasts only for its call. Errors name the chunk, but
// not the file.
void ForEachRecord(std::string_view file, const std::function<void(std::string_view)>& visit);

// The first chunk that has records, with its hash checked. Nothing if damage comes first.
std::optional<StoredChunk> FirstChunk(const SourcePtr& source);
// The first record of that chunk that is not empty, if any.
std::string FirstRecord(const SourcePtr& source);

}  // namespace tfdig::riegeli
