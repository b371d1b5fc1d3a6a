#include "tfdig/verbs/rows/value_counts.h"

#include <algorithm>
#include <vector>

#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

// Values of one count are in their own order. `add_value` begins a row.
template <typename Key, typename AddValue>
void AddCommonest(std::vector<std::pair<Key, uint64_t>> counts, uint64_t total, size_t most_rows,
                  Table& table, const AddValue& add_value) {
  std::ranges::sort(counts, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  table.left_out = counts.size() - std::min(counts.size(), most_rows);
  counts.resize(counts.size() - table.left_out);
  for (const auto& [key, count] : counts) {
    const double share = total > 0 ? static_cast<double>(count) / static_cast<double>(total) : 0;
    Value& row = table.rows.emplace_back();
    add_value(key, row);
    row.Set("count", count).Set("share", share);
  }
}

template <typename Integer>
void AddIntegerRows(const ValueCounts& counts, const Field& field, size_t most_rows, Table& table) {
  const std::span<const std::string> names = field.class_names;
  std::vector<std::pair<Integer, uint64_t>> all(counts.integers().begin(), counts.integers().end());
  for (int64_t label = 0; label < std::ssize(names); ++label) {
    if (!counts.integers().contains(label)) all.emplace_back(label, 0);
  }
  AddCommonest(std::move(all), counts.total(), most_rows, table, [&](Integer value, Value& row) {
    row.Set("value", field.dtype->type_class == TypeClass::kBool ? Value(value != 0) : value);
    const auto label = static_cast<uint64_t>(value);
    if (!names.empty()) row.Set("class", label < names.size() ? Value(names[label]) : Value());
  });
}

}  // namespace

void ValueCounts::Count(std::string_view text, uint64_t times) {
  if (has_given_up_) return;
  total_ += times;
  if (const auto found = texts_.find(text); found != texts_.end()) {
    found->second += times;
    return;
  }
  text_bytes_ += text.size();
  if (size() == limits_.values || text_bytes_ > limits_.text_bytes) return GiveUp();
  texts_.emplace(text, times);
}

void ValueCounts::Count(int64_t integer, uint64_t times) {
  if (has_given_up_) return;
  total_ += times;
  integers_[integer] += times;
  if (size() > limits_.values) GiveUp();
}

void ValueCounts::Add(const Tensor& tensor) {
  const DType& dtype = *tensor.dtype;
  for (std::string_view rest = tensor.data(); !rest.empty() && !has_given_up_;) {
    if (dtype.is_fixed_width()) {
      Count(LoadInteger(dtype, rest.data()), 1);
      rest.remove_prefix(dtype.width);
    } else {
      Count(TakeCanonicalString(rest), 1);
    }
  }
}

void ValueCounts::Merge(const ValueCounts& other) {
  if (other.has_given_up_) return GiveUp();
  for (const auto& [text, times] : other.texts_) Count(text, times);
  for (const auto& [integer, times] : other.integers_) Count(integer, times);
}

void ValueCounts::GiveUp() {
  if (has_given_up_) return;
  *this = ValueCounts(limits_);
  has_given_up_ = true;
}

bool IsCountable(const Field& field) {
  if (field.dtype == nullptr) return false;
  const TypeClass kind = field.dtype->type_class;
  return kind == TypeClass::kString || kind == TypeClass::kSigned || kind == TypeClass::kUnsigned ||
         kind == TypeClass::kBool;
}

Table CountTable(const ValueCounts& counts, const Field& field, size_t most_rows) {
  Table table{.columns = {{"value"}, {"class"}, {"count", Unit::kCount}, {"share", Unit::kBar}}};
  if (field.dtype->type_class == TypeClass::kString) {
    AddCommonest<std::string_view>(
        {counts.texts().begin(), counts.texts().end()}, counts.total(), most_rows, table,
        [](std::string_view text, Value& row) { row.Set("value", text); });
  } else if (field.dtype->type_class == TypeClass::kUnsigned) {
    AddIntegerRows<uint64_t>(counts, field, most_rows, table);
  } else {
    AddIntegerRows<int64_t>(counts, field, most_rows, table);
  }
  return table;
}

}  // namespace tfdig::dataset
