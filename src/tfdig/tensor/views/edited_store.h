// Tensors of other stores under new names, dtypes and slicings. Nothing is read until it is
// written.
#pragma once

#include <string>
#include <vector>

#include "tfdig/tensor/views/derived_store.h"

namespace tfdig {

struct Edit {
  TensorInfo result;
  const TensorStore* store = nullptr;
  const TensorInfo* source = nullptr;
  Bytes replacement;        // canonical bytes to take instead of the source's
  std::string why_dropped;  // empty if it is kept

  bool kept() const { return why_dropped.empty(); }
};

// An edit for each tensor, which so far changes nothing.
std::vector<Edit> Unedited(const TensorStore& store);

class EditedStore final : public DerivedStore {
 public:
  // Throws a usage error if two kept tensors have one name. The sources must outlive it.
  EditedStore(std::vector<const TensorStore*> sources, const std::vector<Edit>& edits);

  const std::string& path() const override { return sources_.front()->path(); }
  const std::vector<TensorInfo>& List() const override { return tensors_; }
  StreamPtr Read(const TensorInfo& tensor, const Region& region) const override;
  void CheckStructure(const TensorInfo& tensor) const override;
  std::string_view VariableName(const TensorInfo& tensor) const override;

 private:
  struct Origin {
    const TensorStore* store;
    const TensorInfo* source;
    Bytes replacement;
  };

  // Reads on, so as to name every tensor that a cast overflows.
  [[noreturn]] void RefuseOverflow(const DType& dtype) const;

  std::vector<TensorInfo> tensors_;
  std::vector<Origin> origins_;
};

}  // namespace tfdig
