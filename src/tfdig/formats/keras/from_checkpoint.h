// A Keras 2 checkpoint as a file of weights in the older layout, which Keras 3 loads by position.
#pragma once

#include <span>

#include "tfdig/formats/hdf5/hdf5.h"
#include "tfdig/tensor/views/edits.h"

namespace tfdig::keras {

// Whether `store` comes from a checkpoint that has an object graph, and from no Keras file.
bool IsFromObjects(const TensorStore& store);

// Leaves out what is no weight of a layer. Null unless there is one source, which IsFromObjects.
EditStep LayoutStep(std::span<const TensorStore* const> sources);

struct OlderLayout {
  hdf5::Objects objects;
  std::vector<Edit> datasets;  // the store's tensors, under their paths in the file
};
OlderLayout LayOutByPosition(const TensorStore& store);

}  // namespace tfdig::keras
