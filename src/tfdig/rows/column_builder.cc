#include "tfdig/rows/column_builder.h"

#include <algorithm>
#include <utility>

#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

// What is certain to come, or likely, but no more than a lying spec could be forgiven for.
constexpr uint64_t kMostReserved = 8 * kMiB;

void CheckOffset(uint64_t offset) {
  if (offset <= INT32_MAX) return;
  throw Unsupported({.cause = "a column of one batch is too large for Arrow's 32-bit offsets",
                     .way_out = "read fewer rows at a time"});
}

Bytes PackBits(std::string_view flags) {
  std::string bits(flags.size() / 8 + 8, '\0');
  for (size_t i = 0; i < flags.size(); ++i) {
    bits[i / 8] = static_cast<char>(bits[i / 8] | (flags[i] != 0) << (i % 8));
  }
  return Bytes::Own(std::move(bits));
}

Bytes ToStorage(const DType& dtype, Bytes values, size_t count) {
  if (dtype.type_class == TypeClass::kBool) return PackBits(values.view);
  const DType& storage = ArrowStorage(dtype);
  const bool is_float = dtype.type_class == TypeClass::kFloat;
  if (is_float ? &storage == &dtype : dtype.bits >= 8) return values;
  const Buffer out(count * storage.width + 1);
  for (size_t i = 0; i < count; ++i) {
    const char* at = values.data() + i * dtype.width;
    if (is_float) {
      double number = 0;
      ToDoubles(dtype, at, 1, &number);
      Store(out.data() + i * sizeof(float), static_cast<float>(number));
    } else {
      out.data()[i] = static_cast<char>(LoadInteger(dtype, at));
    }
  }
  return out.First(count * storage.width);
}

}  // namespace

void GrowingBuffer::Grow(size_t more) {
  const size_t used = size();
  const Buffer larger(std::max({used + more, 2 * used, size_t{64}}));
  if (used > 0) std::memcpy(larger.data(), start_, used);
  start_ = larger.data();
  end_ = start_ + used;
  limit_ = start_ + larger.size();
  owner_ = larger.All().owner;
}

Bytes GrowingBuffer::Finish() {
  if (!start_) Grow(0);
  return {{start_, size()}, std::move(owner_)};
}

ColumnBuilder::ColumnBuilder(const Field& field, size_t rows)
    : dtype_(*field.dtype), expected_rows_(rows) {
  if (field.layout == Layout::kSparse) {
    for (const Field& part : SparseParts(field)) sparse_parts_.emplace_back(part, rows);
    return;
  }

  uint64_t count = std::min<uint64_t>(rows, kMostReserved);
  for (const int64_t size : ArrowLevels(field)) {
    Level& level = levels_.emplace_back(Level{size});
    if (size < 0) {
      level.offsets.Reserve((count + 1) * sizeof(int32_t));
      level.offsets.Push(int32_t{0});
    } else {
      count = std::min(count * std::min<uint64_t>(size, kMostReserved), kMostReserved);
    }
  }
  values_.Reserve(std::min(count * (dtype_.is_fixed_width() ? dtype_.width : 8), kMostReserved));
  if (dtype_.is_fixed_width()) return;
  string_offsets_.Reserve((count + 1) * sizeof(int32_t));
  string_offsets_.Push(int32_t{0});
}

void ColumnBuilder::AddTensors(std::span<const Tensor> tensors) {
  const Tensor& values = tensors.back();
  size_t depth = 0;
  int64_t count = 1;
  if (tensors.size() > 1) {
    levels_[depth++].Add(tensors[0].shape[0] - 1);
    for (const Tensor& splits : tensors.first(tensors.size() - 1)) {
      for (int64_t i = 1; i < splits.shape[0]; ++i) {
        levels_[depth].Add(splits.IntegerAt(i) - splits.IntegerAt(i - 1));
      }
      ++depth;
    }
    count = values.shape[0];
  }
  for (size_t i = tensors.size() > 1 ? 1 : 0; i < values.shape.size(); ++i) {
    Level& level = levels_[depth++];
    if (level.fixed_size < 0) {
      for (int64_t list = 0; list < count; ++list) level.Add(values.shape[i]);
    } else {
      level.lists += count;
    }
    count *= values.shape[i];
  }
  count_ += count;
  if (dtype_.is_fixed_width()) return values_.Append(values.data());
  for (std::string_view rest = values.data(); !rest.empty();) AddString(TakeCanonicalString(rest));
}

void ColumnBuilder::Add(int64_t row, const Cell& cell) {
  if (!cell.present) return;
  if (row != rows_) PadTo(row);
  ++rows_;
  if (sparse_parts_.empty()) return AddTensors(cell.tensors);
  for (size_t i = 0; i < sparse_parts_.size(); ++i) {
    ++sparse_parts_[i].rows_;
    sparse_parts_[i].AddTensors({&cell.tensors[i], 1});
  }
}

