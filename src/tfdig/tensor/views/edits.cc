#include "tfdig/tensor/views/edits.h"

#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/object_graph.h"
#include "tfdig/tensor/pieced_store.h"
#include "tfdig/tensor/slices.h"
#include "tfdig/tensor/views/renames.h"

namespace tfdig {
namespace {

bool IsGraph(const Edit& edit) { return edit.source->name == kObjectGraphName; }

void DropOptimizers(const TensorStore& store, std::span<Edit> edits, const EditRequest& request) {
  const std::optional<ObjectGraph> graph = ObjectGraph::Of(store);
  const std::set<std::string> keys = graph ? graph->OptimizerKeys() : std::set<std::string>();
  bool found = false;
  for (Edit& edit : edits) {
    if (graph ? !keys.contains(edit.source->name) : !HasSlotName(edit.source->name, store))
      continue;
    edit.why_dropped = "optimizer state";
    found = true;
  }
  if (!found && request.drop_optimizer)
    request.note(store.path() + ": --drop-optimizer found no optimizer state");
}

// The object graph stays unless --exclude names it, so that what is selected still restores.
void DropUnselected(std::vector<Edit>& edits, const EditRequest& request, const std::string& path) {
  const Selection& selection = request.selection;
  for (Edit& edit : edits) {
    const bool is_kept = IsGraph(edit) ? !selection.Excludes(edit.source->name)
                                       : edit.store->IsSelected(*edit.source, selection);
    if (edit.kept() && !is_kept) edit.why_dropped = kNotSelected;
  }
  if (!selection.keeps_all() && std::ranges::none_of(edits, &Edit::is_kept_tensor))
    selection.ThrowFruitless(path, "tensor");
}

void Repartition(std::vector<Edit>& edits, const EditRequest& request) {
  for (const PartitionRule& rule : request.partitions) {
    bool matched = false;
    for (Edit& edit : edits) {
      TensorInfo& tensor = edit.result;
      if (!edit.is_kept_tensor() || !rule.pattern.Matches(tensor.name)) continue;
      matched = true;
      tensor.slices = Partition(tensor.shape, rule.parts,
                                rule.axis < 0 ? rule.axis + std::ssize(tensor.shape) : rule.axis);
    }
    if (!matched)
      request.note(fmt::format("--partition '{}' matches no tensor", rule.pattern.text()));
  }
}

// A piece above the size is cut further where TensorFlow can join it again, and is else left whole.
void FitShards(std::vector<Edit>& edits, const TensorWriter& format, const EditRequest& request) {
  const std::optional<uint64_t> limit = request.max_shard_size;
  if (!limit) return;
  std::vector<std::string> oversized;
  for (Edit& edit : edits) {
    TensorInfo& tensor = edit.result;
    if (!edit.kept() || tensor.fixed_bytes() <= *limit) continue;
    const uint64_t most = *limit / tensor.dtype->width;
    const bool can_cut = format.is_checkpoint && TensorFlowCanJoin(*tensor.dtype) && most > 0;
    if (can_cut && ElementCount(tensor.shape) / most > kMostParts)
      throw Usage(fmt::format("--max-shard-size would cut '{}' into too many parts", tensor.name));
    std::vector<Region> slices;
    for (const Region& piece : PiecesOf(tensor)) {
      for (Region& part : can_cut ? CutToFit(piece, most) : std::vector{piece})
        slices.push_back(std::move(part));
    }
    const auto too_large = [most](const Region& part) { return ElementCount(part.shape) > most; };
    if (std::any_of(slices.begin(), slices.end(), too_large)) oversized.push_back(tensor.name);
    if (slices.size() > 1) tensor.slices = std::move(slices);
  }
  if (!oversized.empty())
    request.note("above --max-shard-size, and each in a file of its own, since it cannot be cut: " +
                 JoinSome(oversized));
}

std::string WhyUnfit(const TensorInfo& tensor, const TensorWriter& format) {
  const bool holds = format.holds_dtype(*tensor.dtype);
  if (holds && format.holds_name(tensor.name)) return {};
  return fmt::format("{} cannot hold {}", format.name, holds ? "this name" : tensor.dtype->name);
}

void DropOrRefuseUnfit(std::vector<Edit>& edits, const TensorWriter& format,
                       const EditRequest& request) {
  std::vector<std::string> unfit;
  bool cast_helps = false;
  for (Edit& edit : edits) {
    if (!edit.kept()) continue;
    edit.why_dropped = WhyUnfit(edit.result, format);
    if (edit.kept()) continue;
    unfit.push_back(fmt::format("'{}' ({})", edit.result.name, edit.result.dtype->name));
    cast_helps = cast_helps || IsCastable(*edit.result.dtype);
  }
  if (unfit.empty() || request.skip_unsupported) return;
  throw Unsupported({.file = edits.front().store->path(),
                     .cause = fmt::format("{} cannot hold the dtype or name of {}: {}", format.name,
                                          Counted(unfit.size(), "tensor"), Join(unfit)),
                     .way_out = std::string("leave them out with --skip-unsupported") +
                                (cast_helps ? ", or widen bfloat16 with --cast float32" : "")});
}

void RefuseUnsure(const std::vector<Edit>& edits) {
  std::map<std::string_view, std::vector<std::string>> by_reason;
  size_t count = 0;
  for (const Edit& edit : edits) {
    if (!edit.kept() || edit.why_unsure.empty()) continue;
    const std::string_view own = edit.store->VariableName(*edit.source);
    by_reason[edit.why_unsure].push_back(
        fmt::format("'{}' {}", own.empty() ? WithoutAttribute(edit.source->name) : own,
                    ShapeText(edit.source->shape)));
    ++count;
  }
  if (count == 0) return;
  std::vector<std::string> unsure;
  unsure.reserve(by_reason.size());
  for (const auto& [reason, names] : by_reason)
    unsure.push_back(fmt::format("{} ({})", JoinSome(names, 5), reason));
  throw Unsupported({.file = edits.front().store->path(),
                     .cause = fmt::format("the layout of {} cannot be known: {}",
                                          Counted(count, "tensor"), JoinSome(unsure)),
                     .way_out = "say what to do with --layer-class, --transpose, --reshape, "
                                "--as-is or --exclude"});
}

void WarnOfRestoreTraps(const std::vector<Edit>& edits, const EditRequest& request) {
  const bool has_graph = std::any_of(edits.begin(), edits.end(),
                                     [](const Edit& edit) { return edit.kept() && IsGraph(edit); });
  std::vector<std::string> unjoinable;
  std::vector<std::string> unreachable;
  for (const Edit& edit : edits) {
    if (!edit.kept()) continue;
    const TensorInfo& tensor = edit.result;
    if (!tensor.slices.empty() && !TensorFlowCanJoin(*tensor.dtype))
      unjoinable.push_back(fmt::format("{} ({})", tensor.name, tensor.dtype->name));
    if (has_graph && !edit.is_new && edit.source->name.ends_with(kValueSuffix) &&
        !tensor.name.ends_with(kValueSuffix))
      unreachable.push_back(tensor.name);
  }
  if (!unjoinable.empty())
    request.note(
        "TensorFlow cannot join the dtype of these, and restores them only in exactly these "
        "parts: " +
        JoinSome(unjoinable));
  if (!unreachable.empty())
    request.note(
        fmt::format("an object-based restore needs names that end with {}, and will fail on: {}",
                    kValueSuffix, JoinSome(unreachable)));
}

}  // namespace

void FollowObjectGraphs(std::vector<Edit>& edits, bool without_optimizers, bool has_dead_keys) {
  std::vector<Edit*> graphs;
  std::map<const TensorInfo*, const Edit*> by_source;
  bool changed = has_dead_keys;
  for (Edit& edit : edits) {
    if (edit.kept() && IsGraph(edit)) graphs.push_back(&edit);
    if (edit.kept() && !edit.is_new) by_source[edit.source] = &edit;
    changed = changed || !edit.kept() || edit.is_new || edit.result.name != edit.source->name;
  }
  if (graphs.empty() || (graphs.size() == 1 && !changed)) return;
  const auto new_name = [&](const TensorInfo& tensor) -> std::optional<std::string> {
    const auto found = by_source.find(&tensor);
    if (found == by_source.end()) return std::nullopt;
    return found->second->result.name;
  };
  tensorflow::TrackableObjectGraph merged;
  for (Edit* edit : graphs) {
    MergeObjectGraphs(merged,
                      ObjectGraph::Of(*edit->store).value().Edited(new_name, without_optimizers));
    if (edit != graphs.front()) edit->why_dropped = "merged into the first source's object graph";
  }
  std::string canonical;
  AppendCanonicalString(canonical, SerializeBinary(merged));
  graphs.front()->replacement = Bytes::Own(std::move(canonical));
}

std::vector<Edit> PlanEdits(std::span<const TensorStore* const> sources, const EditRequest& request,
                            const TensorWriter* target) {
  const bool is_checkpoint = target == nullptr || target->is_checkpoint;
  std::vector<Edit> edits;
  for (const TensorStore* store : sources) {
    std::vector<Edit> more = Unedited(*store);
    if (request.drop_optimizer || request.layout) DropOptimizers(*store, more, request);
    std::ranges::move(more, std::back_inserter(edits));
  }
  DropUnselected(edits, request, sources.front()->path());
  for (Edit& edit : edits) {
    if (!is_checkpoint) edit.result.slices.clear();
    std::erase_if(edit.result.slices,
                  [](const Region& slice) { return ElementCount(slice.shape) == 0; });
    if (!IsGraph(edit) || !edit.kept()) continue;
    if (!is_checkpoint || request.layout)
      edit.why_dropped = "the object graph has a meaning only in a checkpoint";
    if (is_checkpoint && request.renames.to_variable_names)
      edit.why_dropped = "with --variable-names the checkpoint restores by name";
  }
  for (const EditStep& step : request.first_steps) step(edits, request.note);
  if (request.layout) request.layout(edits, request.note);
  ApplyRenames(edits, request);
  for (const EditStep& step : request.last_steps) step(edits, request.note);
  RefuseUnsure(edits);
  Repartition(edits, request);
  if (target != nullptr) {
    DropOrRefuseUnfit(edits, *target, request);
    FitShards(edits, *target, request);
  }
  if (is_checkpoint) {
    FollowObjectGraphs(edits, request.drop_optimizer);
    WarnOfRestoreTraps(edits, request);
  }
  return edits;
}

void NoteDropped(const std::vector<Edit>& edits, const OnNote& note) {
  for (const Edit& edit : edits) {
    if (!edit.kept() && edit.why_dropped != kNotSelected)
      note(fmt::format("left out '{}': {}", edit.source->name, edit.why_dropped));
  }
}

}  // namespace tfdig
