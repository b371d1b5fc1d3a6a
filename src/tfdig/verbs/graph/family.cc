#include "tfdig/verbs/graph/family.h"

#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/commands.h"
#include "tfdig/verbs/graph/flags.h"
#include "tfdig/verbs/tflite/artifact.h"

namespace tfdig::graph {
namespace {

template <Format kAssumed>
ArtifactPtr OpenModel(Input& input, Context& context) {
  return std::make_unique<ModelArtifact>(input, kAssumed, context);
}

ArtifactPtr OpenTransfer(Input& input, Context& context) {
  return std::make_unique<TransferArtifact>(input, context);
}

ArtifactPtr OpenLite(Input& input, Context& context) {
  return std::make_unique<tflite::LiteArtifact>(input, context);
}

std::vector<Verb> GraphVerbs() {
  const std::vector<Flag> freezing = {kSignatureFlag, kCheckpointFlag};
  const std::vector<Flag> freeze = {kOutputFlag};
  const std::vector<Flag> lower = {kInputFlag, kLoweredOutputFlag, kLoseAttributesFlag, kOpsFlag};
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

Family MakeFamily() {
  const std::vector<Flag> tags = {kTagsFlag};
  const std::vector<Flag> nodes = {kNodesFlag};
  const std::vector<Flag> dequantize = {tflite::kDequantizeFlag};
  return {.kinds = {{"graph", OpenModel<Format::kGraphDef>, tags + TensorFlags()},
                    {"saved_model", OpenModel<Format::kSavedModel>, tags + nodes + TensorFlags()},
                    {"tflite", OpenLite, dequantize + TensorFlags()},
                    {"transfer", OpenTransfer, TensorFlags()}},
          .targets = {{"dot", {".dot", ".gv"}, CanDraw, Draw},
                      {"saved_model", {}, IsSavedModel, CopyModel, CopyFlags()}},
          .comparers = {{AreBothModels, DiffModels},
                        {AreBothLite, DiffLite},
                        {AreBothTransfers, DiffTransfers},
                        {AreModelAndCheckpoint, DiffRestore}},
          .verbs = GraphVerbs()};
}

}  // namespace tfdig::graph
