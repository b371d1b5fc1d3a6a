// How a Riegeli file frames its chunks. docs/formats/dataset.md has the bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/io/sink.h"

namespace tfdig::riegeli {

constexpr uint64_t kBlockSize = 64 * kKiB;
// Where the chunk after the signature starts.
constexpr uint64_t kSignatureSize = 64;

// The hash in the first block's header, which is the same in every file.
constexpr std::string_view kMagic = "\x83\xaf\x70\xd1\x0d\x88\x4a\x3f";

[[nodiscard]] Error Broken(std::string cause);
// "chunk at offset 64", the place in a message.
std::string ChunkPlace(uint64_t start);

struct StoredChunk {
  uint64_t start = 0;
  char type = 0;
  uint64_t count = 0;          // of records
  uint64_t expanded_size = 0;  // of all of them
  uint64_t hash = 0;           // that the data should have
  Bytes data;
  bool has_bad_block = false;  // a block header within it is damaged, which costs no record

  // Throws damage unless the data has its hash.
  void CheckHash() const;
};

// It checks the headers. The data is left to CheckHash, which can run in parallel. Errors name no
// file or place.
class ChunkReader {
 public:
  // `offset` is the start of a chunk. No read is smaller than `read_size`.
  ChunkReader(SourcePtr source, uint64_t offset, size_t read_size)
      : source_(std::move(source)),
        size_(source_->size()),
        offset_(offset),
        read_size_(read_size) {}

  uint64_t offset() const { return offset_; }
  bool AtEnd() const { return offset_ >= size_; }

  // Throws damage, and stays where it is, if the chunk is cut or its header is bad.
  StoredChunk Next();
  // After that, moves to the next sound header, or to the end.
  void Recover();

 private:
  std::string_view View(uint64_t at, uint64_t size);
  Bytes Content(uint64_t at, uint64_t size, bool& has_bad_block);

  SourcePtr source_;
  uint64_t size_;
  uint64_t offset_;
  size_t read_size_;
  Bytes held_;
  uint64_t held_from_ = 0;
};

// A chunk's header and data, without block headers.
std::string FrameChunk(char type, uint64_t count, uint64_t expanded_size, std::string_view data);

// Starts a file with its signature. `out` must outlive it.
class ChunkWriter {
 public:
  explicit ChunkWriter(Sink& out);

  uint64_t offset() const { return offset_; }
  // Takes what FrameChunk made.
  void Write(std::string_view framed);
  void PadToBlock();

 private:
  Sink& out_;
  uint64_t offset_ = 0;
};

}  // namespace tfdig::riegeli
