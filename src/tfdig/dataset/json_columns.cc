#include "tfdig/dataset/json_columns.h"

#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/dataset/records.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

enum Seen : unsigned {
  kSeenBool = 1,
  kSeenInteger = 2,
  kSeenFloat = 4,
  kSeenString = 8,
  kSeenNumberWord = 16,  // "NaN" or "Infinity"
  kSeenOther = 32,       // a null or an object within a list
  kSeenHugeInteger = 64,
  kSeenNegative = 128,
  kSeenNarrowed = 256,
  kSeenSparse = 512,
  kSeenDense = 1024,
};

bool HasJustKeys(const Value& value, std::initializer_list<std::string_view> keys) {
  const auto* members = value.get_if<Value::Members>();
  return members && members->size() == keys.size() &&
         std::ranges::none_of(keys, [&](std::string_view key) { return value[key].is_null(); });
}

bool IsBase64(const Value& value) {
  return HasJustKeys(value, {"base64"}) && value["base64"].get_if<std::string>();
}

bool IsSparse(const Value& value) {
  return HasJustKeys(value, {"indices", "values", "dense_shape"}) &&
         std::ranges::all_of(*value.get_if<Value::Members>(), [](const Value::Member& member) {
           return member.second.get_if<Value::Array>() != nullptr;
         });
}

std::optional<float> NumberWord(std::string_view text) {
  if (text == "NaN") return NAN;
  if (text == "Infinity") return INFINITY;
  if (text == "-Infinity") return -INFINITY;
  return std::nullopt;
}

// The digits of a float32 read back as another double, but nothing is lost.
bool LosesDigits(double number) {
  const auto narrow = static_cast<float>(number);
  if (narrow == number) return false;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), narrow).ptr;
  double again = 0;
  std::from_chars(digits.begin(), end, again);
  return again != number;
}

void AddCells(const Value& value, const std::string& name, Role role,
              std::vector<JsonCell>& cells) {
  const auto* members = value.get_if<Value::Members>();
  if (!members || IsBase64(value) || IsSparse(value)) return cells.push_back({name, &value, role});
  for (const auto& [key, member] : *members)
    AddCells(member, std::string(name).append("/").append(key), role, cells);
}

void AppendJsonLeaf(const Value& value, const DType& dtype, std::string& out) {
  const auto* text = value.get_if<std::string>();
  const auto* integer = value.get_if<int64_t>();
  const auto* huge = value.get_if<uint64_t>();
  const auto* truth = value.get_if<bool>();
  const bool is_integer_type =
      dtype.type_class == TypeClass::kSigned || dtype.type_class == TypeClass::kUnsigned;
  std::string decoded;
  if (dtype.type_class == TypeClass::kString && text) {
    AppendCanonicalString(out, *text);
  } else if (dtype.type_class == TypeClass::kString && IsBase64(value)) {
    if (!google::protobuf::Base64Unescape(*value["base64"].get_if<std::string>(), &decoded)) {
      throw Damaged({.cause = "a value is not valid base64"});
    }
    AppendCanonicalString(out, decoded);
  } else if (dtype.type_class == TypeClass::kBool && truth) {
    out += static_cast<char>(*truth);
  } else if (is_integer_type && (integer || huge)) {
    integer ? AppendFixed(out, *integer) : AppendFixed(out, *huge);
  } else if (dtype.type_class == TypeClass::kFloat &&
             (text ? NumberWord(*text).has_value() : value.number().has_value())) {
    AppendFixed(out, text ? NumberWord(*text).value_or(0) : float(value.number().value_or(0)));
  } else {
    throw Damaged({.cause = fmt::format("a value is not of type {}", dtype.name)});
  }
}

void BuildFromJson(const Value& value, const Field& field, size_t depth, CellBuilder& builder,
                   std::string& out) {
  const auto* items = value.get_if<Value::Array>();
  if (field.shape && (depth < field.shape->size()) != (items != nullptr)) {
    throw Damaged({.cause = fmt::format("a value is not {}", field.TypeText())});
  }
  if (!items) return AppendJsonLeaf(value, *field.dtype, out);
  builder.AddList(depth, std::ssize(*items));
  for (const Value& item : *items) BuildFromJson(item, field, depth + 1, builder, out);
}

}  // namespace

