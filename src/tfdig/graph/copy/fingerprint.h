// The fingerprint.pb of a SavedModel, as TensorFlow works it out.
#pragma once

#include <string_view>

#include "tfdig/messages/saved_model.pb.h"

namespace tfdig::graph {

// `message` is the bytes of `model`, which has a meta graph, and `index` those of variables.index.
// It has a new random id.
tensorflow::FingerprintDef FingerprintOf(const tensorflow::SavedModel& model,
                                         std::string_view message, std::string_view index);

}  // namespace tfdig::graph
