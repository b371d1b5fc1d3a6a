// What other libraries keep in the metadata of an Arrow schema, and not in its arrays.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/rows/arrow/node.h"
#include "tfdig/rows/element.h"

namespace tfdig::dataset {

// Arrow's type fixed_shape_tensor, whose values are one flat list.
class ArrowTensorType {
 public:
  // Nothing if the node is of another type.
  static std::optional<ArrowTensorType> Of(const ArrowNode& node);

  const Shape& shape() const { return shape_; }
  // `values` ends with the flat axis. Gives it the type's axes, in their logical order.
  void Unflatten(Tensor& values) const;

 private:
  Shape shape_;
  std::vector<size_t> order_;  // the stored position of each value; empty if they are in order
};

// Of a column that tfdig or Hugging Face marks as a class label; else none.
std::vector<std::string> ClassNamesOf(const ArrowNode& root, const ArrowNode& column);
// The same for one of images.
std::optional<ImageType> ImageTypeOf(const ArrowNode& column);

// A named index of evenly spaced integers, for which pandas stores no column.
struct PandasRange {
  std::string name;
  int64_t start;
  int64_t step;
  int64_t size;
};

std::optional<PandasRange> FindPandasRange(const ArrowNode& root);

}  // namespace tfdig::dataset
