#include "tfdig/rows/arrow/metadata.h"

#include <algorithm>
#include <numeric>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/json.h"
#include "tfdig/rows/arrow/arrow.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

Shape IntegersOf(Json list) {
  Shape numbers;
  list.ForEachItem([&](Json item) { numbers.push_back(item.integer().value_or(-1)); });
  return numbers;
}

}  // namespace

std::optional<ArrowTensorType> ArrowTensorType::Of(const ArrowNode& node) {
  if (node.Metadata("ARROW:extension:name") != "arrow.fixed_shape_tensor") return std::nullopt;
  JsonDocument document;
  const Json description = document.Parse(node.Metadata("ARROW:extension:metadata"));
  const Shape stored = IntegersOf(description["shape"]);
  Shape in_order(stored.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  Shape axes = IntegersOf(description["permutation"]);
  if (axes.empty()) axes = in_order;
  if (node.kind != ArrowNode::Kind::kFixedList || !std::ranges::is_permutation(axes, in_order) ||
      std::cmp_not_equal(ElementCount(stored), node.fixed_size)) {
    throw Damaged({.cause = fmt::format("the tensor type of '{}' does not fit it", node.name)});
  }
  ArrowTensorType type;
  for (const int64_t axis : axes) type.shape_.push_back(stored[axis]);
  if (axes == in_order) return type;
  CheckItemSize(node.fixed_size * sizeof(size_t), "a tensor");
  for (int64_t i = 0; i < node.fixed_size; ++i) {
    const Shape logical = tfdig::Unflatten(i, type.shape_);
    Shape position(stored.size());
    for (size_t k = 0; k < axes.size(); ++k) position[axes[k]] = logical[k];
    size_t flat = 0;
    for (size_t k = 0; k < stored.size(); ++k) flat = flat * stored[k] + position[k];
    type.order_.push_back(flat);
  }
  return type;
}

void ArrowTensorType::Unflatten(Tensor& values) const {
  values.shape.pop_back();
  values.shape.insert(values.shape.end(), shape_.begin(), shape_.end());
  if (order_.empty()) return;
  const std::string stored(values.data());
  std::string& out = values.Own();
  std::vector<std::string_view> items(order_.size());
  for (std::string_view rest = stored; !rest.empty();) {
    for (std::string_view& item : items) {
      std::string_view after = rest.substr(values.dtype->width);
      if (!values.dtype->is_fixed_width()) TakeCanonicalString(after);
      item = rest.substr(0, rest.size() - after.size());
      rest = after;
    }
    for (const size_t position : order_) out += items[position];
  }
}

std::vector<std::string> ClassNamesOf(const ArrowNode& root, const ArrowNode& column) {
  const std::string_view ours = column.Metadata(kClassNamesKey);
  const std::string_view text = ours.empty() ? root.Metadata("huggingface") : ours;
  std::vector<std::string> names;
  const bool may_have =
      !ours.empty() || (column.dtype && column.dtype->type_class == TypeClass::kSigned);
  if (!may_have || !IsJson(text)) return names;
  JsonDocument document;
  Json list = document.Parse(text);
  if (ours.empty()) list = list["info"]["features"][column.name]["names"];
  list.ForEachItem([&](Json name) { names.emplace_back(name.text().value_or("")); });
  return names;
}

std::optional<ImageType> ImageTypeOf(const ArrowNode& column) {
  const std::vector<std::string_view> parts = Split(column.Metadata(kImageKey), ',');
  if (parts.size() != 2 || FindDType(parts[0]) == nullptr) return std::nullopt;
  return ImageType{FindDType(parts[0]),
                   static_cast<int>(std::clamp<int64_t>(ParseInt(parts[1]).value_or(-1), -1, 4))};
}

std::optional<PandasRange> FindPandasRange(const ArrowNode& root) {
  const std::string_view text = root.Metadata("pandas");
  if (!IsJson(text)) return std::nullopt;
  std::optional<PandasRange> found;
  JsonDocument document;
  document.Parse(text)["index_columns"].ForEachItem([&](Json index) {
    const auto name = index["name"].text();
    const auto start = index["start"].integer();
    const auto stop = index["stop"].integer();
    const auto step = index["step"].integer();
    int64_t span = 0;
    if (index["kind"].text() != "range" || !name || !start || !stop || !step || *step == 0 ||
        __builtin_sub_overflow(*stop, *start, &span) || span == INT64_MIN) {
      return;
    }
    const int64_t size = span / *step + (span % *step != 0 && (span < 0) == (*step < 0) ? 1 : 0);
    found = {std::string(*name), *start, *step, std::max<int64_t>(size, 0)};
  });
  return found;
}

}  // namespace tfdig::dataset
