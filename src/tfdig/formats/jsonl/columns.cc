#include "tfdig/formats/jsonl/columns.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/base64.h"
#include "tfdig/rows/example/records.h"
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
  kSeenInexactInteger = 256,  // that float64 cannot hold
  kSeenSparse = 512,
  kSeenDense = 1024,
  kSeenBytes = 2048,
  kSeenEndlessInteger = 4096,  // beyond 64 bits
};

constexpr unsigned kTypes = kSeenBool | kSeenInteger | kSeenFloat | kSeenString | kSeenNumberWord |
                            kSeenOther | kSeenEndlessInteger;

bool IsBase64(Json value) {
  return value.is_object() && value.size() == 1 && value["base64"].text();
}

bool IsSparse(Json value) {
  return value.is_object() && value.size() == 3 && value["indices"].is_array() &&
         value["values"].is_array() && value["dense_shape"].is_array();
}

// tfdig escapes text that spells one of these.
std::optional<double> NumberWord(Json value) {
  if (value.type() != Json::Type::kString) return std::nullopt;
  if (value.text() == "NaN") return NAN;
  if (value.text() == "Infinity") return INFINITY;
  if (value.text() == "-Infinity") return -INFINITY;
  return std::nullopt;
}

bool Float64Holds(uint64_t magnitude) {
  return magnitude == 0 || std::bit_width(magnitude) - std::countr_zero(magnitude) <= 53;
}

// A step that has no kind is printed as null.
bool IsEmptyStep(Json value, Role role, size_t depth) {
  return role == Role::kFeatureList && depth == 1 && value.is_null();
}

void AddCells(Json value, std::string name, Role role, std::vector<JsonCell>& cells) {
  if (!value.is_object() || IsBase64(value) || IsSparse(value)) {
    return cells.push_back({std::move(name), value, role});
  }
  value.ForEachMember([&](std::string_view key, Json member) {
    AddCells(member, std::string(name).append("/").append(key), role, cells);
  });
}

void AppendJsonLeaf(Json value, const DType& dtype, std::string& out) {
  const bool is_integer_type =
      dtype.type_class == TypeClass::kSigned || dtype.type_class == TypeClass::kUnsigned;
  if (is_integer_type && (value.integer() || value.type() == Json::Type::kUnsigned)) {
    return AppendFixed(out, value.bits());
  }
  if (dtype.type_class == TypeClass::kFloat) {
    if (const auto number = value.number()) return AppendFixed(out, *number);
    if (const auto word = NumberWord(value)) return AppendFixed(out, *word);
  } else if (dtype.type_class == TypeClass::kBool) {
    if (const auto truth = value.truth()) return out.push_back(static_cast<char>(*truth));
  } else if (dtype.type_class == TypeClass::kString) {
    if (const auto text = value.text()) return AppendCanonicalString(out, *text);
    if (const auto digits = value["base64"].text()) {
      const std::optional<std::string> decoded = DecodeBase64(*digits);
      if (!decoded) throw Damaged({.cause = "a value is not valid base64"});
      return AppendCanonicalString(out, *decoded);
    }
  }
  throw Damaged({.cause = fmt::format("a value is not of type {}", dtype.name)});
}

// False if the items must be taken one by one.
bool AppendRun(Json list, const DType& dtype, std::string& out) {
  if (list.run() == Json::Run::kUnknown) return false;
  const bool is_float = dtype.type_class == TypeClass::kFloat;
  if (!is_float && (dtype.type_class != TypeClass::kSigned || list.run() == Json::Run::kReals)) {
    return false;
  }
  const size_t used = out.size();
  out.resize(used + list.size() * sizeof(int64_t));
  is_float ? list.StoreRun<double>(&out[used]) : list.StoreRun<int64_t>(&out[used]);
  return true;
}

void BuildFromJson(Json value, const Field& field, size_t depth, CellBuilder& builder,
                   std::string& out) {
  if (IsEmptyStep(value, field.role, depth)) return builder.AddList(depth, 0);
  if (field.shape && (depth < field.shape->size()) != value.is_array()) {
    throw Damaged({.cause = fmt::format("a value is not {}", field.TypeText())});
  }
  if (!value.is_array()) return AppendJsonLeaf(value, *field.dtype, out);
  builder.AddList(depth, static_cast<int64_t>(value.size()));
  const bool is_innermost = !field.shape || depth + 1 == field.shape->size();
  if (is_innermost && AppendRun(value, *field.dtype, out)) return;
  if (depth == 0 && field.shape && field.layout == Layout::kDense) {
    // Growing would hold two copies of a long value.
    uint64_t size = value.size() * field.dtype->width;
    for (const int64_t inner : std::span(*field.shape).subspan(1)) {
      size = std::min(CheckedMultiply(size, std::max<int64_t>(inner, 1)), MaxItemSize());
    }
    out.reserve(size);
  }
  value.ForEachItem([&](Json item) { BuildFromJson(item, field, depth + 1, builder, out); });
}

}  // namespace

