// From a path to a model and its tensors.
#pragma once

#include "tfdig/graph/model.h"
#include "tfdig/io/input.h"
#include "tfdig/tensor/store.h"

namespace tfdig::graph {

Match SniffGraph(Input& input);
Match SniffSavedModel(Input& input);
Match SniffTransfer(Input& input);

// The files of a checkpoint, as far as their names tell.
std::vector<std::string> FilesOfCheckpoint(const FileSystem& files, const std::string& prefix);

// Nothing is parsed until it is needed, so listing a SavedModel's variables reads no graph. Not
// thread-safe, though what it returns is.
class LazyModel {
 public:
  // Takes the names of a text's fields that the schema lacks. If it is null, they are an error.
  using OnSkipped = std::function<void(const std::vector<std::string>& fields)>;

  // `assumed` holds if the content does not tell.
  LazyModel(Input& input, Format assumed, std::vector<std::string> tags, const OnNote& note,
            OnSkipped on_skipped);

  const ModelFile& file() const { return file_; }
  // For messages. Of a folder of versions, it is the one that was picked.
  const std::string& path() const { return path_; }
  bool is_saved_model() const { return file_.format == Format::kSavedModel; }
  std::vector<std::string> Files() const;

  const Model& model();
  // A SavedModel's checkpoint; none if it has no variables.
  const TensorStore& variables();
  const TensorStore& constants();

  // `check_variables` is called if there is a checkpoint. False if the graph does not even parse.
  bool Verify(const OnDamage& on_damage,
              const std::function<void(const TensorStore&)>& check_variables);

 private:
  // Null if there is none.
  std::unique_ptr<TensorStore> OpenVariables() const;

  ModelFile file_;
  std::string path_;
  std::vector<std::string> tags_;
  OnSkipped on_skipped_;
  std::unique_ptr<Model> model_;
  std::unique_ptr<TensorStore> variables_;
  std::unique_ptr<TensorStore> constants_;
};

}  // namespace tfdig::graph
