// Reading: at any offset from a Source, or once through from a Stream.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/base/bytes.h"
#include "tfdig/base/sizes.h"

namespace tfdig {

// The size of read that suits files, caches and remote stores alike.
constexpr size_t kChunkSize = 4 * kMiB;

// What tells one state of a file from another.
struct FileVersion {
  uint64_t identity = 0;  // stays when the file is written to, but not when it is replaced
  uint64_t size = 0;
  int64_t modified_ns = 0;

  bool operator==(const FileVersion&) const = default;
};

// Thread-safe. Make few, large reads, because it may be remote.
class Source {
 public:
  virtual ~Source() = default;
  // For messages.
  virtual const std::string& name() const = 0;
  virtual uint64_t size() const = 0;
  // Short only past size(). The bytes stay valid after the source is gone.
  virtual Bytes Read(uint64_t offset, size_t n) const = 0;
  // As the file is now. Nothing where it cannot change, or the store checks that itself.
  virtual std::optional<FileVersion> version() const { return std::nullopt; }
  // The best size of read for bytes that are looked at once and dropped.
  virtual size_t glance_size() const { return kChunkSize; }

  // Throws damage that says "truncated" if the range goes past the end.
  Bytes ReadExactly(uint64_t offset, uint64_t n) const;
  Bytes ReadAll() const { return Read(0, size()); }
};
using SourcePtr = std::shared_ptr<const Source>;

class Stream {
 public:
  virtual ~Stream() = default;
  // The next piece, which stays valid as long as it is held. Empty at the end, and only then.
  virtual Bytes Next() = 0;
};
using StreamPtr = std::unique_ptr<Stream>;

SourcePtr MemorySource(Bytes bytes, std::string name);
StreamPtr StreamOf(Bytes bytes);
// Up to `n` bytes from `offset`, in pieces of `chunk_size`.
StreamPtr StreamOf(SourcePtr source, uint64_t offset = 0, uint64_t n = UINT64_MAX,
                   size_t chunk_size = kChunkSize);
// All that is left, under the item size limit. `what` is for that message, such as "the profile".
Bytes ReadToEnd(Stream& stream, std::string_view what);

// Cuts a stream where the caller wants. It copies only what straddles two pieces.
class StreamReader {
 public:
  explicit StreamReader(StreamPtr stream) : stream_(std::move(stream)) {}

  // How many bytes have been taken or skipped.
  uint64_t offset() const { return offset_; }
  bool AtEnd() { return Peek(1).empty(); }
  // The next `n` bytes, fewer only at the end. Memory grows with what is there, not with `n`.
  Bytes Take(size_t n);
  // As Take, but it leaves the bytes, and the view lasts only until the next call.
  std::string_view Peek(size_t n) {
    return n <= piece_.size() ? piece_.view.substr(0, n) : Gather(n);
  }
  // At most `n` bytes, without copying. Empty only at the end.
  Bytes TakeSome(size_t n);
  // Returns how many there were.
  uint64_t Skip(uint64_t n);

 private:
  std::string_view Gather(size_t n);
  Bytes NextPiece();

  StreamPtr stream_;
  Bytes piece_;
  Bytes after_piece_;  // the rest of a piece whose start was copied into piece_
  uint64_t offset_ = 0;
};

}  // namespace tfdig
