#include <algorithm>

#include "tfdig/artifact/tensor_verbs.h"
#include "tfdig/base/pattern.h"
#include "tfdig/base/strings.h"
#include "tfdig/graph/artifacts.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/summary_view.h"
#include "tfdig/graph/verify.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

Value NodeRow(const NodeDef& node) {
  Value row = Value::Object({{"name", node.name()}, {"op", node.op()}});
  row.Set("inputs", Value::Array(node.input().begin(), node.input().end()));
  if (node.op() == "Const") {
    const TensorProto& tensor = WrittenAttr(node, "value").tensor();
    row.Set("dtype", DTypeValue(tensor.dtype())).Set("shape", ShapeOf(tensor.tensor_shape()));
  }
  return row;
}

// The hashes are shown and not checked, as TensorFlow's own files do not always match them.
Value FingerprintValue(const ModelFile& file, Text& warnings) {
  const std::string path = JoinPath(file.folder, "fingerprint.pb");
  if (file.folder.empty() || !file.files->IsFile(path)) return {};
  tensorflow::FingerprintDef print;
  if (!Intact([&] { ParseBinary(file.files->Open(path)->ReadAll().view, print, path); },
              [&](const Problem& problem) { warnings.lines.push_back(problem.ToString()); })) {
    return {};
  }
  return Value::Object({{"saved_model_checksum", print.saved_model_checksum()},
                        {"graph_def_program_hash", print.graph_def_program_hash()},
                        {"signature_def_hash", print.signature_def_hash()},
                        {"saved_object_graph_hash", print.saved_object_graph_hash()},
                        {"checkpoint_hash", print.checkpoint_hash()}});
}

template <typename T>
Value Unless(bool hidden, const T& value) {
  return hidden ? Value() : Value(value);
}

std::vector<std::string> AssetFiles(const ModelSummary& summary) {
  std::vector<std::string> files;
  for (const Asset& asset : summary.assets) {
    if (files.empty() || files.back() != asset.file) files.push_back(asset.file);
  }
  return files;
}

// `data` has what only a SavedModel has.
Facts ModelFacts(const Model& model, const ModelSummary& summary, const Value& data) {
  const Format format = model.file().format;
  const char* title = format == Format::kGraphDef    ? "GraphDef"
                      : format == Format::kMetaGraph ? "MetaGraphDef"
                                                     : "SavedModel";
  std::vector<std::string> tag_sets;
  tag_sets.reserve(summary.meta_graphs.size());
  for (const auto& tags : summary.meta_graphs) tag_sets.push_back(Join(tags, ","));
  const std::string& version = summary.tensorflow_version;
  return {fmt::format("{} ({})", title, EncodingName(model.encoding())),
          {{"TensorFlow", Unless(version.empty(), version)},
           {"tags", Unless(summary.tags.empty(), summary.tags)},
           {"choices of --tags", Unless(tag_sets.size() < 2, Join(tag_sets, "  "))},
           {"nodes", summary.nodes, Unit::kCount},
           {"functions", Unless(summary.functions == 0, summary.functions), Unit::kCount},
           {"variables", Unless(summary.variables == 0, summary.variables), Unit::kCount},
           {"constants", fmt::format("{} ({})", WithCommas(summary.constants),
                                     HumanBytes(summary.constant_bytes))},
           {"saved tensors", data["tensors"], Unit::kCount},
           {"assets", Unless(summary.assets.empty(), JoinSome(AssetFiles(summary)))},
           {"fingerprint", data["fingerprint"]["saved_model_checksum"]}}};
}

}  // namespace

void ReadNotingSkips(const Context& context, const std::string& file,
                     const std::function<void(std::vector<std::string>*)>& read) {
  std::vector<std::string> fields;
  read(IsOneOf(context.verb, {"verify", "diff", "freeze", "lower"}) ? nullptr : &fields);
  if (fields.empty()) return;
  context.note(
      fmt::format("{}: skipped fields that tfdig does not know: {}", file, JoinSome(fields)));
}

void CatMessage(const Message& message, const Context& context, Sink& out) {
  if (context.options.Has("slice")) throw Usage("--slice applies only to a constant");
  const bool raw = context.options.Has("raw");
  WriteMessage(message,
               raw              ? Encoding::kBinary
               : context.json() ? Encoding::kJson
                                : Encoding::kText,
               out);
}

void ProtectCheckpoint(const std::string& prefix, Context& context) {
  if (prefix.empty()) return;
  const std::string folder = ParentPath(prefix);
  const std::string base = BaseName(prefix);
  for (const std::string& name : context.files->List(folder)) {
    if (name == base + ".index" || name.starts_with(base + ".data-") ||
        (name == base && context.files->IsFile(prefix))) {
      context.inputs.push_back(JoinPath(folder, name));
    }
  }
}

ModelArtifact::ModelArtifact(ModelFile file, std::string path, Context& context,
                             StoreOpener open_store)
    : Artifact(file.format == Format::kSavedModel ? "saved_model" : "graph", std::move(path),
               context),
      file_(std::move(file)),
      open_store_(open_store) {
  if (!file_.folder.empty()) context.inputs.push_back(file_.name);
  ProtectCheckpoint(file_.CheckpointPrefix(), context);
  if (context.options.Has("tags")) model();  // wrong ones are refused whatever the verb reads
}

