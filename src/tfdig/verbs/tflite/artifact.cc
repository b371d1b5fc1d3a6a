#include "tfdig/verbs/tflite/artifact.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/effects.h"
#include "tfdig/graph/ops.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/piece_pipeline.h"
#include "tfdig/verbs/graph/summary_view.h"
#include "tfdig/verbs/tensors/common.h"

namespace tfdig::tflite {
namespace {

// Sets "quantization" for programs, and "quantized" for people.
void AddQuantization(const Quantization& how, Value& row) {
  if (how.other_scheme.empty() && !how.scales.empty()) {
    row.Set("quantization",
            Value::Object({{"scales", std::vector<double>(how.scales.begin(), how.scales.end())},
                           {"zero_points", how.zero_points},
                           {"axis", how.axis}}));
  }
  if (const std::string text = QuantizationText(how); !text.empty()) row.Set("quantized", text);
}

Table EmptyEndsTable(std::string title) {
  return {
      std::move(title),
      {{"side"}, {"key"}, {"dtype"}, {"shape"}, {"quantized"}, {"name", Unit::kPlain, "tensor"}}};
}

// Also adds it to `table`.
Value DescribeEnd(const Tensor& tensor, const char* side, const Value& key, Table& table) {
  Value end = Value::Object(
      {{"name", tensor.name}, {"dtype", tensor.dtype->name}, {"shape", tensor.signature}});
  AddQuantization(tensor.quantization, end);
  table.rows.push_back(Value(end).Set("side", side).Set("key", key));
  return end;
}

void AddSignaturesAndEnds(const Model& model, Findings& findings) {
  Value::Members signatures;
  for (const Signature& signature : model.signatures) {
    Table table = EmptyEndsTable("Signature " + signature.key);
    const auto describe = [&](const Signature::Ends& ends, const char* side) {
      Value::Members all;
      for (const auto& [key, number] : ends) {
        const Tensor& tensor = model.subgraphs[signature.subgraph].tensors[number];
        all.emplace_back(key, DescribeEnd(tensor, side, key, table));
      }
      return all;
    };
    signatures.emplace_back(signature.key,
                            Value::Object({{"inputs", describe(signature.inputs, "in")},
                                           {"outputs", describe(signature.outputs, "out")}}));
    findings.Add(std::move(table));
  }
  findings.data.Set("signatures", std::move(signatures));

  const Subgraph& main = model.subgraphs.front();
  Table table = EmptyEndsTable("Inputs and outputs");
  const auto describe = [&](const std::vector<int>& ends, const char* side) {
    Value::Array all;
    for (const int number : ends) all.push_back(DescribeEnd(main.tensors[number], side, {}, table));
    return all;
  };
  findings.data.Set("inputs", describe(main.inputs, "in"));
  findings.data.Set("outputs", describe(main.outputs, "out"));
  if (model.signatures.empty()) findings.Add(std::move(table));
}

void AddFlexRisks(const Operator& op, Risks& risks) {
  tensorflow::NodeDef node;
  ParseBinary(op.flex_node, node, "");
  node.set_op(op.flex_op);
  graph::Effects effects;
  graph::AddEffect(node, effects);
  const std::string what = "the Flex op " + op.flex_op;
  if (!effects.python.empty()) risks.python.insert(what);
  if (!effects.files.empty()) risks.files.insert(what);
  if (!effects.network.empty()) risks.network.insert(what);
  if (!effects.programs.empty() || !graph::IsStockOp(op.flex_op)) risks.custom.insert(what);
}

}  // namespace

std::string QuantizationText(const Quantization& how) {
  if (!how.other_scheme.empty()) return "by blocks, or by a custom scheme";
  if (how.scales.empty()) return {};
  return how.scales.size() == 1
             ? fmt::format("scale {}, zero point {}", how.scales[0], how.zero_points[0])
             : fmt::format("{} along axis {}", Counted(how.scales.size(), "scale"), how.axis);
}

LiteArtifact::LiteArtifact(Input& input, Context& context)
    : Artifact("tflite", input.name(), context),
      model_(ReadModel(input.source())),
      constants_(ConstantsOf(model_, context.options[kDequantizeFlag])) {}

Findings LiteArtifact::Show() {
  std::map<std::string, uint64_t> ops;
  std::set<std::string> custom;
  std::set<std::string> flex;
  uint64_t operators = 0;
  for (const Subgraph& graph : model_->subgraphs) {
    operators += graph.operators.size();
    for (const Operator& op : graph.operators) {
      ++ops[op.op];
      if (op.is_custom) (op.flex_op.empty() ? custom : flex).insert(op.op);
    }
  }
  std::vector<std::string> metadata;
  for (const auto& entry : model_->metadata) metadata.push_back(entry.first);
  const size_t constants = constants_->List().size();
  const uint64_t bytes = TotalBytes(SelectedTensors(*constants_, {}));
  Findings findings{Value::Object({{"description", model_->description},
                                   {"subgraphs", model_->subgraphs.size()},
                                   {"nodes", operators},
                                   {"constants", constants},
                                   {"constant_bytes", bytes},
                                   {"ops", graph::OpsValue(ops)},
                                   {"custom_ops", Value::Array(custom.begin(), custom.end())},
                                   {"flex_ops", Value::Array(flex.begin(), flex.end())},
                                   {"metadata", metadata}})};
  findings.Add(
      Facts{"TFLite model",
            {{"description", model_->description},
             {"subgraphs", model_->subgraphs.size(), Unit::kCount},
             {"operators", operators, Unit::kCount},
             {"constants", fmt::format("{} ({})", WithCommas(constants), HumanBytes(bytes))},
             {"metadata", metadata.empty() ? Value() : Value(JoinSome(metadata))}}});
  AddSignaturesAndEnds(*model_, findings);
  findings.Add(graph::OpsText(ops));
  if (!flex.empty())
    findings.Say("Ops that need the Flex delegate: " + Join({flex.begin(), flex.end()}));
  if (!AddRisks(FindRisks(), findings))
    findings.Say("No op here is custom, or touches files, the network or Python.", Tone::kGood);
  return findings;
}

Table LiteArtifact::List() {
  Table table = Artifact::List();
  if (context().options[kDequantizeFlag]) return table;
  std::map<std::string_view, const Tensor*> by_name;
  for (const Subgraph& graph : model_->subgraphs) {
    for (const Tensor& tensor : graph.tensors) by_name[tensor.name] = &tensor;
  }
  for (Value& row : table.rows)
    AddQuantization(by_name.at(*row["name"].get_if<std::string>())->quantization, row);
  table.columns.push_back({"quantized"});
  return table;
}

Findings LiteArtifact::Verify(const OnDamage& on_damage) {
  Findings findings = VerifyTensors(*constants_, on_damage);
  CheckStructure(*model_, on_damage);
  return std::move(findings.Say("TFLite has no checksums, so only the structure was checked."));
}

Risks LiteArtifact::FindRisks() {
  Risks risks;
  for (const Subgraph& graph : model_->subgraphs) {
    for (const Operator& op : graph.operators) {
      if (!op.flex_op.empty()) {
        At(path(), op.op, [&] { AddFlexRisks(op, risks); });
      } else if (op.is_custom || HasWord("DELEGATE STABLEHLO_CUSTOM_CALL", op.op)) {
        risks.custom.insert("the op " + op.op);
      }
    }
    if (std::ranges::any_of(graph.tensors, &Tensor::is_external))
      risks.files.insert("constants that are stored in another file");
  }
  return risks;
}

}  // namespace tfdig::tflite