std::vector<JsonCell> SplitLine(const Value& line) {
  std::vector<JsonCell> cells;
  const auto* members = line.get_if<Value::Members>();
  if (!members || IsBase64(line)) return {{std::string(kRecordColumn), &line, Role::kComponent}};
  const auto* context = line["context"].get_if<Value::Members>();
  const auto* lists = line["feature_lists"].get_if<Value::Members>();
  if (members->size() == 2 && context && lists) {
    for (const auto& [key, value] : *context) AddCells(value, key, Role::kFeature, cells);
    for (const auto& [key, value] : *lists) {
      cells.push_back({std::string(kListPrefix) + key, &value, Role::kFeatureList});
    }
  } else {
    for (const auto& [key, value] : *members) AddCells(value, key, Role::kComponent, cells);
  }
  std::sort(cells.begin(), cells.end(), [](auto& a, auto& b) { return a.name < b.name; });
  const auto twice = std::ranges::adjacent_find(cells, {}, &JsonCell::name);
  if (twice != cells.end()) {
    throw Damaged({.cause = fmt::format("it has the key '{}' twice", twice->name)});
  }
  return cells;
}

void JsonColumn::AddLeaf(const Value& value, size_t depth) {
  least_leaf_depth_ = std::min(least_leaf_depth_, depth);
  most_leaf_depth_ = std::max(most_leaf_depth_, depth);
  if (const auto* text = value.get_if<std::string>()) {
    seen_ |= NumberWord(*text) ? kSeenNumberWord : kSeenString;
  } else if (value.get_if<bool>()) {
    seen_ |= kSeenBool;
  } else if (const auto number = value.number()) {
    seen_ |= value.get_if<double>() ? kSeenFloat : kSeenInteger;
    if (value.get_if<uint64_t>()) seen_ |= kSeenHugeInteger;
    if (*number < 0) seen_ |= kSeenNegative;
    if ((seen_ & kSeenNarrowed) == 0 && LosesDigits(*number)) seen_ |= kSeenNarrowed;
  } else {
    seen_ |= IsBase64(value) ? kSeenString : kSeenOther;
  }
}

// `lengths` has that of the first list at each depth of this value.
void JsonColumn::Walk(const Value& value, size_t depth, std::vector<int64_t>& lengths) {
  const auto* items = value.get_if<Value::Array>();
  if (!items) return AddLeaf(value, depth);
  const int64_t length = std::ssize(*items);
  if (depth == lengths.size()) lengths.push_back(length);
  if (depth == lengths_.size()) lengths_.emplace_back();
  if (length != lengths[depth]) deepest_ragged_ = std::max(deepest_ragged_, depth);
  lengths_[depth] = {std::min(lengths_[depth].least, length),
                     std::max(lengths_[depth].most, length)};
  const size_t leaves = std::ranges::count(*items, nullptr, &Value::get_if<Value::Array>);
  if (leaves != 0 && leaves != items->size()) seen_ |= kSeenOther;
  for (const Value& item : *items) Walk(item, depth + 1, lengths);
}

void JsonColumn::Add(const JsonCell& cell, uint64_t line) {
  role_ = std::max(role_, cell.role);
  const unsigned before = seen_;
  if (!cell.value->is_null()) AddValue(*cell.value);
  for (unsigned fresh = seen_ & ~before; fresh != 0; fresh &= fresh - 1) {
    first_lines_.emplace(1U << std::countr_zero(fresh), line);
  }
}

void JsonColumn::AddValue(const Value& value) {
  ++count_;
  if (!IsSparse(value)) {
    seen_ |= kSeenDense;
    std::vector<int64_t> lengths;
    JsonColumn one;
    one.seen_ = seen_;
    one.Walk(value, 0, lengths);
    // Within one value, all leaves must be equally deep, and no list deeper.
    if (one.least_leaf_depth_ != SIZE_MAX && one.least_leaf_depth_ != lengths.size()) {
      one.seen_ |= kSeenOther;
    }
    return Merge(one);
  }
  JsonColumn one;
  one.seen_ = kSeenSparse;
  for (const Value& item : *value["values"].get_if<Value::Array>()) one.AddLeaf(item, 0);
  for (const Value& item : *value["dense_shape"].get_if<Value::Array>()) {
    const int64_t size = item.get_if<int64_t>() ? *item.get_if<int64_t>() : -1;
    one.lengths_.push_back({size, size});
  }
  one.least_leaf_depth_ = one.most_leaf_depth_ = one.lengths_.size();
  Merge(one);
}

