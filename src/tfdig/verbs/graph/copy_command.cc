// `convert` from a SavedModel to a SavedModel.
#include <fmt/format.h>

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/copy/copy.h"
#include "tfdig/open.h"
#include "tfdig/tensor/views/owning_view.h"
#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/commands.h"
#include "tfdig/verbs/graph/flags.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig::graph {
namespace {

// The edits that apply to the new weights.
std::vector<Flag> WeightFlags() {
  std::vector<Flag> flags = ViewFlags();
  std::erase_if(flags, [](const Flag& flag) {
    return HasWord("drop-optimizer layout layer-class as-is variable-names cast", flag.name);
  });
  flags.push_back(kKeepMissingFlag);
  return flags;
}

// Null without --weights. They go by their variables' names, so that --rename does.
TensorsPtr OpenNewWeights(Context& context) {
  const std::optional<std::string> path = context.options[kWeightsFlag];
  if (!path) {
    for (const Flag& flag : WeightFlags()) {
      if (context.options.Has(flag))
        throw Usage(fmt::format("--{} applies to a SavedModel only with --weights", flag.name));
    }
    return nullptr;
  }
  const File file = File::Open(*path, {.files = context.files, .on_note = context.note});
  const TensorsPtr tensors = file.tensors();
  if (tensors == nullptr)
    throw Unsupported(
        {*path, "", fmt::format("it is of the kind {}, which has no tensors", file.kind())});
  context.Protect(file.paths());
  EditRequest request = ReadEdits(context);
  request.renames.to_variable_names = true;
  request.drop_optimizer = false;  // that flag is about the model
  return EditedView({&tensors, 1}, request);
}

Findings DescribeCopy(const ModelCopy& copy, const TensorStore& own) {
  Table table{.columns = {{"name"},
                          {"variable"},
                          {"dtype"},
                          {"shape"},
                          {"taken_from", Unit::kPlain, "taken from"},
                          {"dropped"}}};
  for (const Edit& edit : copy.edits()) {
    const TensorInfo& tensor = edit.result;
    Value row = Value::Object(
        {{"name", tensor.name}, {"dtype", tensor.dtype->name}, {"shape", tensor.shape}});
    if (const auto name = own.VariableName(*own.Find(tensor.name)); !name.empty())
      row.Set("variable", name);
    if (edit.store != &own) row.Set("taken_from", edit.source->name);
    if (!edit.kept()) row.Set("dropped", edit.why_dropped);
    table.rows.push_back(std::move(row));
  }
  return std::move(Findings::Listing(std::move(table)).Say("Nothing was written."));
}

}  // namespace

bool IsSavedModel(Artifact& source) { return source.kind() == "saved_model"; }

std::vector<Flag> CopyFlags() {
  return std::vector<Flag>{kWeightsFlag, kDropOptimizerFlag, kDryRunFlag} + WeightFlags();
}

Findings CopyModel(Sources sources, const std::string& destination, Context& context) {
  auto& source = dynamic_cast<ModelArtifact&>(*sources.front());
  const ModelCopy copy(source.lazy(), {.weights = OpenNewWeights(context),
                                       .keep_missing = context.options[kKeepMissingFlag],
                                       .drop_optimizer = context.options[kDropOptimizerFlag],
                                       .on_note = context.note});
  const TensorStore& own = source.lazy().variables();
  if (context.options[kDryRunFlag]) return DescribeCopy(copy, own);
  if (context.options[kDropOptimizerFlag]) source.RefuseSkippedFields();
  copy.Write(destination, context.output_options());

  Value::Array dropped;
  uint64_t replaced = 0;
  uint64_t bytes = 0;
  for (const Edit& edit : copy.edits()) {
    replaced += edit.store != &own ? 1 : 0;
    if (edit.kept()) continue;
    dropped.push_back(Value::Object({{"name", edit.result.name}, {"reason", edit.why_dropped}}));
    bytes += edit.result.fixed_bytes();
  }
  const size_t tensors = copy.edits().size() - dropped.size();
  Findings findings{
      Value::Object({{"tensors", tensors}, {"replaced", replaced}, {"dropped", dropped}})};
  findings.Say(
      fmt::format("Wrote a SavedModel with {} to {}.", Counted(tensors, "tensor"), destination));
  if (replaced > 0)
    findings.Say(fmt::format("Replaced the values of {}.", Counted(replaced, "variable")));
  if (!dropped.empty())
    findings.Say(fmt::format("Left out the optimizer: {}, {}.", Counted(dropped.size(), "tensor"),
                             HumanBytes(bytes)));
  return findings;
}

}  // namespace tfdig::graph
