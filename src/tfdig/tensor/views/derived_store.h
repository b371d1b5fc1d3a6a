// What every view passes on from its sources.
#pragma once

#include <algorithm>
#include <iterator>

#include "tfdig/tensor/store.h"

namespace tfdig {

// The sources must outlive it. Where their metadata disagrees, the first counts.
class DerivedStore : public TensorStore {
 public:
  explicit DerivedStore(std::vector<const TensorStore*> sources) : sources_(std::move(sources)) {}

  std::vector<std::string> Files() const final { return FromEach(&TensorStore::Files); }
  std::vector<std::string> CheckpointFiles() const final {
    return FromEach(&TensorStore::CheckpointFiles);
  }

  Metadata metadata() const override {
    Metadata all;
    for (const TensorStore* source : sources_) all.merge(source->metadata());
    return all;
  }

  const std::vector<const TensorStore*>& sources() const { return sources_; }

 protected:
  std::vector<const TensorStore*> sources_;

 private:
  std::vector<std::string> FromEach(std::vector<std::string> (TensorStore::*list)() const) const {
    std::vector<std::string> all;
    for (const TensorStore* source : sources_)
      std::ranges::move((source->*list)(), std::back_inserter(all));
    return all;
  }
};

// `store` itself if it is a T, or else the last such store that it is a view of. Null if none is.
template <typename T>
const T* FindSource(const TensorStore& store) {
  const T* found = dynamic_cast<const T*>(&store);
  if (const auto* view = dynamic_cast<const DerivedStore*>(&store)) {
    for (const TensorStore* source : view->sources()) {
      if (const T* inner = FindSource<T>(*source)) found = inner;
    }
  }
  return found;
}

// A store whose format says which tensors are the optimizer's, so that names need not be guessed.
class KnowsOptimizer {
 public:
  virtual ~KnowsOptimizer() = default;
  virtual bool IsOptimizerState(std::string_view name) const = 0;
};

}  // namespace tfdig
