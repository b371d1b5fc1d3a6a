#include "tfdig/graph/copy/copy.h"

#include <fmt/format.h>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/writer.h"
#include "tfdig/graph/copy/fingerprint.h"
#include "tfdig/graph/copy/new_weights.h"
#include "tfdig/graph/restore.h"
#include "tfdig/graph/verify/verify.h"
#include "tfdig/tensor/views/edits.h"

namespace tfdig::graph {
namespace {

constexpr std::string_view kCopiedMembers = "assets assets.extra debug keras_metadata.pb";
constexpr std::string_view kWrittenMembers =
    "saved_model.pb saved_model.pbtxt fingerprint.pb variables";

bool IsPartOfModel(const std::string& relative) {
  const std::string member = relative.substr(0, relative.find('/'));
  return HasWord(kCopiedMembers, member) || HasWord(kWrittenMembers, member);
}

// A link must not draw a file from elsewhere into the copy.
void CopyMember(const ModelFile& file, const std::string& relative, int depth, Output& output) {
  const std::string path = JoinPath(file.folder, relative);
  if (depth > MaxNesting()) throw Unsupported(NestedTooDeeply("folders"));
  if (!file.Holds(path)) {
    throw Unsupported({path, "", "it is a link that leads outside the model's folder",
                       "put the file itself there"});
  }
  if (file.files->IsFile(path)) {
    FileSink& copy = output.Inside(relative);
    copy.WriteAll(*file.files->OpenStream(path));
    copy.Close();
  }
  for (const std::string& name : file.files->List(path))
    CopyMember(file, JoinPath(relative, name), depth + 1, output);
}

// Some layers, such as Keras's Normalization, put their values into the graph as constants.
void WarnOfUnread(const MetaGraphDef& meta, const GraphIndex& index, const Keys& replaced,
                  const OnNote& note) {
  std::vector<int> outputs;
  for (const Signature& signature : SignaturesOf(meta)) {
    for (const Endpoint& output : PlainTensors(signature.outputs))
      outputs.push_back(index.Find(ParseTensorName(output.tensor).node));
  }
  if (replaced.empty() || outputs.empty()) return;
  const std::vector<bool> needed = index.Closure(outputs);
  std::set<std::string> read;
  for (int number = 0; number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    if (needed[number] && IsVariable(node)) read.insert({node.name(), SharedName(node)});
  }
  read.erase("");
  std::vector<std::string> unread;
  for (const RestoredTensor& tensor : TraceRestore(index, meta)) {
    if (!replaced.contains(tensor.key) || tensor.variable.empty()) continue;
    if (!read.contains(tensor.variable) && !read.contains(tensor.shared_name))
      unread.push_back(tensor.variable);
  }
  if (!unread.empty())
    note("warning: no signature reads these variables, so their new values change no output: " +
         JoinSome(unread));
}

}  // namespace

ModelCopy::ModelCopy(LazyModel& source, const SavedModelOptions& options)
    : model_(source.model()), options_(options) {
  if (!options_.on_note) options_.on_note = IgnoreNote;
  if (!source.is_saved_model() || model_.file().folder.empty()) {
    throw Unsupported({.file = source.path(),
                       .cause = "a SavedModel is written only from the folder of another"});
  }
  const TensorStore& own = source.variables();
  VerifyModel(model_, own.List().empty() ? nullptr : &own, ThrowDamage, /*checks_serving=*/false);
  std::vector<const TensorStore*> sources = {&own};
  edits_ = PlanEdits(sources, {.drop_optimizer = options.drop_optimizer, .note = options_.on_note},
                     &checkpoint::Writer());
  Keys dropped;
  for (const Edit& edit : edits_) {
    if (!edit.kept()) dropped.insert(edit.source->name);
  }
  Keys replaced;
  if (options.weights) {
    replaced = TakeWeights(own, *options.weights, options.keep_missing, edits_, options_.on_note);
    sources.push_back(options.weights.get());
  }
  variables_ = std::make_unique<EditedStore>(sources, edits_);
  UniteTwinVariables();
  if (!dropped.empty()) DropVariables(dropped, own);
  const MetaGraphDef& meta = changed_ ? changed_->meta_graphs(0) : model_.meta();
  const OpCatalog ops(meta.graph_def(), meta.meta_info_def().stripped_op_list());
  const GraphIndex index(meta.graph_def(), ops);
  WarnOfUnread(meta, index, replaced, options_.on_note);
  CheckServing(meta, index, [&](const Problem& problem) {
    options_.on_note(fmt::format("warning: {}: {}", problem.place, problem.cause));
  });
}

tensorflow::SavedModel& ModelCopy::Changed() {
  if (!changed_) {
    changed_ = std::make_unique<tensorflow::SavedModel>();
    changed_->CopyFrom(model_.message());
  }
  return *changed_;
}

// With one shared name, the variable that a signature reads is the one that the restore op sets.
void ModelCopy::UniteTwinVariables() {
  const MetaGraphDef& meta = model_.meta();
  if (model_.meta_graphs().size() != 1 || !meta.has_object_graph_def() || !meta.has_saver_def())
    return;
  const GraphIndex index(model_.graph(), model_.ops());
  const std::vector<RestoredTensor> restored = TraceRestore(index, meta);
  std::map<std::string_view, const RestoredTensor*> twins;
  for (const RestoredTensor& tensor : restored) twins[tensor.key] = &tensor;
  size_t mended = 0;
  for (const RestoredTensor& original : TraceOriginals(index, meta, restored)) {
    const RestoredTensor& twin = *twins.at(original.key);
    const int number = index.Find(twin.variable);
    if (number == kNoNode || twin.shared_name == original.shared_name) continue;
    MutableAttr(*Changed().mutable_meta_graphs(0)->mutable_graph_def()->mutable_node(number),
                "shared_name") =
        WrittenAttr(index.node(index.Find(original.variable)), "shared_name");
    ++mended;
  }
  if (mended == 0) return;
  options_.on_note(
      fmt::format("mended {} that the restore op did not set, so that a session can run the copy",
                  Counted(mended, "variable")));
}

void ModelCopy::DropVariables(const Keys& keys, const TensorStore& own) {
  const std::optional<ObjectGraph> before = ObjectGraph::Of(own);
  const std::optional<ObjectGraph> after = ObjectGraph::Of(*variables_);
  At(model_.file().name, "", [&] {
    for (MetaGraphDef& meta : *Changed().mutable_meta_graphs()) {
      DropFromGraph(keys, meta);
      if (before && after && meta.has_object_graph_def())
        DropFromObjects(*before, *after, *meta.mutable_object_graph_def());
      RequireRestorable(meta);
    }
  });
}

void ModelCopy::RequireRestorable(const MetaGraphDef& meta) const {
  if (!meta.has_saver_def()) return;
  const OpCatalog ops(meta.graph_def(), meta.meta_info_def().stripped_op_list());
  for (const RestoredTensor& wanted : TraceRestore(GraphIndex(meta.graph_def(), ops), meta)) {
    if (!FindRestoreFault(wanted, *variables_)) continue;
    throw Unsupported(
        {.cause = fmt::format(
             "its saver is of a kind that tfdig cannot edit, and would still ask for '{}'",
             wanted.key),
         .way_out = "leave the optimizer in"});
  }
}

void ModelCopy::CopyOtherFiles(Output& output) const {
  const ModelFile& file = model_.file();
  std::vector<std::string> others;
  for (const std::string& name : file.files->List(file.folder)) {
    if (HasWord(kCopiedMembers, name)) CopyMember(file, name, 0, output);
    if (!IsPartOfModel(name) && !name.starts_with('.')) others.push_back(name);
  }
  if (!others.empty())
    options_.on_note("not copied, since they are no part of a SavedModel: " + JoinSome(others));
}

void ModelCopy::Write(const std::string& destination, OutputOptions options) const {
  options.inputs.push_back(model_.file().name);
  std::ranges::move(variables_->Files(), std::back_inserter(options.inputs));
  Output output(destination, std::move(options));
  output.MakeFolder(IsPartOfModel);
  CopyOtherFiles(output);

  StringSink rewritten;
  if (changed_) WriteMessage(*changed_, model_.encoding(), rewritten);
  const Bytes message = changed_ ? Bytes{rewritten.text} : model_.file().source->ReadAll();
  const bool is_binary = model_.encoding() == Encoding::kBinary;
  output.WriteInside(is_binary ? "saved_model.pb" : "saved_model.pbtxt", message.view);
  const std::string index =
      variables_->List().empty()
          ? ""
          : checkpoint::WriteInFolder(*variables_, output, "variables/variables");
  if (is_binary) {
    const auto& model =
        changed_ ? *changed_ : dynamic_cast<const tensorflow::SavedModel&>(model_.message());
    output.WriteInside("fingerprint.pb", SerializeBinary(FingerprintOf(model, index)));
  }
  output.Commit();
}

}  // namespace tfdig::graph
