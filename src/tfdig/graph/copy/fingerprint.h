// The fingerprint.pb of a SavedModel, as TensorFlow works it out.
#pragma once

#include <string_view>

#include "tfdig/messages/saved_model.pb.h"

namespace tfdig::graph {

// `model` has a meta graph, and `index` is the bytes of variables.index. It has a new random id.
tensorflow::FingerprintDef FingerprintOf(const tensorflow::SavedModel& model,
                                         std::string_view index);

}  // namespace tfdig::graph
