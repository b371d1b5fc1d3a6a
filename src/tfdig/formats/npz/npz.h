// npz: a zip of NumPy arrays.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/tensor/writer.h"

namespace tfdig::npz {

Match Sniff(Input& input);
// Reads the directory and each array's header. It goes on after a member that is damaged.
TensorsPtr Open(Input& input, const OnDamage& on_damage);
const TensorWriter& Writer();

// Of one array, in a .npy file of its own.
Match SniffNpy(Input& input);
TensorsPtr OpenNpy(Input& input, const OnDamage& on_damage);

}  // namespace tfdig::npz
