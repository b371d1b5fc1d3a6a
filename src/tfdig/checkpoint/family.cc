#include "tfdig/checkpoint/family.h"

#include "tfdig/checkpoint/artifacts.h"
#include "tfdig/checkpoint/average.h"
#include "tfdig/checkpoint/convert.h"
#include "tfdig/checkpoint/diff.h"
#include "tfdig/checkpoint/locate.h"
#include "tfdig/checkpoint/npz.h"
#include "tfdig/checkpoint/safetensors.h"

namespace tfdig::checkpoint {
namespace {

template <TensorFormat kFormat>
Target TensorTarget(const std::vector<std::string_view>& extensions) {
  const auto write = [](Sources sources, const std::string& destination, Context& context) {
    std::vector<const TensorStore*> stores;
    for (const ArtifactPtr& source : sources) stores.push_back(source->tensors());
    return ConvertTensors(stores, kFormat, destination, context);
  };
  return {.name = FormatName(kFormat),
          .extensions = extensions,
          .accepts = [](Artifact& source) { return source.tensors() != nullptr; },
          .write = write,
          .flags = EditFlags(kFormat),
          .merges = true};
}

}  // namespace

Family MakeFamily() {
  const std::vector<Flag> variables = {
      {"variables", "", "ls", "the variables of the .meta file, with their slices"}};
  return {
      .kinds = {{"checkpoint", SniffCheckpoint, OpenCheckpointArtifact, TensorFlags() + variables},
                {"safetensors", SniffSafetensors, OpenSafetensorsArtifact, TensorFlags()},
                {"npz", SniffNpz, OpenNpzArtifact, TensorFlags()}},
      .targets = {TensorTarget<TensorFormat::kCheckpoint>({".ckpt"}),
                  TensorTarget<TensorFormat::kSafetensors>(
                      {kSafetensorsExtension, ".safetensors.index.json"}),
                  TensorTarget<TensorFormat::kNpz>({".npz"})},
      .comparers = {TensorComparer()},
      .verbs = {AverageVerb()}};
}

}  // namespace tfdig::checkpoint
