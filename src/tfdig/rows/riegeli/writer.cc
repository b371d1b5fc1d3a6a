#include "tfdig/rows/riegeli/writer.h"

#include <vector>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/rows/riegeli/codec.h"
#include "tfdig/rows/riegeli/footer.h"

namespace tfdig::riegeli {
namespace {

std::string PlainChunk(const Records& records, uint64_t count, char codec) {
  std::string sizes;
  AppendPacked(sizes, codec, records.sizes);
  std::string data(1, codec);
  AppendVarint(data, sizes.size());
  AppendPacked(data += sizes, codec, records.bytes);
  return FrameChunk('r', count, records.bytes.size(), data);
}

class RecordWriter final : public dataset::ItemSink {
 public:
  // With a `group_size` of 0 it writes no index.
  RecordWriter(Sink& out, char codec, size_t group_size)
      : chunks_(out), codec_(codec), group_size_(group_size) {}

  void Add(std::string_view record) override {
    if (groups_.empty() || IsFull(groups_.back())) {
      if (pending_bytes_ >= kChunkSize) Flush();
      groups_.emplace_back();
      pending_bytes_ += sizeof(Group);
    }
    Group& group = groups_.back();
    AppendVarint(group.records.sizes, record.size());
    group.records.bytes += record;
    ++group.count;
    pending_bytes_ += record.size() + 1;
    CheckItemSize(group.records.bytes.size(), "a chunk");
  }

  void Finish() override {
    Flush();
    if (group_size_ == 0) return;
    const std::string_view codec = codec_ == 'z'   ? "zstd:3"
                                   : codec_ == 's' ? "snappy"
                                                   : "uncompressed";
    const std::string options = fmt::format(
        "group_size:{},transpose:false,pad_to_block_boundary:false,{}", group_size_, codec);
    const uint64_t footer_start = chunks_.offset();
    chunks_.Write(PlainChunk(footer_.Finish(options), footer_.chunks() + 1, codec_));
    chunks_.PadToBlock();
    chunks_.Write(PlainChunk(Postscript(footer_start), kPostscriptCopies, 0));
    chunks_.PadToBlock();
  }

 private:
  struct Group {
    Records records;
    uint64_t count = 0;
    std::string framed;
  };

  bool IsFull(const Group& group) const {
    return group_size_ > 0 ? group.count == group_size_
                           : group.records.bytes.size() + 8 * group.count >= kMiB;
  }

  void Flush() {
    ParallelFor(groups_.size(), [&](size_t i) {
      groups_[i].framed = PlainChunk(groups_[i].records, groups_[i].count, codec_);
    });
    for (const Group& group : groups_) {
      if (group_size_ > 0)
        footer_.AddChunk(chunks_.offset(), group.records.bytes.size(), group.count);
      chunks_.Write(group.framed);
    }
    groups_.clear();
    pending_bytes_ = 0;
  }

  ChunkWriter chunks_;
  char codec_;
  size_t group_size_;
  std::vector<Group> groups_;
  uint64_t pending_bytes_ = 0;
  FooterWriter footer_;
};

}  // namespace

dataset::ItemSinkPtr NewArrayRecordWriter(Sink& out, dataset::ChunkCodec codec, size_t group_size) {
  if (group_size == 0) throw Usage("a group has at least one record");
  return std::make_unique<RecordWriter>(out, CodecByte(codec), group_size);
}

dataset::ItemSinkPtr NewRiegeliWriter(Sink& out, dataset::ChunkCodec codec) {
  return std::make_unique<RecordWriter>(out, CodecByte(codec), 0);
}

}  // namespace tfdig::riegeli
