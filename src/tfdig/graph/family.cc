#include "tfdig/graph/family.h"

#include "tfdig/graph/artifacts.h"
#include "tfdig/graph/commands.h"

namespace tfdig::graph {
namespace {

// The messages have no magic number, so their structure is all there is to go by.
Match StartsAs(Input& input, Format one, Format other) {
  const std::optional<Format> format = SniffFormat(input.head());
  return format == one || format == other ? Match::kLikely : Match::kNo;
}

Match SniffGraph(Input& input, const Options&) {
  return StartsAs(input, Format::kGraphDef, Format::kMetaGraph);
}

Match SniffSavedModel(Input& input, const Options&) {
  if (input.is_folder()) {
    if (FindSavedModelFile(*input.files(), input.path())) return Match::kSpecific;
    return ServingVersions(*input.files(), input.path()).empty() ? Match::kNo : Match::kPlausible;
  }
  return StartsAs(input, Format::kSavedModel, Format::kSavedModel);
}

Match SniffTransfer(Input& input, const Options&) {
  return StartsAs(input, Format::kTransfer, Format::kTransfer);
}

ArtifactPtr OpenTransfer(Input& input, Context& context) {
  return std::make_unique<TransferArtifact>(input, context);
}

std::vector<Verb> GraphVerbs() {
  const std::vector<Flag> freezing = {
      {"signature", "KEY", "", "the signature to keep (default: serving_default, or the only one)"},
      {"checkpoint", "PREFIX", "", "where the variables are (default: the model's own)"}};
  const std::vector<Flag> freeze = {
      {"output", "NODE", "", "a node to keep, in place of a signature", true}};
  const std::vector<Flag> lower = {
      {"input", "NAME=SHAPE", "", "an input and its shape, such as image=1,224,224,3", true},
      {"output", "NAME[:PORT]", "", "an output (default: those of the signature)", true},
      {"lose-attributes", "", "",
       "go on although the transfer loses attributes such as transpose_b"},
      {"ops", "TABLE.csv", "", "the columns op and soc_op_id (default: the Hexagon DSP's)", false,
       true}};
  return {{"freeze",
           "SRC DST",
           "fold a model's variables into one self-contained GraphDef",
           {"tfdig freeze saved_model/ frozen.pb",
            "tfdig freeze model.ckpt-100.meta frozen.pb --output scores"},
           RunFreeze,
           freeze + freezing + OutputFlags(),
           "graph saved_model"},
          {"lower",
           "SRC DST",
           "turn a graph into a GraphTransferInfo",
           {"tfdig lower frozen.pb transfer.pb --input image=1,224,224,3 --output scores",
            "tfdig lower saved_model/ transfer.pb --input image=1,224,224,3 --ops table.csv"},
           RunLower,
           lower + freezing + OutputFlags(),
           "graph saved_model"}};
}

}  // namespace

ArtifactPtr OpenModel(Input& input, Context& context, Format assumed, StoreOpener open_store) {
  ModelFile file = ModelFile::Of(input, assumed);
  const bool is_version = input.is_folder() && file.folder != input.path();
  if (is_version) {
    context.note(fmt::format("{}: using version {}, the highest, as TensorFlow Serving does",
                             input.name(), BaseName(file.folder)));
  }
  std::string path = is_version ? file.folder : input.name();
  return std::make_unique<ModelArtifact>(std::move(file), std::move(path), context, open_store);
}

Family MakeFamily(decltype(Kind::open) open_graph, decltype(Kind::open) open_saved_model) {
  const std::vector<Flag> tags = {
      {"tags", "A,B", "", "the meta graph to use (default: serve, or else the first)"}};
  const std::vector<Flag> nodes = {{"nodes", "", "ls cat stats convert",
                                    "the nodes and constants of its graph, not its variables"}};
  return {
      .kinds = {{"graph", SniffGraph, open_graph, tags + TensorFlags()},
                {"saved_model", SniffSavedModel, open_saved_model, tags + nodes + TensorFlags()},
                {"transfer", SniffTransfer, OpenTransfer, TensorFlags()}},
      .targets = {{"dot", {".dot", ".gv"}, CanDraw, Draw}},
      .comparers = {{AreBothModels, DiffModels},
                    {AreBothTransfers, DiffTransfers},
                    {AreModelAndCheckpoint, DiffRestore}},
      .verbs = GraphVerbs()};
}

}  // namespace tfdig::graph