std::vector<JsonCell> SplitLine(Json line) {
  if (!line.is_object() || IsBase64(line))
    return {{std::string(kRecordColumn), line, Role::kComponent}};
  std::vector<JsonCell> cells;
  cells.reserve(line.size());
  const bool is_sequence =
      line.size() == 2 && line["context"].is_object() && line["feature_lists"].is_object();
  (is_sequence ? line["context"] : line).ForEachMember([&](std::string_view key, Json value) {
    AddCells(value, std::string(key), is_sequence ? Role::kFeature : Role::kComponent, cells);
  });
  (is_sequence ? line["feature_lists"] : Json())
      .ForEachMember([&](std::string_view key, Json value) {
        cells.push_back({std::string(kListPrefix).append(key), value, Role::kFeatureList});
      });
  std::sort(cells.begin(), cells.end(), [](auto& a, auto& b) { return a.name < b.name; });
  const auto twice = std::ranges::adjacent_find(cells, {}, &JsonCell::name);
  if (twice != cells.end()) {
    throw Damaged({.cause = fmt::format("it has the key '{}' twice", twice->name)});
  }
  return cells;
}

void JsonColumn::AddRun(Json::Run run, size_t depth) {
  least_leaf_depth_ = std::min(least_leaf_depth_, depth);
  seen_ |= run == Json::Run::kReals ? kSeenFloat : kSeenInteger;
  if (run == Json::Run::kShortIntegers) seen_ |= kSeenNegative;
}

void JsonColumn::AddLeaf(Json value, size_t depth) {
  least_leaf_depth_ = std::min(least_leaf_depth_, depth);
  if (value.integer() || value.type() == Json::Type::kUnsigned) {
    const bool is_negative = value.integer().value_or(0) < 0;
    seen_ |= kSeenInteger | (is_negative ? kSeenNegative : 0U);
    if (!value.integer()) seen_ |= kSeenHugeInteger;
    if (!Float64Holds(is_negative ? -value.bits() : value.bits())) seen_ |= kSeenInexactInteger;
  } else if (value.number()) {
    seen_ |= value.type() == Json::Type::kReal ? kSeenFloat : kSeenEndlessInteger;
  } else if (value.text()) {
    seen_ |= NumberWord(value) ? kSeenNumberWord : kSeenString;
  } else if (value.truth()) {
    seen_ |= kSeenBool;
  } else {
    seen_ |= IsBase64(value) ? kSeenString | kSeenBytes : kSeenOther;
  }
}

void JsonColumn::Walk(Json value, size_t depth) {
  if (!value.is_array() && !IsEmptyStep(value, role_, depth)) return AddLeaf(value, depth);
  const auto length = static_cast<int64_t>(value.size());
  if (depth == first_lengths_.size()) first_lengths_.push_back(length);
  if (depth == lengths_.size()) lengths_.emplace_back();
  if (length != first_lengths_[depth]) deepest_ragged_ = std::max(deepest_ragged_, depth);
  lengths_[depth] = {std::min(lengths_[depth].least, length),
                     std::max(lengths_[depth].most, length)};
  if (value.run() != Json::Run::kUnknown) return AddRun(value.run(), depth + 1);
  size_t lists = 0;
  value.ForEachItem([&](Json item) {
    lists += item.is_array() || IsEmptyStep(item, role_, depth + 1) ? 1 : 0;
    Walk(item, depth + 1);
  });
  if (lists != 0 && lists != value.size()) seen_ |= kSeenOther;
}

void JsonColumn::Add(const JsonCell& cell, uint64_t line) {
  role_ = std::max(role_, cell.role);
  const unsigned before = seen_;
  if (!cell.value.is_null()) AddValue(cell.value);
  for (unsigned fresh = seen_ & ~before; fresh != 0; fresh &= fresh - 1) {
    first_lines_.emplace(1U << std::countr_zero(fresh), line);
  }
}

