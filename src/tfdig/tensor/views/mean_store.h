// The mean of several stores of tensors. Nothing is read until it is asked for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/tensor/views/derived_store.h"

namespace tfdig {

// It has the tensors of the last source, which also gives all that is not floating. A hash table's
// values are matched by their keys. Quantized weights that differ have no mean, and are refused.
class MeanStore final : public DerivedStore {
 public:
  // Throws a usage error unless the sources, which must outlive it, have the same tensors.
  MeanStore(std::vector<const TensorStore*> sources, std::function<void(const std::string&)> note);

  const std::string& path() const override { return last_.path(); }
  const std::vector<TensorInfo>& List() const override { return last_.List(); }
  StreamPtr Read(const TensorInfo& tensor, const Region& region) const override;
  void CheckStructure(const TensorInfo& tensor) const override;
  Metadata metadata() const override;
  std::string_view VariableName(const TensorInfo& tensor) const override {
    return last_.VariableName(tensor);
  }

 private:
  void CheckAlike(const TensorStore& source) const;
  bool IsSameInAll(const TensorInfo& tensor) const;
  bool IsDifferingCode(const TensorInfo& tensor) const;
  Bytes MeanByKey(const TensorInfo& keys, const TensorInfo& values) const;

  const TensorStore& last_;
  std::function<void(const std::string&)> note_;
};

}  // namespace tfdig
