#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/graph/verify/verify.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/flags.h"
#include "tfdig/verbs/graph/summary_view.h"

namespace tfdig::graph {
namespace {

template <typename Ends>
std::vector<Endpoint> TransferEnds(const Ends& ends) {
  std::vector<Endpoint> endpoints;
  for (const auto& end : ends) {
    endpoints.push_back(
        {"", end.name(), end.dtype(), Shape(end.shape().begin(), end.shape().end())});
  }
  return endpoints;
}

Value ItemRow(const TransferItem& item) {
  Value row = Value::Object({{"id", item.id()}, {"name", item.name()}});
  if (const auto* constant = item.constant) {
    row.Set("op", "Const")
        .Set("dtype", DTypeValue(constant->dtype()))
        .Set("shape", Value::Array(constant->shape().begin(), constant->shape().end()))
        .Set("bytes", constant->data().size());
    return row;
  }
  Value::Array inputs;
  for (const auto& input : item.inputs->node_input()) {
    inputs.emplace_back(Value::Array{input.node_id(), input.output_port()});
  }
  const auto& sizes = item.outputs->max_byte_size();
  row.Set("op", item.node->type_name())
      .Set("soc_op_id", item.node->soc_op_id())
      .Set("padding_id", item.node->padding_id())
      .Set("inputs", std::move(inputs))
      .Set("max_byte_size", Value::Array(sizes.begin(), sizes.end()));
  return row;
}

}  // namespace

TransferArtifact::TransferArtifact(Input& input, Context& context)
    : Artifact("transfer", input.name(), context),
      transfer_(std::make_unique<tensorflow::GraphTransferInfo>()) {
  const LazyModel::OnSkipped on_skipped = NoteSkips(*this);
  std::vector<std::string> skipped;
  encoding_ = ReadMessage(*input.source(), path(), *transfer_, on_skipped ? &skipped : nullptr);
  if (!skipped.empty()) on_skipped(skipped);
}

TransferArtifact::~TransferArtifact() = default;

const Message* TransferArtifact::message() { return transfer_.get(); }

const TensorStore* TransferArtifact::tensors() {
  if (tensors_ == nullptr) tensors_ = std::make_unique<ConstantStore>(path(), *transfer_);
  return tensors_.get();
}

Findings TransferArtifact::Show() {
  std::map<std::string, uint64_t> ops;
  for (const auto& node : transfer_->node_info()) ++ops[node.type_name()];
  uint64_t bytes = 0;
  for (const auto& constant : transfer_->const_node_info()) bytes += constant.data().size();
  const auto inputs = TransferEnds(transfer_->graph_input_node_info());
  const auto outputs = TransferEnds(transfer_->graph_output_node_info());
  const int constants = transfer_->const_node_info_size();

  Findings findings{Value::Object({{"encoding", EncodingName(encoding_)},
                                   {"nodes", transfer_->node_info_size()},
                                   {"constants", constants},
                                   {"constant_bytes", bytes},
                                   {"ops", OpsValue(ops)},
                                   {"inputs", EndpointList(inputs)},
                                   {"outputs", EndpointList(outputs)}})};
  findings.Add(
      Facts{fmt::format("GraphTransferInfo ({})", EncodingName(encoding_)),
            {{"nodes", transfer_->node_info_size(), Unit::kCount},
             {"constants", fmt::format("{} ({})", WithCommas(constants), HumanBytes(bytes))}}});
  findings.Add(EndsTable("Inputs and outputs", inputs, outputs)).Add(OpsText(ops));
  return findings;
}

Table TransferArtifact::List() {
  const Selection selection = context().selection();
  std::vector<TransferItem> items = ItemsOf(*transfer_);
  std::ranges::stable_sort(items, {}, &TransferItem::id);
  Table table{.columns = {{"id"},
                          {"name"},
                          {"op"},
                          {"soc_op_id"},
                          {"dtype"},
                          {"shape"},
                          {"bytes", Unit::kBytes},
                          {"max_byte_size"},
                          {"inputs"}}};
  for (const TransferItem& item : items) {
    if (selection.Keeps(item.name())) table.rows.push_back(ItemRow(item));
  }
  if (table.rows.empty() && !selection.keeps_all()) selection.ThrowFruitless(path(), "node");
  return table;
}

void TransferArtifact::Cat(const std::optional<std::string>& name, Sink& out) {
  const Options& options = context().options;
  if (options.Has(kSelectFlag) || options.Has(kExcludeFlag)) return Artifact::Cat(name, out);
  if (!name) return CatMessage(*transfer_, context(), out);
  std::vector<std::string> names;
  for (const TransferItem& item : ItemsOf(*transfer_)) {
    names.push_back(item.name());
    if (item.name() != *name) continue;
    if (item.node != nullptr) return CatMessage(*item.node, context(), out);
    if (item.constant->dtype() != tensorflow::DT_INVALID) return Artifact::Cat(name, out);
    if (options[kRawFlag]) return out.Write(item.constant->data());
    return CatMessage(*item.constant, context(), out);
  }
  throw NotFound({.file = path(),
                  .cause = fmt::format("there is no node or constant '{}'", *name),
                  .way_out = DidYouMean(*name, names)});
}

Findings TransferArtifact::Verify(const OnDamage& on_damage) {
  VerifyTransfer(*transfer_, path(), on_damage);
  Findings findings;
  findings.Say(fmt::format("Checked the structure of {} and {}; a transfer has no checksum.",
                           Counted(transfer_->node_info_size(), "node"),
                           Counted(transfer_->const_node_info_size(), "constant")));
  return findings;
}

}  // namespace tfdig::graph