void JsonColumn::AddValue(Json value) {
  ++count_;
  if (!IsSparse(value)) {
    seen_ |= kSeenDense;
    const size_t least_before = std::exchange(least_leaf_depth_, SIZE_MAX);
    first_lengths_.clear();
    Walk(value, 0);
    // Within one value, all leaves must be equally deep, and no list deeper.
    if (least_leaf_depth_ != SIZE_MAX && least_leaf_depth_ != first_lengths_.size()) {
      seen_ |= kSeenOther;
    }
    least_leaf_depth_ = std::min(least_leaf_depth_, least_before);
    return;
  }
  JsonColumn one;
  one.seen_ = kSeenSparse;
  value["values"].ForEachItem([&](Json item) { one.AddLeaf(item, 0); });
  value["dense_shape"].ForEachItem([&](Json item) {
    const int64_t size = item.integer().value_or(-1);
    one.lengths_.push_back({size, size});
  });
  one.least_leaf_depth_ = one.lengths_.size();
  Merge(one);
}

void JsonColumn::Merge(const JsonColumn& other) {
  count_ += other.count_;
  seen_ |= other.seen_;
  first_lines_.insert(other.first_lines_.begin(), other.first_lines_.end());
  role_ = std::max(role_, other.role_);
  least_leaf_depth_ = std::min(least_leaf_depth_, other.least_leaf_depth_);

  deepest_ragged_ = std::max(deepest_ragged_, other.deepest_ragged_);
  lengths_.resize(std::max(lengths_.size(), other.lengths_.size()));
  for (size_t i = 0; i < other.lengths_.size(); ++i) {
    lengths_[i] = {std::min(lengths_[i].least, other.lengths_[i].least),
                   std::max(lengths_[i].most, other.lengths_[i].most)};
  }
}

const DType* JsonColumn::FindDType() const {
  const auto has_only = [this](unsigned types) { return (seen_ & kTypes & ~types) == 0; };
  if ((seen_ & kSeenSparse) != 0 && (seen_ & kSeenDense) != 0) return nullptr;
  const bool has_only_words = (seen_ & kTypes) == kSeenNumberWord;
  if (has_only(kSeenString | kSeenNumberWord) && !has_only_words) return &DTypeOf("string");
  if (has_only(kSeenBool)) return &DTypeOf("bool");
  if (has_only(kSeenInteger)) {
    if ((seen_ & kSeenHugeInteger) == 0) return &DTypeOf("int64");
    return (seen_ & kSeenNegative) == 0 ? &DTypeOf("uint64") : nullptr;
  }
  const bool are_numbers = has_only(kSeenInteger | kSeenFloat | kSeenNumberWord);
  return are_numbers && (seen_ & kSeenInexactInteger) == 0 ? &DTypeOf("float64") : nullptr;
}

std::string JsonColumn::DescribeClash() const {
  const std::map<unsigned, std::string_view> nouns = {
      {kSeenBool, "a bool"},
      {kSeenInteger, "an integer"},
      {kSeenFloat, "a float"},
      {kSeenString, "a string"},
      {kSeenOther, "a list with nulls, objects or uneven depths"},
      {kSeenNumberWord, "NaN or infinity"},
      {kSeenHugeInteger, "an integer beyond int64"},
      {kSeenInexactInteger, "an integer that float64 cannot hold"},
      {kSeenEndlessInteger, "an integer beyond 64 bits"},
      {kSeenSparse, "a sparse tensor"}};
  std::vector<std::string> parts;
  for (const auto& [bit, line] : first_lines_) {
    if (nouns.contains(bit)) parts.push_back(fmt::format("{} on line {}", nouns.at(bit), line));
  }
  return Join(parts);
}

Field JsonColumn::ToField(std::string name, uint64_t lines) const {
  Field field{.name = std::move(name), .dtype = FindDType(), .role = role_};
  field.clash = field.dtype ? "lists of different depths" : DescribeClash();
  field.nullable = count_ < lines;
  if ((seen_ & kTypes) == 0) {
    field.source_type = SourceType::kUnknown;
  } else if (field.dtype == &DTypeOf("float64")) {
    field.source_type = SourceType::kDigits;
  } else if (field.dtype == &DTypeOf("string") && (seen_ & kSeenBytes) == 0) {
    field.source_type = SourceType::kText;
  }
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

void ReadJsonCell(Json value, const Field& field, CellBuilder& builder, Cell& cell) {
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
