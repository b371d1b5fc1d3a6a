#include "tfdig/checkpoint/average.h"

#include <algorithm>
#include <array>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/convert.h"
#include "tfdig/checkpoint/mean_store.h"
#include "tfdig/checkpoint/safetensors.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::checkpoint {
namespace {

TensorFormat FormatOfMean(const std::string& destination, const Options& options) {
  const std::optional<std::string> named =
      options.Choice("to", {"checkpoint", "safetensors", "npz"});
  const std::string lower = Lower(destination);
  if (named ? *named == "npz" : lower.ends_with(".npz")) return TensorFormat::kNpz;
  const bool safetensors =
      lower.ends_with(kSafetensorsExtension) || lower.ends_with(kSafetensorsIndexSuffix);
  return (named ? *named == "safetensors" : safetensors) ? TensorFormat::kSafetensors
                                                         : TensorFormat::kCheckpoint;
}

// Those of every format, each once.
std::vector<Flag> MeanEditFlags() {
  return EditFlags(TensorFormat::kCheckpoint) +
         std::vector{EditFlags(TensorFormat::kSafetensors).back()};
}

Findings RunAverage(Call& call) {
  const Context& context = call.context();
  const std::string& destination = call.arguments().back();
  const TensorFormat format = FormatOfMean(destination, context.options);
  const std::vector<Flag> allowed = EditFlags(format);
  for (const Flag& flag : MeanEditFlags()) {
    const bool applies = std::any_of(allowed.begin(), allowed.end(),
                                     [&](const Flag& other) { return other.name == flag.name; });
    if (!applies && context.options.Has(flag.name))
      throw Usage(fmt::format("--{} does not apply to {}", flag.name, FormatName(format)));
  }
  const std::vector<ArtifactPtr> artifacts = call.Open(0, call.arguments().size() - 1);
  std::vector<const TensorStore*> sources;
  for (const ArtifactPtr& artifact : artifacts) {
    sources.push_back(artifact->tensors());
    if (sources.back() == nullptr) throw artifact->Lacks("average");
  }
  const MeanStore mean(std::move(sources), context.note);
  return ConvertTensors({&mean}, format, destination, context);
}

}  // namespace

Verb AverageVerb() {
  const std::vector<Flag> format = {
      {"to", "FORMAT", "",
       "checkpoint, safetensors or npz (default: by the extension, else checkpoint)"}};
  return {"average",
          "SRC... DST",
          "write the mean of several checkpoints",
          {"tfdig average ckpt-98 ckpt-99 ckpt-100 mean",
           "tfdig average ckpt-9 ckpt-10 mean.safetensors --drop-optimizer"},
          RunAverage,
          format + OutputFlags() + MeanEditFlags(),
          "checkpoint safetensors npz graph saved_model transfer"};
}

}  // namespace tfdig::checkpoint
