// What the elements of a dataset are made of, and their values. All of it is plain data.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/dtype.h"

namespace tfdig::dataset {

enum class Layout { kDense, kSparse, kRagged };

// A feature is dense and of rank 1. A feature list is ragged and of rank 2.
enum class Role { kComponent, kFeature, kFeatureList };

// What the source says of a column's values that their dtype does not.
enum class SourceType {
  kExact,
  kText,     // strings that are text, and not just bytes
  kDigits,   // numbers that were written out, and so have no width of their own
  kUnknown,  // there are no values, and the dtype is a placeholder
};

// What the encoded images of a column decode to.
struct ImageType {
  const DType* dtype = nullptr;
  int channels = -1;  // -1 for as many as each image has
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
  std::vector<std::string> class_names;  // of a class label, by its value
  std::optional<ImageType> image;        // if each string is the content of an image file
  std::string time_format;               // Arrow's, if the integers are dates, times or durations

  // Such as "ragged int32 [-1, -1]".
  std::string TypeText() const;
};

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

class Tensor {
 public:
  const DType* dtype = nullptr;
  Shape shape;

  // Canonical bytes (tensors.h), at any alignment.
  std::string_view data() const { return is_owned_ ? std::string_view(owned_) : borrowed_; }
  void Borrow(std::string_view data) {
    borrowed_ = data;
    is_owned_ = false;
  }
  // An empty string to fill, which becomes the data.
  std::string& Own() {
    is_owned_ = true;
    owned_.clear();
    return owned_;
  }
  // Value `i` of an int32 or int64 tensor.
  int64_t IntegerAt(size_t i) const;

 private:
  std::string_view borrowed_;
  std::string owned_;
  bool is_owned_ = false;
};

// The value of one field.
struct Cell {
  Layout layout = Layout::kDense;
  bool present = true;
  // Dense: the tensor. Sparse: indices, values, dense_shape. Ragged: the row splits, outermost
  // first, and then the flat values.
  std::vector<Tensor> tensors;

  // Makes it present, with `count` tensors to fill.
  void Reset(Layout new_layout, size_t count) {
    layout = new_layout;
    present = true;
    tensors.resize(count);
  }
  const Tensor& values() const { return layout == Layout::kSparse ? tensors[1] : tensors.back(); }
  // Ragged dimensions are -1.
  Shape FullShape() const;
  // The field that holds just this value.
  Field Describe() const;
};

using Element = std::vector<Cell>;

}  // namespace tfdig::dataset
