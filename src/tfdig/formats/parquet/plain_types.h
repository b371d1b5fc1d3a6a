// The types that people expect in a table, for columns whose source cannot tell them: an Example
// has only lists, and neither it nor a tensor tells text and images from other bytes.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "tfdig/rows/batch.h"
#include "tfdig/rows/write.h"

namespace tfdig::dataset {

class PlainTypes {
 public:
  // Reads the sources until no column is left that could be plainer. Of a view it reads the whole,
  // so that all parts of a dataset get the same types. `schema` is theirs, with `columns` picked.
  PlainTypes(RowSources sources, const Schema& schema, const Selection& columns);

  // The same batches with those types. Nothing is copied but what has nulls.
  std::unique_ptr<BatchReader> Apply(std::unique_ptr<BatchReader> batches) const;

 private:
  // What all the values of a column so far have been.
  struct Traits {
    bool is_single = false;
    bool is_text = false;
    bool is_image = false;
    bool has_strings = false;

    bool is_open() const { return is_single || is_text || is_image; }
    void Add(const Array& column);
  };

  std::map<std::string, Traits> traits_;
};

}  // namespace tfdig::dataset
