// Named tensors: what checkpoints, safetensors, npz and a graph's constants have in common.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/value.h"
#include "tfdig/io/source.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"
#include "tfdig/tensors.h"

namespace tfdig {

// The scalar string in which TensorFlow 2 describes a checkpoint's objects.
constexpr std::string_view kObjectGraphName = "_CHECKPOINTABLE_OBJECT_GRAPH";

// The tensors that `selection` keeps. Throws if it keeps none.
std::vector<const TensorInfo*> SelectedTensors(const TensorStore& store,
                                               const Selection& selection);

// Every tensor, once it is known that the files hold all that the shapes claim.
std::vector<const TensorInfo*> CheckedTensors(const TensorStore& store);

// Checks every tensor, on every core, and returns the names of those that cannot be read whole.
std::vector<std::string> FindDamagedTensors(const TensorStore& store, const OnDamage& on_damage);

// "tensor 'w'", the place in a message.
std::string TensorPlace(std::string_view name);

// Removes a string from the front of canonical bytes.
std::string_view TakeCanonicalString(std::string_view& bytes);
void AppendCanonicalString(std::string& out, std::string_view text);

}  // namespace tfdig
