// A row for each item of a sequence.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/rows/frames.h"
#include "tfdig/rows/views.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

// Takes a dense or ragged cell apart along its first axis.
class ItemCutter {
 public:
  // Returns the number of items.
  int64_t Start(const Cell& cell) {
    cell_ = &cell;
    next_ = 0;
    rest_ = cell.values().data();
    CheckNestable(cell.values().shape);
    return cell.tensors[0].shape[0] - (cell.tensors.size() > 1 ? 1 : 0);
  }

  // The item borrows from the cell.
  void Next(Cell& item) {
    const std::vector<Tensor>& parts = cell_->tensors;
    const size_t ragged_rank = parts.size() - 1;
    item.Reset(ragged_rank > 1 ? Layout::kRagged : Layout::kDense,
               std::max<size_t>(ragged_rank, 1));
    int64_t begin = next_;
    int64_t end = ++next_;
    for (size_t level = 0; level < ragged_rank; ++level) {
      if (level > 0) CopySplits(parts[level], begin, end, item.tensors[level - 1]);
      begin = parts[level].IntegerAt(begin);
      end = parts[level].IntegerAt(end);
    }
    Tensor& values = item.tensors.back();
    values.dtype = parts.back().dtype;
    values.shape.assign(parts.back().shape.begin() + (ragged_rank > 0 ? 0 : 1),
                        parts.back().shape.end());
    if (ragged_rank > 0) values.shape[0] = end - begin;
    values.Borrow(TakeValues(rest_, *values.dtype, ElementCount(values.shape)));
  }

 private:
  static void CopySplits(const Tensor& from, int64_t begin, int64_t end, Tensor& to) {
    to.dtype = from.dtype;
    to.shape = {end - begin + 1};
    std::string& data = to.Own();
    for (int64_t i = begin; i <= end; ++i) {
      const int64_t split = from.IntegerAt(i) - from.IntegerAt(begin);
      data.append(reinterpret_cast<const char*>(&split), from.dtype->width);
    }
  }

  const Cell* cell_ = nullptr;
  int64_t next_ = 0;
  std::string_view rest_;
};

class Exploder {
 public:
  Exploder(RowSourcePtr whole, std::vector<size_t> cut)
      : whole_(std::move(whole)),
        cut_(std::move(cut)),
        element_(whole_->schema().fields.size()),
        sequences_(cut_.size()),
        cutters_(cut_.size()),
        pass_(whole_->Rows(),
              EncodeRows(ElementPacker(*whole_, whole_->schema()),
                         [this](Items& items) {
                           items_ = std::move(items);
                           next_ = 0;
                         }),
              nullptr) {}

  const Element* Next() {
    while (left_ == 0) {
      while (next_ == items_.ends.size()) {
        if (!pass_.Step()) return nullptr;
      }
      StartRow(items_[next_++]);
    }
    --left_;
    for (size_t i = 0; i < cut_.size(); ++i) {
      if (sequences_[i].present) cutters_[i].Next(element_[cut_[i]]);
    }
    return &element_;
  }

 private:
  void StartRow(std::string_view packed) {
    const std::vector<Field>& fields = whole_->schema().fields;
    for (Cell& cell : element_) UnpackCell(packed, cell);
    const Field* first = nullptr;
    for (size_t i = 0; i < cut_.size(); ++i) {
      std::swap(sequences_[i], element_[cut_[i]]);
      element_[cut_[i]].present = false;
      if (!sequences_[i].present) continue;
      CheckFits(sequences_[i], fields[cut_[i]]);
      const int64_t length = cutters_[i].Start(sequences_[i]);
      if (first != nullptr && length != left_) {
        throw Unsupported({.cause = fmt::format(
                               "in row {} of the source, '{}' has {} and '{}' has {}", row_,
                               first->name, Counted(left_, "item"), fields[cut_[i]].name, length),
                           .way_out = "explode one of them by its whole name"});
      }
      first = &fields[cut_[i]];
      left_ = length;
    }
    ++row_;
  }

  RowSourcePtr whole_;
  std::vector<size_t> cut_;  // the positions of the columns that are taken apart
  Element element_;
  std::vector<Cell> sequences_;
  std::vector<ItemCutter> cutters_;
  Items items_;
  size_t next_ = 0;
  int64_t left_ = 0;
  uint64_t row_ = 0;
  Pass pass_;
};

// Elements that are made from files, which no output may then replace.
class Derived final : public RowView {
 public:
  Derived(RowSourcePtr elements, RowSourcePtr origin)
      : RowView(std::move(elements)), origin_(std::move(origin)) {}

  RowReaderPtr Rows() const override { return whole().Rows(); }
  std::vector<std::string> Files() const override { return origin_->Files(); }

 private:
  RowSourcePtr origin_;
};

}  // namespace

RowSourcePtr Explode(RowSourcePtr whole, const std::string& name) {
  whole->NewDecoder();
  Schema schema = whole->schema();
  schema.foreign_spec.clear();
  std::vector<size_t> cut;
  for (size_t i = 0; i < schema.fields.size(); ++i) {
    Field& field = schema.fields[i];
    if (field.name != name && !field.name.starts_with(name + "/")) continue;
    if (!field.dtype || !field.shape || field.shape->empty() || field.layout == Layout::kSparse) {
      throw Unsupported({whole->path(), "",
                         fmt::format("'{}' is {}, which is no sequence to explode", field.name,
                                     field.TypeText())});
    }
    field.shape->erase(field.shape->begin());
    field.ragged_rank -= field.ragged_rank > 0 ? 1 : 0;
    field.role = Role::kComponent;
    if (field.ragged_rank == 0) {
      field.layout = Layout::kDense;
      field.splits_dtype = nullptr;
    }
    cut.push_back(i);
  }
  if (cut.empty()) schema.Resolve(name, whole->path());
  RefuseUnfit(schema, whole->path(), "a tensor", [](const Field&) { return ""; });
  const auto open = [whole, cut]() -> ElementSource {
    return [exploder = std::make_shared<Exploder>(whole, cut)] { return exploder->Next(); };
  };
  RowSourcePtr items = FromElements(whole->path(), std::move(schema), open);
  return std::make_shared<Derived>(std::move(items), std::move(whole));
}

}  // namespace tfdig::dataset
