// The kinds `graph`, `saved_model` and `transfer`, as the verbs see them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tfdig/graph/open.h"
#include "tfdig/verbs/artifact.h"
#include "tfdig/verbs/graph/flags.h"
#include "tfdig/verbs/risks.h"

namespace tensorflow {
class GraphTransferInfo;
}

namespace tfdig::graph {

class ModelArtifact final : public Artifact, public Screened {
 public:
  // `assumed` holds if the content does not tell.
  ModelArtifact(Input& input, Format assumed, Context& context);

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  // Of every meta graph, whatever the tags.
  Risks FindRisks() override;
  // A SavedModel's checkpoint, or else the graph's constants.
  const TensorStore* tensors() override {
    return shows_variables() ? &lazy_.variables() : &lazy_.constants();
  }
  const Message* message() override { return &model().message(); }

  LazyModel& lazy() { return lazy_; }
  const Model& model() { return lazy_.model(); }
  bool is_saved_model() const { return lazy_.is_saved_model(); }

 private:
  bool shows_variables() const { return is_saved_model() && !context().options[kNodesFlag]; }
  Value CountVariables(Text& warnings);
  // What Keras 2 would do in rebuilding the layers of a SavedModel.
  Risks FindKerasRisks();

  LazyModel lazy_;
};

class TransferArtifact final : public Artifact {
 public:
  TransferArtifact(Input& input, Context& context);
  ~TransferArtifact() override;

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  const TensorStore* tensors() override;
  const Message* message() override;

  const tensorflow::GraphTransferInfo& transfer() const { return *transfer_; }

 private:
  std::unique_ptr<tensorflow::GraphTransferInfo> transfer_;
  Encoding encoding_ = Encoding::kBinary;
  std::unique_ptr<TensorStore> tensors_;
};

// A text field that the schema lacks may be a typo, so it is an error where a result must be exact.
// Elsewhere the user gets a note.
LazyModel::OnSkipped NoteSkips(Artifact& artifact);
// Prints a message, or a part of one, as --json and --raw ask.
void CatMessage(const Message& message, const Context& context, Sink& out);

}  // namespace tfdig::graph