void ColumnBuilder::AddFeatures(std::span<const FeatureView> features, size_t stride) {
  const size_t rows = (features.size() + stride - 1) / stride;
  Level& level = levels_[0];
  char* const offsets = level.offsets.Extend(rows * sizeof(int32_t));
  int64_t items = level.items;
  size_t bytes = 0;
  for (size_t row = 0; row < rows; ++row) {
    const FeatureView& feature = features[row * stride];
    if (feature.kind == FeatureKind::kNone) null_rows_.push_back(rows_ + static_cast<int64_t>(row));
    items += feature.count;
    bytes += feature.payload.size();
    Store(offsets + row * sizeof(int32_t), static_cast<int32_t>(items));
  }
  const size_t count = items - level.items;
  count_ = level.items = items;
  level.lists = rows_ += static_cast<int64_t>(rows);

  const size_t used = values_.size();
  const size_t size = dtype_.is_fixed_width() ? count * dtype_.width : bytes;
  // The first rows tell what the rest will take, which spares most of the growing.
  if (used == 0) values_.Reserve(std::min(size * expected_rows_ / rows * 9 / 8, kMostReserved));
  char* const start = values_.Extend(size);
  char* out = start;
  const auto for_each = [&](const auto& add) {
    for (size_t row = 0; row < rows; ++row) add(features[row * stride]);
  };
  const auto append = [&out](std::string_view data) {
    CopyShort(out, data);
    out += data.size();
  };
  if (dtype_.type_class == TypeClass::kFloat) {
    for_each([&](const FeatureView& feature) { append(feature.payload); });
  } else if (dtype_.is_fixed_width()) {
    for_each([&](const FeatureView& feature) { out = feature.StoreInt64s(out); });
  } else {
    char* ends = string_offsets_.Extend(count * sizeof(int32_t));
    for_each([&](const FeatureView& feature) {
      feature.ForEachBytes([&](std::string_view value) {
        append(value);
        Store(std::exchange(ends, ends + sizeof(int32_t)),
              static_cast<int32_t>(used + (out - start)));
      });
    });
  }
  values_.EndAt(out);
}

// Under a null there are still the items of fixed-size lists.
void ColumnBuilder::AddPlaceholder() {
  ++rows_;
  for (ColumnBuilder& part : sparse_parts_) part.AddPlaceholder();
  if (!sparse_parts_.empty()) return;
  int64_t count = 1;
  for (Level& level : levels_) {
    const int64_t size = std::max<int64_t>(level.fixed_size, 0);
    for (int64_t list = 0; list < count; ++list) level.Add(size);
    count = static_cast<int64_t>(CheckedMultiply(count, size));
    CheckItemSize(count, "a null");
  }
  count_ += count;
  if (!dtype_.is_fixed_width()) {
    while (count-- > 0) AddString({});
  } else if (count > 0) {
    std::memset(values_.Extend(count * dtype_.width), 0, count * dtype_.width);
  }
}

void ColumnBuilder::PadTo(int64_t row) {
  while (rows_ < row) {
    null_rows_.push_back(rows_);
    AddPlaceholder();
  }
}

Array ColumnBuilder::FinishValues() {
  if (!dtype_.is_fixed_width()) {
    CheckOffset(values_.size());
    return {count_, 0, {Bytes(), string_offsets_.Finish(), values_.Finish()}};
  }
  if (dtype_.type_class != TypeClass::kComplex) {
    return {count_, 0, {Bytes(), ToStorage(dtype_, values_.Finish(), count_)}};
  }
  return {count_, 0, {Bytes()}, {Array{2 * count_, 0, {Bytes(), values_.Finish()}}}};
}

Array ColumnBuilder::Finish(int64_t rows) {
  PadTo(rows);
  Array array = sparse_parts_.empty() ? FinishValues() : Array{rows, 0, {Bytes()}};
  for (ColumnBuilder& part : sparse_parts_) array.children.push_back(part.Finish(rows));
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    Array list{level->lists, 0, {Bytes()}};
    if (level->fixed_size < 0) {
      CheckOffset(level->items);
      list.buffers.push_back(level->offsets.Finish());
    }
    list.children.push_back(std::move(array));
    array = std::move(list);
  }
  if (null_rows_.empty()) return array;
  std::string flags(rows, 1);
  for (const int64_t row : null_rows_) flags[row] = 0;
  array.null_count = std::ssize(null_rows_);
  array.buffers[0] = PackBits(flags);
  return array;
}

}  // namespace tfdig::dataset
