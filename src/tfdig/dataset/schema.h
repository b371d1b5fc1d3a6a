// What the elements of a dataset are made of.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/pattern.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::dataset {

enum class Layout { kDense, kSparse, kRagged };
std::string_view LayoutName(Layout layout);

// A feature is dense and of rank 1. A feature list is ragged and of rank 2.
enum class Role { kComponent, kFeature, kFeatureList };

// TensorFlow's limit on the rank of a tensor.
constexpr size_t kMostDimensions = 254;

// The one column of records that are not Examples.
constexpr std::string_view kRecordColumn = "record";

// What the source says of a column's values that their dtype does not.
enum class SourceType {
  kExact,
  kText,     // strings that are text, and not just bytes
  kDigits,   // numbers that were written out, and so have no width of their own
  kUnknown,  // there are no values, and the dtype is a placeholder
};

// A column.
struct Field {
  std::string name;
  const DType* dtype = nullptr;  // null if it is unknown, or differs among records
  std::optional<Shape> shape;    // nothing for an unknown rank
  Layout layout = Layout::kDense;
  size_t ragged_rank = 0;
  const DType* splits_dtype = nullptr;  // of a ragged field; null for int64
  Role role = Role::kComponent;
  bool nullable = false;  // an element may lack it
  std::string clash;      // what was seen, if that leaves it no dtype
  SourceType source_type = SourceType::kExact;

  // Such as "ragged int32 [-1, -1]".
  std::string TypeText() const;
};

// The indices, values and dense_shape of a sparse field, as dense fields of those names.
std::array<Field, 3> SparseParts(const Field& field);

// How Python nests the fields. The leaves, depth first, are the fields in order.
struct Structure {
  enum class Kind { kLeaf, kNone, kTuple, kList, kDict, kNamedTuple };

  Kind kind = Kind::kLeaf;
  std::string name;               // of a named tuple's class
  std::vector<std::string> keys;  // of a dict (sorted) or a named tuple
  std::vector<Structure> items;
};

constexpr size_t kNoField = SIZE_MAX;

struct Schema {
  std::vector<Field> fields;
  std::optional<Structure> structure;  // nothing for a dict of the fields by name
  // A serialized element spec with types that Structure lacks, kept so that it can be written back.
  std::string foreign_spec;

  std::vector<std::string> Names() const;
  // The names that more than one field has.
  std::set<std::string> RepeatedNames() const;
  // kNoField if there is none.
  size_t Find(std::string_view name) const;
  // Throws kNotFound, with near names.
  size_t Resolve(std::string_view name, const std::string& file) const;
  // For each of `wanted`, its position here or kNoField.
  std::vector<size_t> PositionsOf(const Schema& wanted) const;
};

// The narrowest shape that both fit.
std::optional<Shape> CommonShape(const std::optional<Shape>& a, const std::optional<Shape>& b);

// The fields that `selection` keeps. Keeping none is an error.
Schema SelectFields(Schema schema, const Selection& selection, const std::string& file);

// Widens `merged` to hold the elements of `file` too, or throws naming the columns that clash.
void MergeSchema(Schema& merged, const Schema& other, const std::string& file);

// Throws kUnsupported, naming every field against which `objection` has something to say.
void RefuseUnfit(const Schema& schema, const std::string& file, std::string_view target,
                 const std::function<std::string(const Field&)>& objection);

}  // namespace tfdig::dataset
