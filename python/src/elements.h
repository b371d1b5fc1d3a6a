// Rows as Python's values. They are decoded on every core into packed items, which is all that is
// left to do under the GIL.
#pragma once

#include "bridge.h"
#include "tfdig/rows/source.h"

namespace tfdig::python {

// Its methods but `encoder` need the GIL.
class ElementMaker {
 public:
  virtual ~ElementMaker() = default;
  virtual const dataset::EncoderFactory& encoder() const = 0;
  virtual nb::object Make(std::string_view item) = 0;
};

// Call both without the GIL. `dataset` must outlive the result.

// Records need no schema for this, so a feature may change its type among them.
std::unique_ptr<ElementMaker> NewElementMaker(const dataset::RowSource& dataset,
                                              const Selection& columns);
// Its items are those of whole batches: the packed elements, each as a canonical string.
std::unique_ptr<ElementMaker> NewBatchMaker(const dataset::RowSource& dataset,
                                            const Selection& columns);

}  // namespace tfdig::python
