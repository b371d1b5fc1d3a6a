#include "tfdig/rows/riegeli/chunks.h"

#include <highwayhash/c_bindings.h>

#include <algorithm>
#include <cstring>

#include "tfdig/base/strings.h"

namespace tfdig::riegeli {
namespace {

constexpr uint64_t kBlockHeaderSize = 24;
constexpr uint64_t kBlockRoom = kBlockSize - kBlockHeaderSize;
constexpr uint64_t kChunkHeaderSize = 40;
constexpr uint64_t kTypeOffset = 24;

uint64_t Hash(std::string_view data) {
  // The text "Riegeli/records\n", twice.
  alignas(32) static constexpr HHKey kKey = {0x2f696c6567656952, 0x0a7364726f636572,
                                             0x2f696c6567656952, 0x0a7364726f636572};
  return HighwayHash64(kKey, data.data(), data.size());
}

// Whether its first 8 bytes are the hash of the rest.
bool IsSoundHeader(std::string_view header) {
  return Load<uint64_t>(header.data()) == Hash(header.substr(8));
}

void SealHeader(char* header, size_t size) { Store(header, Hash({header + 8, size - 8})); }

// Where `size` bytes of content that start at `at` end, with the block headers among them.
uint64_t After(uint64_t at, uint64_t size) {
  return at + size + (size + (at + kBlockRoom - 1) % kBlockSize) / kBlockRoom * kBlockHeaderSize;
}

// A chunk takes at least a byte for each record, and ends in no block header.
uint64_t EndOfChunk(uint64_t start, uint64_t data_size, uint64_t count) {
  uint64_t least = start + count;
  if (least % kBlockSize - 1 < kBlockHeaderSize) least += kBlockHeaderSize + 1 - least % kBlockSize;
  return std::max(After(start, kChunkHeaderSize + data_size), least);
}

Error CutChunk() { return Broken("truncated: the file ends inside a chunk"); }

}  // namespace

Error Broken(std::string cause) { return Damaged({.cause = std::move(cause)}); }

std::string ChunkPlace(uint64_t start) { return fmt::format("chunk at offset {}", start); }

void StoredChunk::CheckHash() const {
  if (Hash(data.view) != hash) throw Broken("the checksum of its chunk's data fails");
}

std::string_view ChunkReader::View(uint64_t at, uint64_t size) {
  if (at < held_from_ || !Within(at - held_from_, size, held_.size())) {
    if (!Within(at, size, size_)) throw CutChunk();
    held_ = source_->Read(at, std::max<uint64_t>(size, read_size_));
    held_from_ = at;
  }
  return held_.view.substr(at - held_from_, size);
}

Bytes ChunkReader::Content(uint64_t at, uint64_t size, bool& has_bad_block) {
  if (size == 0) return {};
  std::string_view stored = View(at, After(at, size) - at);
  if (stored.size() == size) return {stored, held_.owner};
  const Buffer content(size);
  for (uint64_t done = 0; done < size;) {
    const bool is_header = at % kBlockSize == 0;
    const uint64_t count =
        is_header ? kBlockHeaderSize : std::min(size - done, kBlockSize - at % kBlockSize);
    if (is_header) {
      has_bad_block |= !IsSoundHeader(stored.substr(0, count));
    } else {
      std::memcpy(content.data() + done, stored.data(), count);
      done += count;
    }
    stored.remove_prefix(count);
    at += count;
  }
  return content.All();
}

StoredChunk ChunkReader::Next() {
  StoredChunk chunk{offset_};
  const Bytes header = Content(offset_, kChunkHeaderSize, chunk.has_bad_block);
  if (!IsSoundHeader(header.view)) throw Broken("the checksum of a chunk's header fails");
  const auto size = Load<uint64_t>(header.data() + 8);
  chunk.hash = Load<uint64_t>(header.data() + 16);
  chunk.type = header.view[kTypeOffset];
  chunk.count = Load<uint64_t>(header.data() + kTypeOffset) >> 8;
  chunk.expanded_size = Load<uint64_t>(header.data() + 32);
  if (size > size_) throw CutChunk();
  const uint64_t end = EndOfChunk(offset_, size, chunk.count);
  if (end > size_) throw CutChunk();
  CheckItemSize(size, "a chunk");
  chunk.data = Content(After(offset_, kChunkHeaderSize), size, chunk.has_bad_block);
  offset_ = end;
  return chunk;
}

// Riegeli itself goes by the next block header, and so loses up to a block of sound chunks.
void ChunkReader::Recover() {
  read_size_ = std::max<size_t>(read_size_, kBlockSize);
  while (After(++offset_, kChunkHeaderSize) <= size_) {
    if (offset_ % kBlockSize - 1 < kBlockHeaderSize) continue;
    const std::string_view stored = View(offset_, After(offset_, kChunkHeaderSize) - offset_);
    const char type = stored[After(offset_, kTypeOffset + 1) - 1 - offset_];
    bool has_bad_block = false;
    if (std::string_view("rtpsm").find(type) != std::string_view::npos &&
        IsSoundHeader(Content(offset_, kChunkHeaderSize, has_bad_block).view)) {
      return;
    }
  }
  offset_ = size_;
}

std::string FrameChunk(char type, uint64_t count, uint64_t expanded_size, std::string_view data) {
  std::string framed;
  framed.reserve(kChunkHeaderSize + data.size());
  for (const uint64_t word : {uint64_t{0}, uint64_t{data.size()}, Hash(data),
                              count << 8 | static_cast<uint8_t>(type), expanded_size})
    AppendFixed(framed, word);
  SealHeader(framed.data(), kChunkHeaderSize);
  framed += data;
  return framed;
}

ChunkWriter::ChunkWriter(Sink& out) : out_(out) { Write(FrameChunk('s', 0, 0, "")); }

void ChunkWriter::Write(std::string_view framed) {
  const uint64_t start = offset_;
  const uint64_t end = EndOfChunk(start, framed.size() - kChunkHeaderSize,
                                  Load<uint64_t>(framed.data() + kTypeOffset) >> 8);
  while (offset_ < end) {
    if (offset_ % kBlockSize == 0) {
      char header[kBlockHeaderSize];
      Store(header + 8, offset_ - start);
      Store(header + 16, end - offset_);
      SealHeader(header, sizeof header);
      out_.Write({header, sizeof header});
      offset_ += sizeof header;
    }
    const uint64_t room = std::min(end - offset_, kBlockSize - offset_ % kBlockSize);
    const std::string_view part = framed.substr(0, room);
    out_.Write(part);
    if (part.size() < room) out_.Write(std::string(room - part.size(), '\0'));
    framed.remove_prefix(part.size());
    offset_ += room;
  }
}

void ChunkWriter::PadToBlock() {
  uint64_t room = (kBlockSize - offset_ % kBlockSize) % kBlockSize;
  if (room == 0) return;
  if (room < kChunkHeaderSize) room += kBlockRoom;
  Write(FrameChunk('p', 0, 0, std::string(room - kChunkHeaderSize, '\0')));
}

}  // namespace tfdig::riegeli
