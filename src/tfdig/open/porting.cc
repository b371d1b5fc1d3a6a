// The functions of porting.h that need a format.
#include "tfdig/porting.h"

#include "tfdig/formats/checkpoint/locate.h"
#include "tfdig/formats/checkpoint/state_file.h"
#include "tfdig/formats/torch/layout.h"
#include "tfdig/graph/copy/copy.h"
#include "tfdig/tensor/views/owning_view.h"
#include "tfdig/tensor/views/steps.h"

namespace tfdig {

TensorsPtr ToTorchLayout(TensorsPtr tensors, const TorchOptions& options) {
  EditRequest request{.layout = torch::LayoutStep(options.layer_classes),
                      .note = options.on_note ? options.on_note : IgnoreNote};
  if (!options.as_is.empty()) request.first_steps = {AsIsStep(Selection(options.as_is))};
  return EditedView({&tensors, 1}, request);
}

void CopySavedModel(const std::string& source, const std::string& destination,
                    const SavedModelOptions& options) {
  const OnNote note = options.on_note ? options.on_note : IgnoreNote;
  Input input(LocalFileSystem(), source);
  graph::LazyModel model(input, graph::Format::kSavedModel, {}, note, nullptr);
  const graph::ModelCopy copy(model, options);
  copy.Write(destination, {.force = options.replace});
  NoteDropped(copy.edits(), note);
}

void MarkLatest(const std::string& prefix) {
  checkpoint::StateUpdate(checkpoint::Locate(LocalFileSystem(), prefix).prefix).Commit();
}

}  // namespace tfdig
