// The values of one element. Decoders reuse these objects, so that reading allocates little.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/rows/schema.h"

namespace tfdig::dataset {

// An element of which a row may fill a few cells among many thousands.
class SparseElement {
 public:
  explicit SparseElement(size_t columns) : cells_(columns, Cell{.present = false}) {}

  void Clear() {
    for (const size_t column : filled_) cells_[column].present = false;
    filled_.clear();
  }
  Cell& Fill(size_t column) { return cells_[filled_.emplace_back(column)]; }

  const Element& cells() const { return cells_; }
  const std::vector<size_t>& filled() const { return filled_; }

 private:
  Element cells_;
  std::vector<size_t> filled_;
};

// Throws damage unless the tensors of a sparse or ragged cell agree with each other.
void CheckParts(const Cell& cell);
// Throws damage unless a present cell is of the field's type.
void CheckFits(const Cell& cell, const Field& field);
// Throws kUnsupported for a shape such as [2^60, 0], whose empty lists no memory could hold.
void CheckNestable(const Shape& shape);

// A cell with no rows, which stands for an absent one. Throws if the field's shape has no such
// value.
Cell EmptyCell(const Field& field);

// Makes a dense or ragged cell from nested lists, given in depth-first order.
class CellBuilder {
 public:
  // Returns the string to which the canonical values go.
  std::string& Start(const Field& field, Cell& cell);
  void AddList(size_t depth, int64_t length);
  // Throws kUnsupported if lists that must be of one length are not.
  void Finish();

 private:
  int64_t UniformLength(size_t depth) const;

  const Field* field_ = nullptr;
  Cell* cell_ = nullptr;
  std::vector<std::vector<int64_t>> lengths_;  // by depth
  size_t depth_seen_ = 0;
};

// Makes a sparse cell of the dense cells that were built for SparseParts.
void JoinSparse(std::array<Cell, 3>& parts, Cell& cell);

// Removes `count` values, which are there, from the front of canonical bytes.
std::string_view TakeValues(std::string_view& bytes, const DType& dtype, uint64_t count);

// A form for memory and scratch files, in which equal cells have equal bytes.
void PackCell(std::string& out, const Cell& cell);
// Removes what PackCell made from the front of `in`. The cell borrows from it.
void UnpackCell(std::string_view& in, Cell& cell);

}  // namespace tfdig::dataset
