// The kinds `graph`, `saved_model` and `transfer`, as the verbs see them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tfdig/artifact/artifact.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/store_opener.h"

namespace tensorflow {
class GraphTransferInfo;
}

namespace tfdig::graph {

// Nothing is parsed until it is needed, so listing a SavedModel's variables reads no graph.
class ModelArtifact final : public Artifact {
 public:
  ModelArtifact(ModelFile file, std::string path, Context& context, StoreOpener open_store);

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  // A SavedModel's checkpoint, or else the graph's constants.
  const TensorStore* tensors() override;
  const Message* message() override { return &model().message(); }

  const Model& model();
  bool is_saved_model() const { return file_.format == Format::kSavedModel; }
  StoreOpener open_store() const { return open_store_; }

 private:
  bool shows_variables() const { return is_saved_model() && !context().options.Has("nodes"); }
  bool HasVariables();
  // Null if there is none.
  std::unique_ptr<TensorStore> OpenVariables() const;
  Value CountVariables(Text& warnings);

  ModelFile file_;
  StoreOpener open_store_;
  std::unique_ptr<Model> model_;
  std::unique_ptr<TensorStore> tensors_;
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

// Calls `read` with the `skipped` of ParseMessage. A text field that the schema lacks may be a
// typo, so it is an error where a result must be exact; elsewhere the user gets a note.
void ReadNotingSkips(const Context& context, const std::string& file,
                     const std::function<void(std::vector<std::string>*)>& read);
// Prints a message, or a part of one, as --json and --raw ask.
void CatMessage(const Message& message, const Context& context, Sink& out);
// Keeps outputs from replacing the files of a checkpoint.
void ProtectCheckpoint(const std::string& prefix, Context& context);

}  // namespace tfdig::graph
