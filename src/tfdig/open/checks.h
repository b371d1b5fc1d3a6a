// What File::Verify does for the formats that are more than tensors or rows.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/open.h"

namespace tfdig {

void CheckTensors(const TensorStore& store, const OnDamage& on_damage);

void CheckCheckpoints(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckSnapshot(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckProfile(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckEvents(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckHeap(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckCsvTrace(Input& input, const OpenOptions& options, const OnDamage& on_damage);
void CheckMessage(Input& input, const OpenOptions& options, const OnDamage& on_damage);

}  // namespace tfdig
