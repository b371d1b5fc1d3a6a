#include "tfdig/rows/element.h"

#include <algorithm>
#include <numeric>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

bool IsIndexType(const DType& dtype) { return dtype.name == "int64" || dtype.name == "int32"; }

bool IsSoundSparse(const Cell& cell) {
  const Tensor& indices = cell.tensors[0];
  const Tensor& values = cell.tensors[1];
  const Tensor& dense_shape = cell.tensors[2];
  return indices.dtype->name == "int64" && dense_shape.dtype == indices.dtype &&
         values.shape.size() == 1 && dense_shape.shape.size() == 1 &&
         indices.shape == Shape{values.shape[0], dense_shape.shape[0]};
}

bool AreSoundSplits(const Tensor& splits, int64_t items) {
  if (!IsIndexType(*splits.dtype) || splits.shape.size() != 1 || splits.shape[0] < 1) return false;
  for (int64_t i = 1; i < splits.shape[0]; ++i) {
    if (splits.IntegerAt(i) < splits.IntegerAt(i - 1)) return false;
  }
  return splits.IntegerAt(0) == 0 && splits.IntegerAt(splits.shape[0] - 1) == items;
}

bool IsSoundRagged(const Cell& cell) {
  if (cell.tensors.size() == 1) return true;
  if (cell.values().shape.empty()) return false;
  int64_t items = cell.values().shape[0];
  for (size_t i = cell.tensors.size() - 1; i-- > 0;) {
    if (!AreSoundSplits(cell.tensors[i], items)) return false;
    items = cell.tensors[i].shape[0] - 1;
  }
  return true;
}

bool ShapeFits(const Shape& actual, const Shape& declared) {
  return std::ranges::equal(actual, declared, [](int64_t size, int64_t wanted) {
    return size == wanted || wanted < 0 || size < 0;
  });
}

uint64_t TakePackedNumber(std::string_view& in) {
  uint64_t number = 0;
  TakeVarint(in, number);
  return number;
}

}  // namespace

int64_t Tensor::IntegerAt(size_t i) const {
  const char* at = data().data() + i * dtype->width;
  return dtype->width == sizeof(int64_t) ? Load<int64_t>(at) : Load<int32_t>(at);
}

Shape Cell::FullShape() const {
  if (layout == Layout::kSparse) {
    Shape shape(tensors[2].shape[0]);
    for (size_t i = 0; i < shape.size(); ++i) shape[i] = tensors[2].IntegerAt(i);
    return shape;
  }
  if (tensors.size() == 1) return tensors[0].shape;
  Shape shape(tensors.size(), -1);
  shape[0] = tensors[0].shape[0] - 1;
  shape.insert(shape.end(), values().shape.begin() + 1, values().shape.end());
  return shape;
}

Field Cell::Describe() const {
  Field field{"", values().dtype, FullShape(), layout};
  if (layout == Layout::kRagged) field.ragged_rank = tensors.size() - 1;
  if (field.ragged_rank > 0 && tensors[0].dtype->name != "int64") {
    field.splits_dtype = tensors[0].dtype;
  }
  return field;
}

void CheckParts(const Cell& cell) {
  if (cell.layout == Layout::kSparse && !IsSoundSparse(cell)) {
    throw Damaged({.cause = "the indices, values and shape of a sparse tensor do not agree"});
  }
  if (cell.layout == Layout::kRagged && !IsSoundRagged(cell)) {
    throw Damaged({.cause = "the row splits of a ragged tensor do not fit its values"});
  }
}

void CheckFits(const Cell& cell, const Field& field) {
  bool fits = cell.layout == field.layout && cell.values().dtype == field.dtype;
  if (fits && field.layout == Layout::kRagged) fits = cell.tensors.size() == field.ragged_rank + 1;
  if (fits && field.shape) {
    fits = field.layout == Layout::kDense ? ShapeFits(cell.tensors[0].shape, *field.shape)
                                          : ShapeFits(cell.FullShape(), *field.shape);
  }
  if (fits) return;
  throw Damaged({.cause = fmt::format("'{}' is {}, but the dataset's type for it is {}", field.name,
                                      cell.Describe().TypeText(), field.TypeText())});
}

void CheckNestable(const Shape& shape) {
  const auto zero = std::ranges::find(shape, 0);
  if (zero == shape.end() || zero == shape.begin()) return;
  CheckItemSize(CheckedMultiply(ElementCount(Shape(shape.begin(), zero)), sizeof(int64_t)),
                "a tensor of empty lists");
}

Cell EmptyCell(const Field& field) {
  if (field.layout == Layout::kSparse || !field.shape || field.shape->empty() ||
      field.shape->front() > 0) {
    throw Unsupported(
        {.cause = fmt::format("'{}' is absent, and {} has no empty value to stand for that",
                              field.name, field.TypeText()),
         .way_out = "leave that column out with --exclude"});
  }
  Cell cell;
  CellBuilder builder;
  builder.Start(field, cell);
  builder.AddList(0, 0);
  builder.Finish();
  return cell;
}

