#include "tfdig/graph/copy/fingerprint.h"

#include <farmhash.h>
#include <fmt/format.h>

#include <map>
#include <random>

#include "tfdig/base/strings.h"
#include "tfdig/graph/nodes.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::graph {
namespace {

uint64_t Fingerprint64(std::string_view bytes) {
  return util::Fingerprint64(bytes.data(), bytes.size());
}

// How TensorFlow makes one fingerprint of two.
uint64_t CombineFingerprints(uint64_t first, uint64_t second) {
  constexpr uint64_t kFactor = 0xc6a4a7935bd1e995;
  const auto stir = [](uint64_t x) { return x ^ x >> 47; };
  const uint64_t mixed = (first ^ kFactor ^ (stir(second * kFactor) * kFactor)) * kFactor;
  return stir(stir(mixed) * kFactor);
}

// A function's name ends with a number that differs from save to save.
std::pair<std::string_view, int64_t> SplitOffNumber(std::string_view name) {
  const size_t start = name.rfind('_') + 1;
  const std::optional<int64_t> number = ParseInt(name.substr(start));
  return {number ? name.substr(0, start) : name, number.value_or(0)};
}

// It leaves out what differs between two saves of one program.
uint64_t HashProgram(const GraphDef& original) {
  GraphDef graph;
  *graph.mutable_node() = original.node();
  graph.mutable_library();
  graph.mutable_versions();
  if (original.has_debug_info()) *graph.mutable_debug_info() = original.debug_info();
  for (NodeDef& node : *graph.mutable_node()) {
    if (node.op() == "Const" && WrittenAttr(node, "dtype").type() == tensorflow::DT_STRING)
      MutableAttr(node, "value").clear_value();
    if (!IsOneOf(node.op(), {"PartitionedCall", "StatefulPartitionedCall"})) continue;
    std::string& callee = *MutableAttr(node, "f").mutable_func()->mutable_name();
    callee.resize(SplitOffNumber(callee).first.size());
    if (node.attr().contains("config_proto")) MutableAttr(node, "config_proto").set_s("");
  }
  return Fingerprint64(SerializeBinary(graph));
}

uint64_t AddEntry(uint64_t hash, std::string_view name, const Message& value) {
  return CombineFingerprints(CombineFingerprints(hash, Fingerprint64(name)),
                             Fingerprint64(SerializeBinary(value)));
}

uint64_t HashSignatures(const tensorflow::MetaGraphDef& meta) {
  std::map<std::string_view, const Message*> sorted;
  for (const auto& entry : meta.signature_def()) sorted[entry.first] = &entry.second;
  uint64_t hash = 0;
  for (const auto& [name, signature] : sorted) hash = AddEntry(hash, name, *signature);
  return hash;
}

// Functions count in the order of the numbers that their names end with, and without those.
uint64_t HashObjects(const tensorflow::SavedObjectGraph& objects) {
  std::map<int64_t, std::pair<std::string_view, const Message*>> sorted;
  for (const auto& entry : objects.concrete_functions()) {
    const auto [stem, number] = SplitOffNumber(entry.first);
    sorted[number] = {stem, &entry.second};
  }
  uint64_t hash = 0;
  for (const auto& entry : sorted) hash = AddEntry(hash, entry.second.first, *entry.second.second);
  return hash;
}

// 128 bits, in decimal.
std::string RandomId() {
  std::random_device device;
  __extension__ unsigned __int128 bits = 0;
  for (int i = 0; i < 4; ++i) bits = bits << 32 | device();
  return fmt::format("{}", bits);
}

}  // namespace

tensorflow::FingerprintDef FingerprintOf(const tensorflow::SavedModel& model,
                                         std::string_view index) {
  const tensorflow::MetaGraphDef& meta = model.meta_graphs(0);
  tensorflow::FingerprintDef print;
  print.set_saved_model_checksum(Fingerprint64(SerializeBinary(model)));
  print.set_graph_def_program_hash(HashProgram(meta.graph_def()));
  print.set_signature_def_hash(HashSignatures(meta));
  print.set_saved_object_graph_hash(HashObjects(meta.object_graph_def()));
  print.set_checkpoint_hash(index.empty() ? 0 : Fingerprint64(index));
  print.set_uuid(RandomId());
  constexpr int kVersionOfTheseRules = 4;
  print.mutable_version()->set_producer(kVersionOfTheseRules);
  return print;
}

}  // namespace tfdig::graph
