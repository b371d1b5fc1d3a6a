#include "tfdig/verbs/dataset_npz.h"

#include "tfdig/checkpoint/convert.h"
#include "tfdig/dataset/open.h"
#include "tfdig/dataset/write.h"

namespace tfdig {
namespace {

// An npz source is merged and edited as tensors.
bool HasOnlyRows(Artifact& source) {
  return dataset::HoldsDataset(source) && source.tensors() == nullptr;
}

Findings StackIntoNpz(Sources sources, const std::string& destination, Context& context) {
  // Refuses an existing output before the long part.
  Output(destination, context.output_options()).Stream();
  const auto store =
      dataset::StackColumns(dataset::DatasetsOf(sources), dataset::WriteOptionsOf(context));
  return checkpoint::ConvertTensors({store.get()}, checkpoint::TensorFormat::kNpz, destination,
                                    context);
}

}  // namespace

Family DatasetToNpz() {
  std::vector<Flag> flags = dataset::RowFlags();
  for (const Flag& flag : checkpoint::EditFlags(checkpoint::TensorFormat::kNpz)) {
    if (flag.name == "cast" || flag.name == "rename" || flag.name == "skip-unsupported") {
      flags.push_back(flag);
    }
  }
  return {.targets = {{"npz", {".npz"}, HasOnlyRows, StackIntoNpz, flags, /*merges=*/true}}};
}

}  // namespace tfdig
