// FarmHash's Fingerprint64, which TensorFlow takes of the parts of a SavedModel.
#pragma once

#include <cstdint>
#include <string_view>

namespace tfdig::graph {

uint64_t Fingerprint64(std::string_view bytes);
// How TensorFlow makes one fingerprint of two.
uint64_t CombineFingerprints(uint64_t first, uint64_t second);

}  // namespace tfdig::graph