const Model& ModelArtifact::model() {
  if (model_ != nullptr) return *model_;
  std::vector<std::string> tags;
  const std::string given = context().options.Text("tags").value_or("");
  for (const std::string_view tag : Split(given, ',')) {
    if (!Trim(tag).empty()) tags.emplace_back(Trim(tag));
  }
  ReadNotingSkips(context(), file_.name, [&](std::vector<std::string>* skipped) {
    model_ = std::make_unique<Model>(file_, tags, skipped);
  });
  return *model_;
}

bool ModelArtifact::HasVariables() {
  return model().meta().has_saver_def() && std::ranges::any_of(model().graph().node(), IsVariable);
}

std::unique_ptr<TensorStore> ModelArtifact::OpenVariables() const {
  try {
    return file_.folder.empty() ? nullptr : open_store_(file_.files, file_.CheckpointPrefix());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kNotFound) throw;
    return nullptr;
  }
}

const TensorStore* ModelArtifact::tensors() {
  if (tensors_ == nullptr && shows_variables()) {
    tensors_ = OpenVariables();
    if (tensors_ == nullptr && HasVariables()) {
      throw Damaged(
          {.file = file_.name, .cause = "its checkpoint, variables/variables, is missing"});
    }
  }
  if (tensors_ == nullptr) {
    tensors_ = std::make_unique<ConstantStore>(
        file_.name, shows_variables() ? GraphDef::default_instance() : model().graph());
  }
  return tensors_.get();
}

// Null, with a warning, if the checkpoint cannot be opened: the message is worth showing alone.
Value ModelArtifact::CountVariables(Text& warnings) {
  Value count;
  Intact(
      [&] {
        count = tensors()->List().size();
        WarnOfFiles(*tensors(), context());
      },
      [&](const Problem& problem) { warnings.lines.push_back(problem.ToString()); });
  return count;
}

Findings ModelArtifact::Show() {
  const ModelSummary summary = Summarize(model());
  Findings findings;
  Text warnings{.tone = Tone::kWarning};
  if (is_saved_model()) {
    findings.data.Set("tensors", CountVariables(warnings))
        .Set("meta_graphs", summary.meta_graphs)
        .Set("fingerprint", FingerprintValue(file_, warnings));
  } else {
    findings.data.Set("format", file_.format == Format::kGraphDef ? "graph_def" : "meta_graph");
  }
  findings.data.Set("encoding", EncodingName(model().encoding()))
      .Set("tensorflow_version",
           Unless(summary.tensorflow_version.empty(), summary.tensorflow_version))
      .Set("tags", summary.tags)
      .Set("assets", AssetFiles(summary));
  findings.Add(ModelFacts(model(), summary, findings.data));
  AddSummary(summary, findings);
  findings.Add(std::move(warnings));
  return findings;
}

Table ModelArtifact::List() {
  if (shows_variables()) return Artifact::List();
  const Selection selection(context().options.All("select"), context().options.All("exclude"));
  Table table{.columns = {{"name"}, {"op"}, {"dtype"}, {"shape"}, {"inputs"}}};
  for (const NodeDef& node : model().graph().node()) {
    if (selection.Keeps(node.name())) table.rows.push_back(NodeRow(node));
  }
  if (table.rows.empty() && !selection.keeps_all()) selection.ThrowFruitless(file_.name, "node");
  return table;
}

void ModelArtifact::Cat(const std::optional<std::string>& name, Sink& out) {
  const Options& options = context().options;
  if (shows_variables() || options.Has("select") || options.Has("exclude")) {
    return Artifact::Cat(name, out);
  }
  if (!name) return CatMessage(model().message(), context(), out);
  std::vector<std::string> names;
  for (const NodeDef& node : model().graph().node()) {
    if (node.name() == *name || node.name() + ":0" == *name) {
      return node.op() == "Const" ? Artifact::Cat(node.name(), out)
                                  : CatMessage(node, context(), out);
    }
    names.push_back(node.name());
  }
  for (const FunctionDef& function : model().graph().library().function()) {
    if (function.signature().name() == *name) return CatMessage(function, context(), out);
    names.push_back(function.signature().name());
  }
  throw NotFound({.file = file_.name,
                  .cause = fmt::format("there is no node or function '{}'", *name),
                  .way_out = DidYouMean(*name, names)});
}

Findings ModelArtifact::Verify(const OnDamage& on_damage) {
  Findings findings;
  std::unique_ptr<TensorStore> store;
  const bool has_folder = !file_.folder.empty();
  const bool opens = !has_folder || Intact([&] { store = OpenVariables(); }, on_damage);
  if (store != nullptr) findings = VerifyTensors(*store, on_damage);
  if (!Intact([&] { model(); }, on_damage)) return findings;
  if (has_folder && opens && store == nullptr) Intact([&] { tensors(); }, on_damage);
  VerifyModel(model(), store.get(), on_damage);
  const size_t graphs = std::max<size_t>(model().meta_graphs().size(), 1);
  findings.Say(fmt::format("Checked the structure of {}; a graph has no checksum.",
                           Counted(graphs, "graph")));
  return findings;
}

}  // namespace tfdig::graph
