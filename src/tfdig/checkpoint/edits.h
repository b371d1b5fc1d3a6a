// What the flags of `convert` and `average` do to each tensor.
#pragma once

#include <string_view>
#include <vector>

#include "tfdig/artifact/context.h"
#include "tfdig/checkpoint/edited_store.h"

namespace tfdig::checkpoint {

enum class TensorFormat { kCheckpoint, kSafetensors, kNpz };

std::string_view FormatName(TensorFormat format);

// The flags that PlanEdits and the writer of that format read.
std::vector<Flag> EditFlags(TensorFormat format);

// An edit for every tensor of every source, with the dropped ones marked. Throws if the format
// cannot hold one that is kept.
std::vector<Edit> PlanEdits(const std::vector<const TensorStore*>& sources, TensorFormat format,
                            const Context& context);

// Makes the object graphs among `edits` follow the other edits, and merges them into one. A lone
// graph is copied byte for byte if nothing changes, unless `has_dead_keys` says that it names
// tensors that the store lacks.
void FollowObjectGraphs(std::vector<Edit>& edits, bool without_optimizers,
                        bool has_dead_keys = false);

// Why a tensor is dropped, where the user asked for just that.
constexpr std::string_view kNotSelected = "not selected";

}  // namespace tfdig::checkpoint
