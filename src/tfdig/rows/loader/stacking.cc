#include "tfdig/rows/loader/stacking.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/rows/element.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

// Appends cells, each filled up to one shape.
class Padder {
 public:
  Padder(const Shape& shape, std::string_view padding, std::string& out)
      : shape_(shape),
        padding_(padding),
        out_(out),
        inner_(shape.size() + 1, 1),
        is_zeros_(padding.find_first_not_of('\0') == std::string_view::npos) {
    for (size_t axis = shape.size(); axis-- > 0;)
      inner_[axis] = CheckedMultiply(inner_[axis + 1], shape[axis]);
  }

  void Add(const Cell& cell) {
    if (!cell.present || inner_[0] == 0) return Pad(inner_[0]);
    cell_ = &cell;
    rest_ = cell.values().data();
    if (shape_.empty()) return void(out_ += rest_);
    AddList(0, 0, cell.tensors[0].shape[0] - (cell.tensors.size() > 1 ? 1 : 0));
  }

 private:
  // Items [begin, end) of an axis. Their numbers matter only on ragged axes.
  void AddList(size_t axis, int64_t begin, int64_t end) {
    const size_t ragged_rank = cell_->tensors.size() - 1;
    const Tensor& values = cell_->values();
    if (axis + 1 == shape_.size()) {
      out_ += TakeValues(rest_, *values.dtype, end - begin);
    } else if (axis < ragged_rank) {
      const Tensor& splits = cell_->tensors[axis];
      for (int64_t i = begin; i < end; ++i)
        AddList(axis + 1, splits.IntegerAt(i), splits.IntegerAt(i + 1));
    } else {
      for (int64_t i = begin; i < end; ++i)
        AddList(axis + 1, 0, values.shape[axis + 1 - ragged_rank]);
    }
    Pad((shape_[axis] - (end - begin)) * inner_[axis + 1]);
  }

  void Pad(uint64_t count) {
    if (is_zeros_) return void(out_.append(count * padding_.size(), '\0'));
    while (count-- > 0) out_ += padding_;
  }

  const Shape& shape_;
  std::string_view padding_;
  std::string& out_;
  std::vector<uint64_t> inner_;  // how many values a list of each axis has, when it is filled up
  bool is_zeros_;
  const Cell* cell_ = nullptr;
  std::string_view rest_;
};

void WidenToHold(Shape& shape, const Cell& cell) {
  const size_t ragged_rank = cell.tensors.size() - 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (ragged_rank == 0 || axis > ragged_rank) {
      shape[axis] = std::max(shape[axis], cell.values().shape[axis - ragged_rank]);
    } else if (axis == 0) {
      shape[0] = std::max(shape[0], cell.tensors[0].shape[0] - 1);
    } else {
      const Tensor& splits = cell.tensors[axis - 1];
      for (int64_t i = 1; i < splits.shape[0]; ++i)
        shape[axis] = std::max(shape[axis], splits.IntegerAt(i) - splits.IntegerAt(i - 1));
    }
  }
}

// Empty if the dtype cannot hold it.
std::string NumberAs(const DType& dtype, const PadValue& value) {
  const auto* integer = std::get_if<int64_t>(&value);
  const double number = integer ? static_cast<double>(*integer) : std::get<double>(value);
  std::string bytes(dtype.width, '\0');
  if (dtype.type_class == TypeClass::kFloat || dtype.type_class == TypeClass::kComplex) {
    FromDoubles(dtype, &number, 1, bytes.data());
    double kept = 0;
    ToDoubles(dtype, bytes.data(), 1, &kept);
    return std::isfinite(kept) == std::isfinite(number) ? bytes : "";
  }
  if (!integer && (number != std::trunc(number) || std::abs(number) > 0x1p53)) return "";
  const int64_t whole = integer ? *integer : static_cast<int64_t>(number);
  bytes.assign(reinterpret_cast<const char*>(&whole), dtype.width);
  const bool is_sign_lost = whole < 0 && dtype.type_class != TypeClass::kSigned;
  const bool is_no_bool = whole > 1 && dtype.type_class == TypeClass::kBool;
  return LoadInteger(dtype, bytes.data()) == whole && !is_sign_lost && !is_no_bool ? bytes : "";
}

}  // namespace

bool StackCells(const Field& field, std::span<const Cell> cells, Tensor& stacked) {
  if (field.layout != Layout::kDense || !field.dtype || !field.shape ||
      std::ranges::count(*field.shape, -1) > 0)
    return false;
  size_t bytes = 0;
  for (const Cell& cell : cells) {
    if (!cell.present || cell.layout != Layout::kDense) return false;
    const Tensor& tensor = cell.tensors[0];
    if (tensor.dtype != field.dtype || tensor.shape != *field.shape) return false;
    bytes += tensor.data().size();
  }
  stacked.dtype = field.dtype;
  stacked.shape = *field.shape;
  stacked.shape.insert(stacked.shape.begin(), std::ssize(cells));
  std::string& out = stacked.Own();
  out.reserve(bytes);
  for (const Cell& cell : cells) out += cell.tensors[0].data();
  return true;
}

std::string PaddingFor(const Field& field, const PadValue& value) {
  if (!field.dtype || !field.shape || field.layout == Layout::kSparse)
    throw Usage(fmt::format("'{}' is {}, which cannot be padded", field.name, field.TypeText()));
  std::string padding;
  const auto* text = std::get_if<std::string>(&value);
  if (text && field.dtype->type_class == TypeClass::kString) AppendCanonicalString(padding, *text);
  if (!text && field.dtype->is_fixed_width()) padding = NumberAs(*field.dtype, value);
  if (!padding.empty()) return padding;
  const std::string spelled =
      text ? "a string"
           : std::visit([](const auto& number) { return fmt::format("{}", number); }, value);
  throw Usage(fmt::format("'{}' is {}, and cannot be padded with {}", field.name, field.dtype->name,
                          spelled));
}

void PadCells(const Field& field, std::span<const Cell> cells, std::string_view padding,
              Tensor& stacked) {
  Shape shape = field.shape.value_or(Shape());
  std::ranges::replace(shape, -1, 0);
  for (const Cell& cell : cells) {
    if (!cell.present) continue;
    CheckFits(cell, field);
    WidenToHold(shape, cell);
  }
  const uint64_t row_bytes = CheckedMultiply(ElementCount(shape), padding.size());
  CheckItemSize(row_bytes, "a padded row");
  std::string& out = stacked.Own();
  out.reserve(CheckedMultiply(row_bytes, cells.size()));
  Padder padder(shape, padding, out);
  for (const Cell& cell : cells) padder.Add(cell);
  stacked.dtype = field.dtype;
  stacked.shape = shape;
  stacked.shape.insert(stacked.shape.begin(), std::ssize(cells));
}

}  // namespace tfdig::dataset
