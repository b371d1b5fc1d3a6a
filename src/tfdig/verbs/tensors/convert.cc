#include "tfdig/verbs/tensors/convert.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/state_file.h"
#include "tfdig/formats/keras/from_checkpoint.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/formats/torch/layout.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/tensor/views/edits.h"
#include "tfdig/tensor/views/recipe.h"
#include "tfdig/verbs/problem_log.h"
#include "tfdig/verbs/tensors/common.h"
#include "tfdig/verbs/tensors/flags.h"
#include "tfdig/verbs/tensors/rename_file.h"
#include "tfdig/verbs/tensors/summary.h"

namespace tfdig {
namespace {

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

// Splits "A=B" at the first sign, or at the last.
std::pair<std::string, std::string> SplitPair(const Flag& flag, const std::string& pair,
                                              size_t equals) {
  if (equals == pair.npos)
    throw Usage(fmt::format("--{} takes {}, not '{}'", flag.name, flag.value, pair));
  return {pair.substr(0, equals), pair.substr(equals + 1)};
}

WriteSettings ReadSettings(const std::vector<const TensorStore*>& sources,
                           const TensorWriter& format, const Context& context) {
  const Options& flags = context.options;
  WriteSettings settings{.output = context.output_options(),
                         .shards = flags[kShardsFlag],
                         .max_shard_size = flags[kMaxShardSizeFlag]};
  for (const std::string& pair : flags[kMetadataFlag]) {
    auto [key, text] = SplitPair(kMetadataFlag, pair, pair.find('='));
    settings.metadata[key] = std::move(text);
  }
  if (flags[kLayoutFlag] && format.has_metadata) settings.metadata.try_emplace("format", "pt");
  CompleteSettings(settings, sources, format, context.note);
  return settings;
}

Findings WriteAndTell(const TensorStore& store, const TensorWriter& format,
                      const std::string& destination, const WriteSettings& settings) {
  const Paths files = format.write(store, destination, settings);
  uint64_t bytes = 0;
  for (const std::string& file : files)
    bytes += IsStandardOutput(file) ? 0 : LocalFileSystem()->Open(file)->size();
  Findings findings{.data = Value::Object({{"format", format.name},
                                           {"paths", files},
                                           {"tensors", store.List().size()},
                                           {"size_bytes", bytes}})};
  findings.Say(fmt::format("Wrote {} ({}) to {}", Counted(store.List().size(), "tensor"),
                           HumanBytes(bytes), JoinSome(files, 3)));
  return findings;
}

void AddStep(const Flag& flag, const std::string& rule, std::vector<EditStep>& steps) {
  steps.push_back(ParseStep(flag.name, rule, fmt::format("--{} '{}'", flag.name, rule)));
}

EditStep ReadLayout(const Options& flags) {
  if (!flags[kLayoutFlag]) {
    for (const Flag& flag : {Flag(kLayerClassFlag), Flag(kAsIsFlag)}) {
      if (flags.Has(flag)) throw Usage(fmt::format("--{} applies only with --layout", flag.name));
    }
    return nullptr;
  }
  if (flags[kVariableNamesFlag])
    throw Usage("--layout names the tensors itself, so --variable-names does not apply");
  std::vector<std::pair<std::string, std::string>> classes;
  for (const std::string& rule : flags[kLayerClassFlag])
    classes.push_back(SplitPair(kLayerClassFlag, rule, rule.rfind('=')));
  return torch::LayoutStep(classes);
}

}  // namespace

EditRequest ReadEdits(const Context& context) {
  const Options& flags = context.options;
  EditRequest request{.drop_optimizer = flags[kDropOptimizerFlag],
                      .selection = context.selection(),
                      .layout = ReadLayout(flags),
                      .renames = {.to_variable_names = flags[kVariableNamesFlag]},
                      .skip_unsupported = flags[kSkipUnsupportedFlag],
                      .max_shard_size = flags[kMaxShardSizeFlag],
                      .note = context.note};
  for (const ListFlag& flag : {kTransposeFlag, kReshapeFlag, kAsIsFlag}) {
    for (const std::string& rule : flags[flag]) AddStep(flag, rule, request.first_steps);
  }
  if (const std::optional<std::string> path = flags[kRenameFileFlag]) {
    request.read_names = [path, &context](const std::set<std::string>& known) {
      return ReadRenameFile(*path, known, context);
    };
  }
  for (const std::string& rule : flags[kRenameFlag])
    request.renames.patterns.push_back(SplitPair(kRenameFlag, rule, rule.rfind('=')));
  for (const ListFlag& flag : {kRenameAllFlag, kSplitIntoFlag, kJoinFlag}) {
    for (const std::string& rule : flags[flag]) AddStep(flag, rule, request.last_steps);
  }
  // A cast of everything comes first, so that those of some tensors are its exceptions.
  Given casts = flags[kCastFlag];
  std::stable_partition(casts.begin(), casts.end(),
                        [](const auto& rule) { return rule.find('=') == rule.npos; });
  for (const std::string& rule : casts) AddStep(kCastFlag, rule, request.last_steps);
  if (const std::optional<std::string> path = flags[kRecipeFlag]) {
    std::ranges::move(ReadRecipe(context.files->OpenStream(*path), *path),
                      std::back_inserter(request.last_steps));
  }
  for (const std::string& rule : flags[kPartitionFlag])
    request.partitions.push_back(ParsePartitionRule(rule));
  return request;
}

Findings DescribePlan(const std::vector<Edit>& edits, bool several_sources) {
  Table table{.columns = {{"source"},
                          {"name"},
                          {"new_name", Unit::kPlain, "becomes"},
                          {"dtype"},
                          {"shape"},
                          {"parts", Unit::kCount},
                          {"steps"},
                          {"joined", Unit::kPlain, "joined with"},
                          {"dropped"}}};
  for (const Edit& edit : edits) {
    Value row = Value::Object({{"name", edit.source->name}});
    if (several_sources) row.Set("source", edit.store->path());
    if (edit.kept()) {
      row.Set("new_name", edit.result.name)
          .Set("dtype", edit.result.dtype->name)
          .Set("shape", edit.result.shape);
      row.Set("parts", std::max<size_t>(1, edit.result.slices.size()));
      if (!edit.steps.empty()) row.Set("steps", Join(edit.steps, ", then "));
      if (!edit.joined_names.empty()) row.Set("joined", edit.joined_names);
    } else {
      row.Set("dropped", edit.why_dropped);
    }
    table.rows.push_back(std::move(row));
  }
  return std::move(Findings::Listing(std::move(table)).Say("Nothing was written."));
}

std::vector<Flag> ViewFlags() {
  return {kDropOptimizerFlag,
          kSelectFlag.For("", "keep only the tensors whose name matches"),
          kExcludeFlag.For("", "leave out the tensors whose name matches"),
          kTransposeFlag,
          kReshapeFlag,
          kLayoutFlag,
          kLayerClassFlag,
          kAsIsFlag,
          kVariableNamesFlag,
          kRenameFileFlag,
          kRenameFlag,
          kRenameAllFlag,
          kSplitIntoFlag,
          kJoinFlag,
          kCastFlag,
          kRecipeFlag};
}

std::vector<Flag> EditFlags(const TensorWriter& format) {
  std::vector<Flag> flags = ViewFlags();
  flags.insert(flags.end(), {kSkipUnsupportedFlag, kDryRunFlag});
  if (format.has_shards) {
    flags.push_back(kShardsFlag);
    flags.push_back(kMaxShardSizeFlag);
  }
  if (format.is_checkpoint) flags.insert(flags.end(), {kPartitionFlag, kLatestFlag});
  if (format.has_metadata) flags.push_back(kMetadataFlag);
  return flags;
}

Findings ConvertTensors(const std::vector<const TensorStore*>& sources, const TensorWriter& format,
                        const std::string& destination, const Context& context) {
  const WriteSettings options = ReadSettings(sources, format, context);
  EditRequest request = ReadEdits(context);
  if (!request.layout && &format == &keras::Writer()) request.layout = keras::LayoutStep(sources);
  const std::vector<Edit> edits = PlanEdits(sources, request, &format);
  const EditedStore store(sources, edits);
  if (context.options[kDryRunFlag]) return DescribePlan(edits, sources.size() > 1);
  std::optional<checkpoint::StateUpdate> state;
  if (context.options[kLatestFlag]) state.emplace(destination);
  Findings findings = WriteAndTell(store, format, destination, options);
  if (state) {
    state->Commit();
    findings.data.Set("state_file", state->path());
    findings.Say(fmt::format("{} now names it as the latest.", state->path()));
  }
  Value dropped = Value::Array();
  for (const Edit& edit : edits) {
    if (edit.kept()) continue;
    dropped.Push(Value::Object({{"name", edit.source->name}, {"reason", edit.why_dropped}}));
  }
  NoteDropped(edits, context.note);
  findings.data.Set("dropped", std::move(dropped));
  return findings;
}

Findings RepairTensors(const TensorStore& store, std::vector<Problem> problems,
                       std::vector<std::string> unlisted, const TensorWriter& format,
                       const std::string& destination, const Context& context) {
  std::vector<std::string> lost =
      FindDamagedTensors(store, [&](const Problem& problem) { problems.push_back(problem); });
  if (!problems.empty() && lost.size() == store.List().size()) {
    Problem first = problems.front();
    first.way_out = "no tensor is intact, so nothing was written";
    throw Damaged(first);
  }
  std::vector<Edit> edits = Unedited(store);
  for (Edit& edit : edits) {
    if (std::binary_search(lost.begin(), lost.end(), edit.source->name))
      edit.why_dropped = "damaged";
  }
  FollowObjectGraphs(edits, false, !unlisted.empty());
  WriteSettings options = ReadSettings({&store}, format, context);
  // What a repair loses cannot be had again, so it never replaces its source.
  options.output.inputs = context.inputs;
  const Findings written = WriteAndTell(EditedStore({&store}, edits), format, destination, options);

  lost.insert(lost.end(), unlisted.begin(), unlisted.end());
  std::sort(lost.begin(), lost.end());
  Findings findings{.data = written.data};
  ProblemLog log;
  for (Problem& problem : problems) {
    problem.way_out.clear();
    log.Add(problem);
  }
  findings.data.Set("kept", written.data["tensors"]).Set("damaged", lost);
  log.AddTo(findings, "lost", SIZE_MAX);
  findings.Add(Text{"Lost", lost, Tone::kBad}).Add(written.view.front());
  if (problems.empty()) findings.Say("Nothing was damaged.");
  return findings;
}

}  // namespace tfdig
