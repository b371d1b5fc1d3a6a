// Moving a plan's weights from the checkpoint into a message or a file.
#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/graph/freeze/freeze.h"
#include "tfdig/graph/freeze/inline.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

uint64_t WeightBytes(const FreezePlan& plan) {
  uint64_t total = 0;
  for (const Weight& weight : plan.weights) total += weight.fixed_bytes();
  return total;
}

void CheckFits(uint64_t size) {
  if (size <= kMaxMessageSize) return;
  throw Unsupported({.cause = "the frozen graph passes 2 GiB, the most that a GraphDef holds",
                     .way_out = "freeze a part of it with --output"});
}

void DescribeWeight(const Weight& weight, TensorProto& tensor) {
  tensor.set_dtype(static_cast<DataType>(weight.tensor->dtype->number));
  SetShape(weight.region.shape, *tensor.mutable_tensor_shape());
}

void FillWeight(const TensorStore& store, const Weight& weight, NodeDef& node) {
  std::string canonical;
  canonical.reserve(weight.fixed_bytes());
  const StreamPtr stream = store.Read(*weight.tensor, weight.region);
  for (Bytes piece = stream->Next(); !piece.empty(); piece = stream->Next()) {
    CheckFits(canonical.size() + piece.size());
    canonical.append(piece.view);
  }
  TensorProto& tensor = *MutableAttr(node, "value").mutable_tensor();
  DescribeWeight(weight, tensor);
  if (weight.tensor->dtype->is_fixed_width()) {
    tensor.set_tensor_content(std::move(canonical));
    return;
  }
  // TensorFlow's Python code cannot read strings from tensor_content.
  for (std::string_view rest = canonical; !rest.empty();) {
    tensor.add_string_val(std::string(TakeCanonicalString(rest)));
  }
}

// The start of field `number`, whose value is `start` and then `rest` more bytes.
std::string OpenField(int number, const std::string& start, uint64_t rest = 0) {
  std::string field;
  AppendVarint(field, static_cast<uint64_t>(number) << 3 | 2);
  AppendVarint(field, start.size() + rest);
  return field + start;
}

// A Const as a field of a GraphDef, up to its values. They come last in every message around them.
std::string OpenWeightNode(const NodeDef& node, const Weight& weight) {
  const uint64_t size = weight.fixed_bytes();
  TensorProto tensor;
  DescribeWeight(weight, tensor);
  std::string bytes =
      SerializeBinary(tensor) + OpenField(TensorProto::kTensorContentFieldNumber, "", size);
  bytes = OpenField(AttrValue::kTensorFieldNumber, bytes, size);
  bytes = OpenField(1, "value") + OpenField(2, bytes, size);  // an entry of a map
  bytes = SerializeBinary(node) + OpenField(NodeDef::kAttrFieldNumber, bytes, size);
  return OpenField(GraphDef::kNodeFieldNumber, bytes, size);
}

// A stretch of the file: encoded bytes, and then perhaps a weight's values.
struct Stretch {
  uint64_t offset = 0;
  std::string encoded;
  const Weight* weight = nullptr;

  uint64_t end() const { return offset + encoded.size() + (weight ? weight->fixed_bytes() : 0); }
};

std::vector<Stretch> LayOut(FreezePlan& plan) {
  std::vector<Stretch> stretches(1);
  auto next = plan.weights.begin();
  for (int number = 0; number < plan.graph.node_size(); ++number) {
    NodeDef& node = *plan.graph.mutable_node(number);
    const Weight* weight = next != plan.weights.end() && next->node == number ? &*next++ : nullptr;
    if (weight != nullptr && weight->fixed_bytes() != 0) {
      stretches.back().encoded += OpenWeightNode(node, *weight);
      stretches.back().weight = weight;
      stretches.push_back({stretches.back().end()});
      continue;
    }
    if (weight != nullptr) FillWeight(*plan.store, *weight, node);  // its size shows only now
    stretches.back().encoded += OpenField(GraphDef::kNodeFieldNumber, SerializeBinary(node));
    CheckFits(stretches.back().end());
  }
  std::string& tail = stretches.back().encoded;
  tail += OpenField(GraphDef::kLibraryFieldNumber, SerializeBinary(plan.graph.library()));
  if (plan.graph.has_versions()) {
    tail += OpenField(GraphDef::kVersionsFieldNumber, SerializeBinary(plan.graph.versions()));
  }
  return stretches;
}

}  // namespace

FrozenGraph FillWeights(FreezePlan plan) {
  Progress progress("freezing", WeightBytes(plan));
  Nodes& nodes = *plan.graph.mutable_node();
  ParallelFor(plan.weights.size(), [&](size_t i) {
    FillWeight(*plan.store, plan.weights[i], nodes[plan.weights[i].node]);
    progress.Advance(plan.weights[i].fixed_bytes());
  });
  CheckFits(plan.graph.ByteSizeLong());
  FrozenGraph frozen{.graph = std::move(plan.graph), .initializer = plan.initializer};
  for (const Endpoint& input : plan.inputs) frozen.inputs[input.key] = input.tensor;
  for (const Endpoint& output : plan.outputs) frozen.outputs[output.key] = output.tensor;
  return frozen;
}

uint64_t WriteFrozen(FreezePlan& plan, FileSink& out) {
  const std::vector<Stretch> stretches = LayOut(plan);
  const uint64_t size = stretches.back().end();
  CheckFits(size);
  out.Reserve(size);
  Progress progress("freezing", WeightBytes(plan));
  ParallelFor(stretches.size(), [&](size_t i) {
    const Stretch& stretch = stretches[i];
    out.WriteAt(stretch.offset, stretch.encoded);
    if (stretch.weight == nullptr) return;
    uint64_t offset = stretch.offset + stretch.encoded.size();
    const StreamPtr stream = plan.store->Read(*stretch.weight->tensor, stretch.weight->region);
    for (Bytes piece = stream->Next(); !piece.empty(); piece = stream->Next()) {
      out.WriteAt(offset, piece.view);
      offset += piece.size();
      progress.Advance(piece.size());
    }
  });
  return size;
}

}  // namespace tfdig::graph
