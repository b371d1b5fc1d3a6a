// What loading and running a graph or a SavedModel could do.
#include "tfdig/base/strings.h"
#include "tfdig/graph/summary.h"
#include "tfdig/verbs/graph/artifacts.h"

namespace tfdig::graph {
namespace {

void AddOpRisks(const ModelSummary& summary, Risks& risks) {
  const auto add = [](const std::set<std::string>& ops, std::set<std::string>& found) {
    for (const std::string& op : ops) found.insert("the op " + op);
  };
  add(summary.effects.python, risks.python);
  add(summary.effects.files, risks.files);
  add(summary.effects.network, risks.network);
  add(summary.effects.programs, risks.custom);
  add(summary.unknown_ops, risks.custom);
  for (const Asset& asset : summary.assets) {
    if (!asset.stays_inside())
      risks.files.insert(fmt::format("the asset '{}', outside the model's folder", asset.file));
  }
}

}  // namespace

Risks ModelArtifact::FindKerasRisks() {
  Risks risks;
  const ModelFile& file = lazy_.file();
  const std::string path = JoinPath(file.folder, "keras_metadata.pb");
  if (!file.folder.empty() && file.files->IsFile(path)) {
    At(path, "", [&] {
      const SourcePtr source = file.files->Open(path);
      CheckItemSize(source->size(), "Keras's metadata");
      keras::AddSavedMetadataRisks(source->ReadAll().view, risks);
    });
  }
  // Before TensorFlow 2.5, the configs were in the graph of objects.
  JsonDocument document;
  for (const auto& object : model().meta().object_graph_def().nodes()) {
    const std::string& metadata = object.user_object().metadata();
    if (!Trim(metadata).starts_with('{')) continue;
    At(file.name, "an object's metadata",
       [&] { keras::AddConfigRisks(document.Parse(metadata), risks); });
  }
  return risks;
}

Risks ModelArtifact::FindRisks() {
  Risks risks = FindKerasRisks();
  const ModelSummary summary = Summarize(model());
  AddOpRisks(summary, risks);
  for (const std::vector<std::string>& tags : summary.meta_graphs) {
    if (tags != summary.tags) AddOpRisks(Summarize(Model(lazy_.file(), tags, nullptr)), risks);
  }
  return risks;
}

}  // namespace tfdig::graph
