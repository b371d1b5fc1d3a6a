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

}  // namespace tfdig
