#include "tfdig/verbs/tensors/family.h"

#include "tfdig/formats/keras/from_checkpoint.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/verbs/keras/artifact.h"
#include "tfdig/verbs/tensors/artifacts.h"
#include "tfdig/verbs/tensors/average.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/diff.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig {
namespace {

Kind TensorKind(const Format& format) {
  const std::vector<Flag> variables = {kVariablesFlag};
  if (format.name == "checkpoint")
    return {format.name, OpenCheckpointArtifact, TensorFlags() + variables};
  if (format.name == "keras") return {format.name, keras::OpenArtifact, TensorFlags()};
  const auto open = [&format](Input& input, Context& context) {
    return OpenTensorArtifact(format, input, context);
  };
  return {format.name, open, TensorFlags()};
}

Target TensorTarget(const TensorWriter& writer) {
  const auto write = [&writer](Sources sources, const std::string& destination, Context& context) {
    std::vector<const TensorStore*> stores;
    for (const ArtifactPtr& source : sources) stores.push_back(source->tensors());
    return ConvertTensors(stores, writer, destination, context);
  };
  // A Keras file needs layers, which only another one has, or an object graph.
  const auto accepts = [&writer](Artifact& source) {
    const TensorStore* store = source.tensors();
    return store != nullptr &&
           (&writer != &keras::Writer() || FindSource<keras::Model>(*store) != nullptr ||
            keras::IsFromObjects(*store));
  };
  return {.name = writer.name,
          .extensions = writer.extensions,
          .accepts = accepts,
          .write = write,
          .flags = EditFlags(writer),
          .merges = true};
}

}  // namespace

Family TensorFamily() {
  Family family{.comparers = {TensorComparer()}, .verbs = {AverageVerb()}};
  for (const Format& format : Formats()) {
    if (format.family == "tensors") family.kinds.push_back(TensorKind(format));
    if (format.tensor_writer != nullptr)
      family.targets.push_back(TensorTarget(*format.tensor_writer));
  }
  return family;
}

}  // namespace tfdig
