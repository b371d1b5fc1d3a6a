// Rows as Python's values. They are decoded on every core into packed items, which is all that is
// left to do under the GIL.
#pragma once

#include "bridge.h"
#include "tfdig/loader.h"
#include "tfdig/rows/source.h"

namespace tfdig::python {

// Its methods but `encoder` need the GIL.
class ElementMaker {
 public:
  virtual ~ElementMaker() = default;
  virtual const dataset::EncoderFactory& encoder() const = 0;
  virtual nb::object Make(std::string_view item) = 0;
};

// Gives the batches of a loader the nesting of an element. Make needs the GIL.
class BatchMaker {
 public:
  virtual ~BatchMaker() = default;
  virtual nb::object Make(const dataset::LoadedBatch& batch) = 0;
};

// Call it without the GIL. `dataset` must outlive the result. Records need no schema for this, so
// a feature may change its type among them.
std::unique_ptr<ElementMaker> NewElementMaker(const dataset::RowSource& dataset,
                                              const Selection& columns, bool decodes_images);
std::unique_ptr<BatchMaker> NewBatchMaker(const dataset::Schema& schema, bool decodes_images);

}  // namespace tfdig::python
