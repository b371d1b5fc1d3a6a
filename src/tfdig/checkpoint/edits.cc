#include "tfdig/checkpoint/edits.h"

#include <algorithm>
#include <map>

#include "tfdig/artifact/family.h"
#include "tfdig/base/pattern.h"
#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/npy.h"
#include "tfdig/checkpoint/object_graph.h"
#include "tfdig/checkpoint/renames.h"
#include "tfdig/checkpoint/safetensors.h"
#include "tfdig/checkpoint/slices.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::checkpoint {
namespace {

constexpr int64_t kMostParts = 1'000'000;

bool IsGraph(const Edit& edit) { return edit.source->name == kObjectGraphName; }
bool IsKeptTensor(const Edit& edit) { return edit.kept() && !IsGraph(edit); }

void DropOptimizers(const TensorStore& store, std::span<Edit> edits, const Context& context) {
  const std::optional<ObjectGraph> graph = ObjectGraph::Of(store);
  const std::set<std::string> keys = graph ? graph->OptimizerKeys() : std::set<std::string>();
  bool found = false;
  for (Edit& edit : edits) {
    if (graph ? !keys.contains(edit.source->name) : !HasSlotName(edit.source->name, store))
      continue;
    edit.why_dropped = "optimizer state";
    found = true;
  }
  if (!found) context.note(store.path() + ": --drop-optimizer found no optimizer state");
}

// The object graph stays unless --exclude names it, so that what is selected still restores.
void Select(std::vector<Edit>& edits, const Options& options, const std::string& path) {
  const Selection selection(options.All("select"), options.All("exclude"));
  const Selection exclusion({}, options.All("exclude"));
  for (Edit& edit : edits) {
    if (edit.kept() && !edit.store->IsSelected(*edit.source, IsGraph(edit) ? exclusion : selection))
      edit.why_dropped = kNotSelected;
  }
  if (!selection.keeps_all() && std::none_of(edits.begin(), edits.end(), IsKeptTensor))
    selection.ThrowFruitless(path, "tensor");
}

struct PartitionRule {
  Pattern pattern;
  int64_t parts;
  int64_t axis;  // from the end, if negative
  bool matched = false;
};

PartitionRule ParsePartitionRule(std::string_view rule) {
  const size_t equals = rule.rfind('=');
  const std::vector<std::string_view> numbers = Split(rule.substr(equals + 1), '@');
  const std::optional<int64_t> parts = ParseInt(numbers[0]);
  const std::optional<int64_t> axis = numbers.size() == 1 ? 0 : ParseInt(numbers[1]);
  if (equals == rule.npos || numbers.size() > 2 || !parts || *parts < 1 || *parts > kMostParts ||
      !axis) {
    throw Usage(
        fmt::format("--partition takes REGEX=N or REGEX=N@AXIS, with N from 1 to {}, not '{}'",
                    WithCommas(kMostParts), rule));
  }
  return {Pattern(rule.substr(0, equals), "--partition"), *parts, *axis};
}

void Repartition(std::vector<Edit>& edits, const Context& context) {
  std::vector<PartitionRule> rules;
  for (const std::string& rule : context.options.All("partition"))
    rules.push_back(ParsePartitionRule(rule));
  for (Edit& edit : edits) {
    TensorInfo& tensor = edit.result;
    for (PartitionRule& rule : rules) {
      if (!IsKeptTensor(edit) || !rule.pattern.Matches(tensor.name)) continue;
      rule.matched = true;
      tensor.slices = Partition(tensor.shape, rule.parts,
                                rule.axis < 0 ? rule.axis + std::ssize(tensor.shape) : rule.axis);
    }
  }
  for (const PartitionRule& rule : rules) {
    if (!rule.matched)
      context.note(fmt::format("--partition '{}' matches no tensor", rule.pattern.text()));
  }
}

void Cast(std::vector<Edit>& edits, const Options& options) {
  const std::optional<std::string> name = options.Text("cast");
  if (!name) return;
  const DType* dtype = FindDType(Lower(*name));
  if (dtype == nullptr || !IsCastable(*dtype))
    throw Usage(fmt::format("--cast takes float16, bfloat16, float32 or float64, not '{}'", *name));
  for (Edit& edit : edits) {
    if (IsCastable(*edit.result.dtype)) edit.result.dtype = dtype;
  }
}

// A piece above the size is cut further where TensorFlow can join it again, and is else left whole.
void FitShards(std::vector<Edit>& edits, TensorFormat format, const Context& context) {
  const std::optional<uint64_t> limit = context.options.Size("max-shard-size");
  if (!limit) return;
  std::vector<std::string> oversized;
  for (Edit& edit : edits) {
    TensorInfo& tensor = edit.result;
    if (!edit.kept() || tensor.fixed_bytes() <= *limit) continue;
    const uint64_t most = *limit / tensor.dtype->width;
    const bool can_cut =
        format == TensorFormat::kCheckpoint && TensorFlowCanJoin(*tensor.dtype) && most > 0;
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
    context.note("above --max-shard-size, and each in a file of its own, since it cannot be cut: " +
                 JoinSome(oversized));
}

std::string WhyUnfit(const TensorInfo& tensor, TensorFormat format) {
  const std::string& name = tensor.name;
  bool holds = tensor.dtype->type_class != TypeClass::kResource;
  bool name_fits = !name.empty() && !IsSliceKey(name);
  if (format == TensorFormat::kSafetensors) {
    holds = !SafetensorsName(*tensor.dtype).empty();
    name_fits = IsUtf8(name) && name != "__metadata__";
  } else if (format == TensorFormat::kNpz) {
    holds = !NpyCode(*tensor.dtype).empty();
    name_fits = IsUtf8(name) && name.size() < 65'000 && name.find('\0') == name.npos;
  }
  if (holds && name_fits) return {};
  return fmt::format("{} cannot hold {}", FormatName(format),
                     holds ? "this name" : tensor.dtype->name);
}

void DropOrRefuseUnfit(std::vector<Edit>& edits, TensorFormat format, const Options& options) {
  std::vector<std::string> unfit;
  bool cast_helps = false;
  for (Edit& edit : edits) {
    if (!edit.kept()) continue;
    edit.why_dropped = WhyUnfit(edit.result, format);
    if (edit.kept()) continue;
    unfit.push_back(fmt::format("'{}' ({})", edit.result.name, edit.result.dtype->name));
    cast_helps = cast_helps || IsCastable(*edit.result.dtype);
  }
  if (unfit.empty() || options.Has("skip-unsupported")) return;
  throw Unsupported(
      {.file = edits.front().store->path(),
       .cause = fmt::format("{} cannot hold the dtype or name of {}: {}", FormatName(format),
                            Counted(unfit.size(), "tensor"), Join(unfit)),
       .way_out = std::string("leave them out with --skip-unsupported") +
                  (cast_helps ? ", or widen bfloat16 with --cast float32" : "")});
}

void WarnOfRestoreTraps(const std::vector<Edit>& edits, const Context& context) {
  const bool has_graph = std::any_of(edits.begin(), edits.end(),
                                     [](const Edit& edit) { return edit.kept() && IsGraph(edit); });
  std::vector<std::string> unjoinable;
  std::vector<std::string> unreachable;
  for (const Edit& edit : edits) {
    if (!edit.kept()) continue;
    const TensorInfo& tensor = edit.result;
    if (!tensor.slices.empty() && !TensorFlowCanJoin(*tensor.dtype))
      unjoinable.push_back(fmt::format("{} ({})", tensor.name, tensor.dtype->name));
    if (has_graph && edit.source->name.ends_with(kValueSuffix) &&
        !tensor.name.ends_with(kValueSuffix))
      unreachable.push_back(tensor.name);
  }
  if (!unjoinable.empty())
    context.note(
        "TensorFlow cannot join the dtype of these, and restores them only in exactly these "
        "parts: " +
        JoinSome(unjoinable));
  if (!unreachable.empty())
    context.note(
        fmt::format("an object-based restore needs names that end with {}, and will fail on: {}",
                    kValueSuffix, JoinSome(unreachable)));
}

}  // namespace

std::string_view FormatName(TensorFormat format) {
  constexpr std::string_view kNames[] = {"checkpoint", "safetensors", "npz"};
  return kNames[static_cast<int>(format)];
}

std::vector<Flag> EditFlags(TensorFormat format) {
  std::vector<Flag> flags = {
      {"drop-optimizer", "", "", "leave out the optimizer's state"},
      {"select", "REGEX", "", "keep only the tensors whose name matches", true},
      {"exclude", "REGEX", "", "leave out the tensors whose name matches", true},
      {"variable-names", "", "", "name tensors as their variables are: dense/kernel"},
      {"rename-file", "CSV", "", "rename by a table of old and new names", false, true},
      {"rename", "FROM=TO", "", "replace the first match of the regex FROM; TO may use \\1", true},
      {"cast", "DTYPE", "", "turn floats into float16, bfloat16, float32 or float64"},
      {"skip-unsupported", "", "", "leave out, and name, what the format cannot hold"},
      {"dry-run", "", "", "write nothing, and print what would become of each tensor"},
  };
  if (format == TensorFormat::kNpz) return flags;
  flags.push_back({"shards", "N", "", "write exactly N data files"});
  flags.push_back({"max-shard-size", "SIZE", "", "write as many data files as this takes"});
  if (format == TensorFormat::kSafetensors)
    flags.push_back({"metadata", "KEY=VALUE", "", "add to the header's metadata", true});
  if (format == TensorFormat::kCheckpoint)
    flags.push_back({"partition", "REGEX=N[@AXIS]", "",
                     "cut the matching tensors into N parts; 1 joins", true});
  return flags;
}

void FollowObjectGraphs(std::vector<Edit>& edits, bool without_optimizers, bool has_dead_keys) {
  std::vector<Edit*> graphs;
  std::map<const TensorInfo*, const Edit*> by_source;
  bool changed = has_dead_keys;
  for (Edit& edit : edits) {
    if (edit.kept() && IsGraph(edit)) graphs.push_back(&edit);
    if (edit.kept()) by_source[edit.source] = &edit;
    changed = changed || !edit.kept() || edit.result.name != edit.source->name;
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

std::vector<Edit> PlanEdits(const std::vector<const TensorStore*>& sources, TensorFormat format,
                            const Context& context) {
  const Options& options = context.options;
  const bool is_checkpoint = format == TensorFormat::kCheckpoint;
  std::vector<Edit> edits;
  for (const TensorStore* store : sources) {
    std::vector<Edit> more = Unedited(*store);
    if (options.Has("drop-optimizer")) DropOptimizers(*store, more, context);
    std::move(more.begin(), more.end(), std::back_inserter(edits));
  }
  Select(edits, options, sources.front()->path());
  for (Edit& edit : edits) {
    if (!is_checkpoint) edit.result.slices.clear();
    std::erase_if(edit.result.slices,
                  [](const Region& slice) { return ElementCount(slice.shape) == 0; });
    if (!IsGraph(edit) || !edit.kept()) continue;
    if (!is_checkpoint) edit.why_dropped = "the object graph has a meaning only in a checkpoint";
    if (is_checkpoint && options.Has("variable-names"))
      edit.why_dropped = "with --variable-names the checkpoint restores by name";
  }
  ApplyRenames(edits, context);
  Repartition(edits, context);
  Cast(edits, options);
  DropOrRefuseUnfit(edits, format, options);
  FitShards(edits, format, context);
  if (is_checkpoint) {
    FollowObjectGraphs(edits, options.Has("drop-optimizer"));
    WarnOfRestoreTraps(edits, context);
  }
  return edits;
}

}  // namespace tfdig::checkpoint