void JsonColumn::Merge(const JsonColumn& other) {
  count_ += other.count_;
  seen_ |= other.seen_;
  first_lines_.insert(other.first_lines_.begin(), other.first_lines_.end());
  role_ = std::max(role_, other.role_);
  least_leaf_depth_ = std::min(least_leaf_depth_, other.least_leaf_depth_);
  most_leaf_depth_ = std::max(most_leaf_depth_, other.most_leaf_depth_);
  deepest_ragged_ = std::max(deepest_ragged_, other.deepest_ragged_);
  lengths_.resize(std::max(lengths_.size(), other.lengths_.size()));
  for (size_t i = 0; i < other.lengths_.size(); ++i) {
    lengths_[i] = {std::min(lengths_[i].least, other.lengths_[i].least),
                   std::max(lengths_[i].most, other.lengths_[i].most)};
  }
}

const DType* JsonColumn::FindDType() const {
  constexpr unsigned kTypes =
      kSeenBool | kSeenInteger | kSeenFloat | kSeenString | kSeenNumberWord | kSeenOther;
  const auto has_only = [this](unsigned types) { return (seen_ & kTypes & ~types) == 0; };
  if ((seen_ & kSeenSparse) != 0 && (seen_ & kSeenDense) != 0) return nullptr;
  if (has_only(kSeenString | kSeenNumberWord)) return &DTypeOf("string");
  if (has_only(kSeenBool)) return &DTypeOf("bool");
  if (has_only(kSeenInteger)) {
    if ((seen_ & kSeenHugeInteger) == 0) return &DTypeOf("int64");
    return (seen_ & kSeenNegative) == 0 ? &DTypeOf("uint64") : nullptr;
  }
  return has_only(kSeenInteger | kSeenFloat | kSeenNumberWord) ? &DTypeOf("float32") : nullptr;
}

std::string JsonColumn::DescribeClash() const {
  const std::map<unsigned, std::string_view> nouns = {
      {kSeenBool, "a bool"},
      {kSeenInteger, "an integer"},
      {kSeenFloat, "a float"},
      {kSeenString, "a string"},
      {kSeenOther, "a list with nulls, objects or uneven depths"},
      {kSeenHugeInteger, "an integer beyond int64"},
      {kSeenSparse, "a sparse tensor"}};
  std::vector<std::string> parts;
  for (const auto& [bit, line] : first_lines_) {
    if (nouns.contains(bit)) parts.push_back(fmt::format("{} on line {}", nouns.at(bit), line));
  }
  return Join(parts);
}

bool JsonColumn::IsNarrowed() const {
  return (seen_ & kSeenNarrowed) != 0 && FindDType() == &DTypeOf("float32");
}

Field JsonColumn::ToField(std::string name, uint64_t lines) const {
  Field field{.name = std::move(name), .dtype = FindDType(), .role = role_};
  field.clash = field.dtype ? "lists of different depths" : DescribeClash();
  field.nullable = count_ < lines;
  const bool is_sparse = (seen_ & kSeenSparse) != 0;
  Shape shape;
  for (const Lengths& lengths : lengths_) {
    shape.push_back(lengths.least == lengths.most ? lengths.most : -1);
  }
  if (count_ == 0) shape = {-1};
  if (field.nullable && !is_sparse && !shape.empty()) shape[0] = -1;
  field.ragged_rank = deepest_ragged_;
  if (role_ == Role::kFeatureList) {
    if (shape.size() > 2) field.dtype = nullptr;
    shape = {-1, -1};
    field.ragged_rank = 1;
  }
  if (least_leaf_depth_ == SIZE_MAX || least_leaf_depth_ == shape.size()) field.shape = shape;
  field.layout = is_sparse ? Layout::kSparse : Layout::kDense;
  if (field.ragged_rank == 0) return field;
  field.layout = Layout::kRagged;
  if (field.shape) std::fill_n(field.shape->begin() + 1, field.ragged_rank, -1);
  if (!field.shape) field.dtype = nullptr;
  return field;
}

void ReadJsonCell(const Value& value, const Field& field, CellBuilder& builder, Cell& cell) {
  if (field.layout != Layout::kSparse) {
    BuildFromJson(value, field, 0, builder, builder.Start(field, cell));
    return builder.Finish();
  }
  const std::array<Field, 3> fields = SparseParts(field);
  std::array<Cell, 3> parts;
  for (size_t i = 0; i < parts.size(); ++i) {
    ReadJsonCell(value[fields[i].name], fields[i], builder, parts[i]);
  }
  JoinSparse(parts, cell);
}

}  // namespace tfdig::dataset
