#include "tfdig/verbs/tensors/average.h"

#include <algorithm>
#include <array>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/views/mean_store.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig {
namespace {

std::vector<Flag> MeanEditFlags() {
  return EditFlags({.has_shards = true, .has_metadata = true, .is_checkpoint = true});
}

Findings RunAverage(Call& call) {
  const Context& context = call.context();
  const std::string& destination = call.arguments().back();
  const TensorWriter& format =
      ChooseTensorWriter(Lower(context.options[kToFlag].value_or("")), destination);
  const std::vector<Flag> allowed = EditFlags(format);
  for (const Flag& flag : MeanEditFlags()) {
    const bool applies = std::any_of(allowed.begin(), allowed.end(),
                                     [&](const Flag& other) { return other.name == flag.name; });
    if (!applies && context.options.Has(flag))
      throw Usage(fmt::format("--{} does not apply to {}", flag.name, format.name));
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
      kToFlag.For("", "a format of tensors (default: by the extension, else checkpoint)")};
  return {"average",
          "SRC... DST",
          "write the mean of several checkpoints",
          {"tfdig average ckpt-98 ckpt-99 ckpt-100 mean",
           "tfdig average ckpt-9 ckpt-10 mean.safetensors --drop-optimizer"},
          RunAverage,
          format + OutputFlags() + MeanEditFlags(),
          "tensors graph"};
}

}  // namespace tfdig
