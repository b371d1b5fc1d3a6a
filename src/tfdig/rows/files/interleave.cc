#include <algorithm>
#include <utility>

#include "tfdig/rows/files/file_dataset.h"

namespace tfdig::dataset {
namespace {

class Interleaver final : public RowReader {
 public:
  Interleaver(const FileDataset& dataset, size_t cycle_length)
      : dataset_(dataset),
        progress_(std::make_shared<Progress>(dataset.path(), dataset.StoredBytes())),
        width_(std::clamp<size_t>(dataset.set().shards.size(), 1, cycle_length)),
        slots_(width_) {}

  bool Next(Chunk& chunk) override {
    ++serial_;
    while (!slots_.empty() && !chunk.IsFull()) {
      if (turn_ >= slots_.size()) turn_ = 0;
      Slot& slot = slots_[turn_];
      if (!slot.is_open && !OpenShard(slot)) {
        slots_.erase(slots_.begin() + static_cast<ptrdiff_t>(turn_));
        continue;
      }
      ++turn_;
      if (!slot.current && !Advance(slot)) {
        slot.is_open = false;
      } else if (width_ == 1) {
        chunk = std::move(*std::exchange(slot.current, nullptr));
        return true;
      } else {
        TakeRow(slot, chunk);
      }
    }
    if (chunk.rows.empty() && !std::exchange(concluded_, true)) {
      for (Problem& problem : dataset_.Conclude(count_)) chunk.AddDamage(std::move(problem));
    }
    return !chunk.rows.empty();
  }

 private:
  struct Slot {
    bool is_open = false;
    size_t next_member = 0;
    size_t end_member = 0;
    RowReaderPtr reader;
    std::shared_ptr<Chunk> current;
    std::shared_ptr<Chunk> ahead;
    size_t next_row = 0;
    uint64_t held_by = 0;  // the serial of the last chunk that was made an owner of `current`
  };

  bool OpenShard(Slot& slot) {
    if (next_shard_ == dataset_.set().shards.size()) return false;
    slot.next_member = next_member_;
    slot.end_member = next_member_ += dataset_.set().shards[next_shard_++].size();
    return slot.is_open = true;
  }

  void ReadAhead(Slot& slot) {
    while (slot.reader || slot.next_member < slot.end_member) {
      if (!slot.reader) {
        slot.reader =
            dataset_.ReadMember(dataset_.members()[slot.next_member++], width_, progress_, &count_);
      }
      auto chunk = std::make_shared<Chunk>();
      if (slot.reader->Next(*chunk)) {
        slot.ahead = std::move(chunk);
        return;
      }
      slot.reader.reset();
    }
  }

  // When one slot runs dry, all that have nothing ahead read at once, each on a core.
  bool Advance(Slot& slot) {
    if (!slot.ahead && (slot.reader || slot.next_member < slot.end_member)) {
      std::vector<Slot*> wanting;
      for (Slot& other : slots_) {
        if (other.is_open && !other.ahead) wanting.push_back(&other);
      }
      ParallelFor(wanting.size(), [&](size_t i) { ReadAhead(*wanting[i]); });
    }
    slot.current = std::exchange(slot.ahead, nullptr);
    slot.next_row = 0;
    slot.held_by = 0;
    return slot.current != nullptr;
  }

  void TakeRow(Slot& slot, Chunk& chunk) const {
    if (std::exchange(slot.held_by, serial_) != serial_) chunk.owners.push_back(slot.current);
    chunk.Add(slot.current->rows[slot.next_row++]);
    if (slot.next_row == slot.current->rows.size()) slot.current.reset();
  }

  const FileDataset& dataset_;
  std::shared_ptr<Progress> progress_;
  size_t width_;
  std::vector<Slot> slots_;
  size_t turn_ = 0;
  size_t next_shard_ = 0;
  size_t next_member_ = 0;
  uint64_t serial_ = 0;
  std::atomic<uint64_t> count_ = 0;
  bool concluded_ = false;
};

}  // namespace

RowReaderPtr Interleave(const FileDataset& dataset, size_t cycle_length) {
  return std::make_unique<Interleaver>(dataset, cycle_length);
}

}  // namespace tfdig::dataset
