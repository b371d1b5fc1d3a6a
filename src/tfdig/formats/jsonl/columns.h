// How the values on JSON lines become columns.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/base/value.h"
#include "tfdig/io/json.h"
#include "tfdig/rows/element.h"

namespace tfdig::dataset {

struct JsonCell {
  std::string name;  // nested keys are joined by "/"
  Json value;
  Role role;
};
// The columns of one line. Throws damage if a key comes twice.
std::vector<JsonCell> SplitLine(Json line);

// What the values of one column have been.
class JsonColumn {
 public:
  void Add(const JsonCell& cell, uint64_t line);
  void Merge(const JsonColumn& other);

  // Its dtype is null if no tensor could hold all the values.
  Field ToField(std::string name, uint64_t lines) const;

 private:
  struct Lengths {
    int64_t least = INT64_MAX;
    int64_t most = 0;
  };

  void Walk(Json value, size_t depth);
  void AddRun(Json::Run run, size_t depth);
  void AddLeaf(Json value, size_t depth);
  void AddValue(Json value);
  const DType* FindDType() const;
  std::string DescribeClash() const;

  uint64_t count_ = 0;
  unsigned seen_ = 0;                         // bits for the types of leaves, and for other facts
  std::map<unsigned, uint64_t> first_lines_;  // by those bits
  Role role_ = Role::kComponent;
  size_t least_leaf_depth_ = SIZE_MAX;
  std::vector<int64_t> first_lengths_;  // of the first list at each depth of the current value
  size_t deepest_ragged_ = 0;           // the depth of lists that differ in length within one value
  std::vector<Lengths> lengths_;        // by depth; of a sparse column, its dense shape
};

// The field is what ToField gave for a column that has seen this value.
void ReadJsonCell(Json value, const Field& field, CellBuilder& builder, Cell& cell);

}  // namespace tfdig::dataset
