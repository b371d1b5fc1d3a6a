// Tensors of other stores under new names, layouts, dtypes and slicings. Nothing is read until it
// is written.
#pragma once

#include <string>
#include <vector>

#include "tfdig/tensor/lazy/lazy_tensor.h"
#include "tfdig/tensor/views/derived_store.h"

namespace tfdig {

struct Edit {
  TensorInfo result;
  const TensorStore* store = nullptr;
  const TensorInfo* source = nullptr;
  Bytes replacement;        // canonical bytes to take instead of the source's
  std::string why_dropped;  // empty if it is kept

  LazyTensorPtr rearranged;               // null while the values are the source's, as they lie
  std::vector<std::string> steps;         // what was done to the values, in words
  std::vector<std::string> joined_names;  // of the other tensors that went into it
  bool is_new = false;       // a part, a join or a filling, and so no longer the source's variable
  bool is_absorbed = false;  // by a join
  bool is_settled = false;   // a person has said what its layout is
  std::string why_unsure;    // of its layout; an error, unless a later step settles it

  bool kept() const { return why_dropped.empty(); }
  // It is not the object graph either.
  bool is_kept_tensor() const { return kept() && source->name != kObjectGraphName; }
  // The values so far, before any cast.
  LazyTensorPtr lazy() const { return rearranged ? rearranged : Stored(*store, *source); }

  void Become(LazyTensorPtr values, std::string step);
  void Transpose(const std::vector<int64_t>& axes = {});
  void Reshape(const Shape& shape);
  void Settle();
};

// The first of `parts` becomes the whole. The others stay in their list until EraseAbsorbed.
Edit& JoinEdits(const std::vector<Edit*>& parts, int64_t axis);
void EraseAbsorbed(std::vector<Edit>& edits);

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
    LazyTensorPtr rearranged;
    bool is_new;

    StreamPtr Read(const Region& region) const;
    bool IsCastTo(const DType& dtype) const {
      return (rearranged ? &rearranged->dtype() : source->dtype) != &dtype;
    }
  };

  // Reads on, so as to name every tensor that a cast overflows.
  [[noreturn]] void RefuseOverflow(const DType& dtype) const;

  std::vector<TensorInfo> tensors_;
  std::vector<Origin> origins_;
};

}  // namespace tfdig
