// What becomes of each tensor in a view or a conversion.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "tfdig/tensor/views/edited_store.h"
#include "tfdig/tensor/writer.h"

namespace tfdig {

constexpr int64_t kMostParts = 1'000'000;

struct PartitionRule {
  Pattern pattern;
  int64_t parts;
  int64_t axis;  // from the end, if negative
};

constexpr std::string_view kNotSelected = "not selected";

// Changes a plan. steps.h makes those that a person spells out.
using EditStep = std::function<void(std::vector<Edit>& edits, const OnNote& note)>;

// The members apply in this order.
struct EditRequest {
  bool drop_optimizer = false;
  Selection selection;
  std::vector<EditStep> first_steps;
  // Arranges a model's weights for another framework. The optimizer is left out before it.
  EditStep layout;
  Renames renames;
  // If set, it gives `renames.names`, and is told the names that there are.
  std::function<std::map<std::string, std::string>(const std::set<std::string>& known)> read_names;
  std::vector<EditStep> last_steps;
  std::vector<PartitionRule> partitions;
  bool skip_unsupported = false;
  std::optional<uint64_t> max_shard_size;
  OnNote note = IgnoreNote;
};

// An edit for every tensor of every source, with the dropped ones marked. Throws if `target`, which
// is null for a view, cannot hold one that is kept.
std::vector<Edit> PlanEdits(std::span<const TensorStore* const> sources, const EditRequest& request,
                            const TensorWriter* target);

// Tells of each tensor that was dropped for another reason than the selection.
void NoteDropped(const std::vector<Edit>& edits, const OnNote& note);

// Makes the object graphs among `edits` follow the other edits, and merges them into one. A lone
// graph is copied byte for byte if nothing changes, unless `has_dead_keys` says that it names
// tensors that the store lacks.
void FollowObjectGraphs(std::vector<Edit>& edits, bool without_optimizers,
                        bool has_dead_keys = false);

}  // namespace tfdig