std::string& CellBuilder::Start(const Field& field, Cell& cell) {
  field_ = &field;
  cell_ = &cell;
  depth_seen_ = 0;
  if (field.shape && lengths_.size() < field.shape->size()) lengths_.resize(field.shape->size());
  for (std::vector<int64_t>& lengths : lengths_) lengths.clear();
  cell.Reset(field.layout, field.ragged_rank + 1);
  return cell.tensors.back().Own();
}

void CellBuilder::AddList(size_t depth, int64_t length) {
  if (depth >= lengths_.size()) lengths_.resize(depth + 1);
  depth_seen_ = std::max(depth_seen_, depth + 1);
  std::vector<int64_t>& lengths = lengths_[depth];
  // Below the ragged levels, it matters only whether all are alike.
  if (depth > field_->ragged_rank && !lengths.empty() && lengths.back() == length) return;
  lengths.push_back(length);
}

int64_t CellBuilder::UniformLength(size_t depth) const {
  const std::vector<int64_t>& lengths = lengths_[depth];
  if (lengths.empty()) return field_->shape ? std::max<int64_t>((*field_->shape)[depth], 0) : 0;
  if (std::ranges::adjacent_find(lengths, std::not_equal_to()) == lengths.end()) return lengths[0];
  throw Unsupported({.cause = fmt::format("the lists of '{}' differ in length, so it is not {}",
                                          field_->name, field_->TypeText())});
}

void CellBuilder::Finish() {
  const size_t ragged_rank = field_->ragged_rank;
  for (size_t depth = 1; depth <= ragged_rank; ++depth) {
    Tensor& splits = cell_->tensors[depth - 1];
    splits.dtype = field_->splits_dtype ? field_->splits_dtype : &DTypeOf("int64");
    splits.shape = {static_cast<int64_t>(lengths_[depth].size() + 1)};
    std::string& data = splits.Own();
    data.append(splits.dtype->width, '\0');
    int64_t end = 0;
    for (const int64_t length : lengths_[depth]) {
      end += length;
      data.append(reinterpret_cast<const char*>(&end), splits.dtype->width);
    }
  }
  Tensor& values = cell_->tensors.back();
  values.dtype = field_->dtype;
  values.shape.clear();
  const size_t rank = field_->shape ? field_->shape->size() : depth_seen_;
  if (rank == 0) return;
  const std::vector<int64_t>& innermost = lengths_[ragged_rank];
  values.shape.push_back(std::accumulate(innermost.begin(), innermost.end(), int64_t{0}));
  for (size_t depth = ragged_rank + 1; depth < rank; ++depth) {
    values.shape.push_back(UniformLength(depth));
  }
}

void JoinSparse(std::array<Cell, 3>& parts, Cell& cell) {
  cell.Reset(Layout::kSparse, parts.size());
  for (size_t i = 0; i < parts.size(); ++i) std::swap(cell.tensors[i], parts[i].tensors[0]);
  // An empty list of indices does not show its rank.
  Shape& indices = cell.tensors[0].shape;
  if (indices[0] == 0) indices[1] = cell.tensors[2].shape[0];
  CheckParts(cell);
}

std::string_view TakeValues(std::string_view& bytes, const DType& dtype, uint64_t count) {
  const char* const start = bytes.data();
  bytes.remove_prefix(count * dtype.width);
  for (uint64_t i = 0; !dtype.is_fixed_width() && i < count; ++i) TakeCanonicalString(bytes);
  return {start, bytes.data()};
}

void PackCell(std::string& out, const Cell& cell) {
  AppendVarint(out, cell.present ? cell.tensors.size() : 0);
  if (!cell.present) return;
  AppendVarint(out, static_cast<uint64_t>(cell.layout));
  for (const Tensor& tensor : cell.tensors) {
    AppendVarint(out, tensor.dtype->number);
    AppendVarint(out, tensor.shape.size());
    for (const int64_t size : tensor.shape) AppendVarint(out, size);
    AppendCanonicalString(out, tensor.data());
  }
}

void UnpackCell(std::string_view& in, Cell& cell) {
  const uint64_t count = TakePackedNumber(in);
  cell.present = count > 0;
  if (!cell.present) return;
  cell.Reset(static_cast<Layout>(TakePackedNumber(in)), count);
  for (Tensor& tensor : cell.tensors) {
    tensor.dtype = &DTypeOf(static_cast<int>(TakePackedNumber(in)));
    tensor.shape.resize(TakePackedNumber(in));
    for (int64_t& size : tensor.shape) size = static_cast<int64_t>(TakePackedNumber(in));
    tensor.Borrow(TakeCanonicalString(in));
  }
}

}  // namespace tfdig::dataset
