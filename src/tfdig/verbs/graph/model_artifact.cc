#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/verify/verify.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/tensor_proto.h"
#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/flags.h"
#include "tfdig/verbs/graph/summary_view.h"
#include "tfdig/verbs/tensors/common.h"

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

std::vector<std::string> GivenTags(const Options& options) {
  std::vector<std::string> tags;
  const std::string given = options[kTagsFlag].value_or("");
  for (const std::string_view tag : Split(given, ',')) {
    if (!Trim(tag).empty()) tags.emplace_back(Trim(tag));
  }
  return tags;
}

}  // namespace

LazyModel::OnSkipped NoteSkips(Artifact& artifact) {
  if (IsOneOf(artifact.context().verb, {"verify", "diff", "freeze", "lower"})) return nullptr;
  return [&artifact](const std::vector<std::string>& fields) {
    artifact.skipped_fields = fields;
    artifact.context().note(fmt::format("{}: skipped fields that tfdig does not know: {}",
                                        artifact.path(), JoinSome(fields)));
  };
}

ModelArtifact::ModelArtifact(Input& input, Format assumed, Context& context)
    : Artifact("graph", input.name(), context),
      lazy_(input, assumed, GivenTags(context.options), context.note, NoteSkips(*this)) {
  Become(is_saved_model() ? "saved_model" : "graph", lazy_.path());
  context.Protect(lazy_.Files());
  if (context.options.Has(kTagsFlag)) model();  // wrong ones are refused whatever the verb reads
}

void CatMessage(const Message& message, const Context& context, Sink& out) {
  if (context.options.Has(kSliceFlag)) throw Usage("--slice applies only to a constant");
  const bool raw = context.options[kRawFlag];
  WriteMessage(message,
               raw              ? Encoding::kBinary
               : context.json() ? Encoding::kJson
                                : Encoding::kText,
               out);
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
        .Set("fingerprint", FingerprintValue(lazy_.file(), warnings));
  } else {
    findings.data.Set("format",
                      lazy_.file().format == Format::kGraphDef ? "graph_def" : "meta_graph");
  }
  findings.data.Set("encoding", EncodingName(model().encoding()))
      .Set("tensorflow_version",
           Unless(summary.tensorflow_version.empty(), summary.tensorflow_version))
      .Set("tags", summary.tags)
      .Set("assets", AssetFiles(summary));
  findings.Add(ModelFacts(model(), summary, findings.data));
  AddSummary(summary, findings);
  Intact([&] { AddRisks(FindKerasRisks(), findings); },
         [&](const Problem& problem) { warnings.lines.push_back(problem.ToString()); });
  findings.Add(std::move(warnings));
  return findings;
}

Table ModelArtifact::List() {
  if (shows_variables()) return Artifact::List();
  const Selection selection = context().selection();
  Table table{.columns = {{"name"}, {"op"}, {"dtype"}, {"shape"}, {"inputs"}}};
  for (const NodeDef& node : model().graph().node()) {
    if (selection.Keeps(node.name())) table.rows.push_back(NodeRow(node));
  }
  if (table.rows.empty() && !selection.keeps_all())
    selection.ThrowFruitless(lazy_.file().name, "node");
  return table;
}

void ModelArtifact::Cat(const std::optional<std::string>& name, Sink& out) {
  const Options& options = context().options;
  if (shows_variables() || options.Has(kSelectFlag) || options.Has(kExcludeFlag)) {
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
  throw NotFound({.file = lazy_.file().name,
                  .cause = fmt::format("there is no node or function '{}'", *name),
                  .way_out = DidYouMean(*name, names)});
}

Findings ModelArtifact::Verify(const OnDamage& on_damage) {
  Findings findings;
  const auto check = [&](const TensorStore& store) { findings = VerifyTensors(store, on_damage); };
  if (!lazy_.Verify(on_damage, check)) return findings;
  const size_t graphs = std::max<size_t>(model().meta_graphs().size(), 1);
  findings.Say(fmt::format("Checked the structure of {}; a graph has no checksum.",
                           Counted(graphs, "graph")));
  return findings;
}

}  // namespace tfdig::graph
