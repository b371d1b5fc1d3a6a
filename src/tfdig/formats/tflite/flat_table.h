// The tables of a FlatBuffer, by slot. FlatBuffers' verifier passes each part before it is read.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <string>
#include <vector>

#include "tfdig/base/bytes.h"

namespace tfdig::tflite {

// Parts may be shared, so all that is visited is paid for from a budget that the size sets.
class FlatBuffer {
 public:
  explicit FlatBuffer(const Bytes& bytes);

  uint64_t OffsetOf(std::string_view part) const { return part.data() - bytes_.data(); }

 private:
  friend class FlatTable;

  void Require(bool holds) const;
  void Spend(uint64_t bytes);
  const uint8_t* start() const { return reinterpret_cast<const uint8_t*>(bytes_.data()); }

  Bytes bytes_;
  flatbuffers::Verifier verifier_;
  uint64_t spent_ = 0;
};

// An absent table has every slot absent. Each accessor throws damage for what does not verify.
class FlatTable {
 public:
  // The root.
  explicit FlatTable(FlatBuffer& buffer) : FlatTable(buffer, Follow(buffer, buffer.start())) {}

  bool is_present() const { return table_ != nullptr; }

  template <typename T>
  T Number(int slot) const {
    return Has(slot, sizeof(T)) ? table_->GetField<T>(Field(slot), 0) : 0;
  }
  // The bytes of a list or a string, which are not copied.
  std::string_view View(int slot, size_t item_width = 1) const;
  std::string Copy(int slot, size_t item_width = 1) const;
  template <typename Stored, typename T = Stored>
  std::vector<T> Numbers(int slot) const {
    const std::string bytes = Copy(slot, sizeof(Stored));
    std::vector<T> numbers;
    for (size_t at = 0; at < bytes.size(); at += sizeof(Stored))
      numbers.push_back(Load<Stored>(bytes.data() + at));
    return numbers;
  }
  FlatTable Table(int slot) const;
  std::vector<FlatTable> Tables(int slot) const;

  // Of a table whose types are not known: the bytes of each slot that is present, with the zeros
  // that pad them.
  std::vector<std::pair<int, std::string_view>> RawSlots() const;

 private:
  FlatTable(FlatBuffer& buffer, const uint8_t* at);

  static flatbuffers::voffset_t Field(int slot) { return 4 + 2 * slot; }
  static const uint8_t* Follow(FlatBuffer& buffer, const uint8_t* offset);
  bool Has(int slot, size_t width) const;
  const uint8_t* Target(int slot) const;

  FlatBuffer* buffer_;
  const flatbuffers::Table* table_;
};

}  // namespace tfdig::tflite
