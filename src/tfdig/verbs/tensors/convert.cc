#include "tfdig/verbs/tensors/convert.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/views/edits.h"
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
  CompleteSettings(settings, sources, format, context.note);
  return settings;
}

EditRequest ReadEdits(const Context& context) {
  const Options& flags = context.options;
  EditRequest request{.drop_optimizer = flags[kDropOptimizerFlag],
                      .selection = context.selection(),
                      .renames = {.to_variable_names = flags[kVariableNamesFlag]},
                      .skip_unsupported = flags[kSkipUnsupportedFlag],
                      .max_shard_size = flags[kMaxShardSizeFlag],
                      .note = context.note};
  if (const std::optional<std::string> path = flags[kRenameFileFlag]) {
    request.read_names = [path, &context](const std::set<std::string>& known) {
      return ReadRenameFile(*path, known, context);
    };
  }
  for (const std::string& rule : flags[kRenameFlag])
    request.renames.patterns.push_back(SplitPair(kRenameFlag, rule, rule.rfind('=')));
  for (const std::string& rule : flags[kPartitionFlag])
    request.partitions.push_back(ParsePartitionRule(rule));
  if (const std::optional<std::string> name = flags[kCastFlag]) {
    request.cast = FindDType(Lower(*name));
    if (request.cast == nullptr || !IsCastable(*request.cast))
      throw Usage(
          fmt::format("--cast takes float16, bfloat16, float32 or float64, not '{}'", *name));
  }
  return request;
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

Findings DescribePlan(const std::vector<Edit>& edits, bool several_sources) {
  Table table{.columns = {{"source"},
                          {"name"},
                          {"new_name", Unit::kPlain, "becomes"},
                          {"dtype"},
                          {"shape"},
                          {"parts", Unit::kCount},
                          {"dropped"}}};
  for (const Edit& edit : edits) {
    Value row = Value::Object({{"name", edit.source->name}});
    if (several_sources) row.Set("source", edit.store->path());
    if (edit.kept()) {
      row.Set("new_name", edit.result.name)
          .Set("dtype", edit.result.dtype->name)
          .Set("shape", edit.result.shape);
      row.Set("parts", std::max<size_t>(1, edit.result.slices.size()));
    } else {
      row.Set("dropped", edit.why_dropped);
    }
    table.rows.push_back(std::move(row));
  }
  return std::move(Findings::Listing(std::move(table)).Say("Nothing was written."));
}

}  // namespace

std::vector<Flag> EditFlags(const TensorWriter& format) {
  std::vector<Flag> flags = {kDropOptimizerFlag,
                             kSelectFlag.For("", "keep only the tensors whose name matches"),
                             kExcludeFlag.For("", "leave out the tensors whose name matches"),
                             kVariableNamesFlag,
                             kRenameFileFlag,
                             kRenameFlag,
                             kCastFlag,
                             kSkipUnsupportedFlag,
                             kDryRunFlag};
  if (format.has_shards) {
    flags.push_back(kShardsFlag);
    flags.push_back(kMaxShardSizeFlag);
  }
  if (format.is_checkpoint) flags.push_back(kPartitionFlag);
  if (format.has_metadata) flags.push_back(kMetadataFlag);
  return flags;
}

Findings ConvertTensors(const std::vector<const TensorStore*>& sources, const TensorWriter& format,
                        const std::string& destination, const Context& context) {
  const WriteSettings options = ReadSettings(sources, format, context);
  const std::vector<Edit> edits = PlanEdits(sources, ReadEdits(context), &format);
  const EditedStore store(sources, edits);
  if (context.options[kDryRunFlag]) return DescribePlan(edits, sources.size() > 1);
  Findings findings = WriteAndTell(store, format, destination, options);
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
