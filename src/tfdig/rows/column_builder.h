// Making one column of a batch.
#pragma once

#include <vector>

#include "tfdig/rows/batch.h"
#include "tfdig/rows/example/example.h"

namespace tfdig::dataset {

// As memcpy, whose call costs more than the short values that are common.
inline void CopyShort(char* to, std::string_view data) {
  const size_t n = data.size();
  // Two words that may overlap.
  const auto copy = [&]<typename Word>(Word) {
    Store(to, Load<Word>(data.data()));
    Store(to + n - sizeof(Word), Load<Word>(data.data() + n - sizeof(Word)));
  };
  if (n > 16) {
    std::memcpy(to, data.data(), n);
  } else if (n > 8) {
    copy(uint64_t{});
  } else if (n >= 4) {
    copy(uint32_t{});
  } else if (n > 0) {
    for (const size_t i : {size_t{0}, n / 2, n - 1}) to[i] = data[i];
  }
}

// Unlike a string, it neither clears nor terminates its memory, and appends inline.
class GrowingBuffer {
 public:
  size_t size() const { return end_ - start_; }

  void Reserve(size_t more) {
    if (more > static_cast<size_t>(limit_ - end_)) Grow(more);
  }
  // Room for `n` bytes, which the caller fills.
  char* Extend(size_t n) {
    Reserve(n);
    char* const room = end_;
    end_ = room + n;
    return room;
  }
  void Append(std::string_view data) { CopyShort(Extend(data.size()), data); }
  template <typename T>
  void Push(T value) {
    Store(Extend(sizeof value), value);
  }
  // Gives back the end of what Extend made room for.
  void EndAt(char* end) { end_ = end; }
  // Never a null pointer, which some of Arrow's readers refuse.
  Bytes Finish();

 private:
  void Grow(size_t more);

  char* end_ = nullptr;
  char* limit_ = nullptr;
  char* start_ = nullptr;
  std::shared_ptr<const void> owner_;
};

class ColumnBuilder {
 public:
  // `rows` is how many are expected.
  ColumnBuilder(const Field& field, size_t rows);

  // The cell must fit the field. Rows that are passed over are null.
  void Add(int64_t row, const Cell& cell);
  // Adds a row for every `stride`th of `features`, from the first. One of no kind is null.
  void AddFeatures(std::span<const FeatureView> features, size_t stride);

  Array Finish(int64_t rows);

 private:
  // A level of lists. Offsets are checked against their 32 bits once, at the end.
  struct Level {
    int64_t fixed_size;
    int64_t lists = 0;
    int64_t items = 0;
    GrowingBuffer offsets;

    void Add(int64_t size) {
      ++lists;
      items += size;
      if (fixed_size < 0) offsets.Push(static_cast<int32_t>(items));
    }
  };

  void AddString(std::string_view value) {
    values_.Append(value);
    string_offsets_.Push(static_cast<int32_t>(values_.size()));
  }
  void AddTensors(std::span<const Tensor> tensors);
  void AddPlaceholder();
  void PadTo(int64_t row);
  Array FinishValues();

  const DType& dtype_;
  std::vector<ColumnBuilder> sparse_parts_;
  std::vector<Level> levels_;
  GrowingBuffer values_;
  GrowingBuffer string_offsets_;
  int64_t count_ = 0;  // of values
  int64_t rows_ = 0;
  size_t expected_rows_;
  std::vector<int64_t> null_rows_;
};

}  // namespace tfdig::dataset
