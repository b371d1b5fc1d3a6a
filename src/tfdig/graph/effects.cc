#include "tfdig/graph/effects.h"

namespace tfdig::graph {
namespace {

bool NamesFile(const NodeDef& node) {
  const auto text = [&](const char* name) -> std::string_view {
    return WrittenAttr(node, name).s();
  };
  const std::string_view descriptors = text("descriptor_source");
  const bool has_own_descriptors =
      descriptors.empty() || StartsWithAny(descriptors, {"local://", "bytes://"});
  if (IsOneOf(node.op(), {"DecodeProtoV2", "EncodeProto"})) return !has_own_descriptors;
  if (node.op() == "FixedUnigramCandidateSampler") return !text("vocab_file").empty();
  return node.op() == "PrintV2" && text("output_stream").starts_with("file://");
}

bool TouchesFiles(std::string_view op) {
  // clang-format off
  return (op.starts_with("Snapshot") && op != "Snapshot") || op == "SummaryWriter" ||
         StartsWithAny(op, {
             "CSVDataset", "CacheDataset", "CalibrationStatisticsSaver", "CreateSummary",
             "DTensorRestore", "DatasetToTFRecord", "DumpTensor", "FileSystemSetConfiguration",
             "FixedLengthRecord", "GenerateVocabRemapping", "ImmutableConst",
             "InitializeTableFromTextFile", "LMDB", "ListSnapshotChunks", "LoadAndRemapMatrix",
             "LoadDataset", "MatchingFiles", "ReadFile", "RecordInput", "Restore", "Save",
             "Skipgram", "SqlDataset", "TFRecord", "TextLine", "WholeFileReader", "WriteFile"});
  // clang-format on
}

// Their URLs may be file:// or grpc://.
bool IsDebugOp(std::string_view op) {
  return StartsWithAny(op, {"DebugIdentity", "DebugNanCount", "DebugNumericSummary"});
}

bool UsesNetwork(std::string_view op) {
  return IsDebugOp(op) ||
         StartsWithAny(op, {"Rpc", "TryRpc", "DataServiceDataset", "RegisterDataset",
                            "DistributedSave", "BigQuery", "GcsConfigure", "RemoteCall"});
}

bool HoldsProgram(std::string_view op) {
  return IsOneOf(op, {"DatasetFromGraph", "MlirPassthroughOp", "XlaCallModule", "XlaCustomCall",
                      "XlaCustomCallV2", "_TPUCompileMlir", "_XlaHostComputeMlir"});
}

}  // namespace

void AddEffect(const NodeDef& node, Effects& effects) {
  std::string_view op = node.op();
  constexpr std::string_view kExperimental = "Experimental";
  if (op.starts_with(kExperimental)) op.remove_prefix(kExperimental.size());
  if (StartsWithAny(op, {"PyFunc", "EagerPyFunc"})) effects.python.insert(node.op());
  if (UsesNetwork(op)) effects.network.insert(node.op());
  if (HoldsProgram(op)) effects.programs.insert(node.op());
  if (TouchesFiles(op) || NamesFile(node) || IsDebugOp(op) || op == "DistributedSave")
    effects.files.insert(node.op());
}

}  // namespace tfdig::graph
