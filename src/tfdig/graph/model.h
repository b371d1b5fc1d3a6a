// A GraphDef, MetaGraphDef or SavedModel, read from its file.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/graph/ops.h"
#include "tfdig/graph/signatures.h"
#include "tfdig/graph/sniff.h"
#include "tfdig/io/input.h"
#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::graph {

using tensorflow::MetaGraphDef;

// Where a model's message is, before it is parsed.
struct ModelFile {
  Format format = Format::kGraphDef;
  FileSystemPtr files;
  SourcePtr source;
  std::string name;    // of the message's file, for messages
  std::string folder;  // of a SavedModel; empty for the rest, and for one that came down a pipe

  // `assumed` holds if the content does not tell.
  static ModelFile Of(Input& input, Format assumed);

  // The prefix of the checkpoint that belongs to the model, whether it exists or not. Empty if
  // none does.
  std::string CheckpointPrefix() const;
  // False if a symbolic link on the way leads outside the model's folder.
  bool Holds(const std::string& path) const;
  // Nothing if the asset's name, or a symbolic link on the way, leads outside the model's folder.
  std::optional<std::string> PathOf(const Asset& asset) const;
};

// The message file in a SavedModel's folder.
std::optional<std::string> FindSavedModelFile(const FileSystem& files, const std::string& folder);

// The numbered folders that TensorFlow Serving takes for versions of one model, in rising order.
// None unless one of them has a SavedModel.
std::vector<std::string> ServingVersions(const FileSystem& files, const std::string& folder);

// Returns the encoding. `skipped` is as for ParseMessage.
Encoding ReadMessage(const Source& source, const std::string& name, Message& message,
                     std::vector<std::string>* skipped);

class Model {
 public:
  // `tags` pick a meta graph; with none, the one tagged just "serve" is taken, else the first.
  Model(ModelFile file, const std::vector<std::string>& tags,
        std::vector<std::string>* skipped = nullptr);

  const ModelFile& file() const { return file_; }
  Encoding encoding() const { return encoding_; }
  const Message& message() const { return *message_; }
  // Of a SavedModel, or the one of a MetaGraphDef. None for a GraphDef.
  const std::vector<const MetaGraphDef*>& meta_graphs() const { return meta_graphs_; }
  // The one that was picked. Empty for a GraphDef.
  const MetaGraphDef& meta() const { return *meta_; }
  const GraphDef& graph() const { return *graph_; }
  const OpCatalog& ops() const { return *ops_; }

 private:
  template <typename Parsed>
  const Parsed& Parse(std::vector<std::string>* skipped);
  const MetaGraphDef& Pick(const std::vector<std::string>& tags) const;

  ModelFile file_;
  google::protobuf::Arena arena_;
  Encoding encoding_ = Encoding::kBinary;
  const Message* message_ = nullptr;
  std::vector<const MetaGraphDef*> meta_graphs_;
  const MetaGraphDef* meta_ = &MetaGraphDef::default_instance();
  const GraphDef* graph_ = nullptr;
  std::unique_ptr<OpCatalog> ops_;
};

}  // namespace tfdig::graph
