#include "tfdig/verbs/graph/summary_view.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::graph {
namespace {

constexpr size_t kMostEndsShown = 20;
constexpr size_t kOpsLineWidth = 96;

std::vector<std::string> Sorted(const std::set<std::string>& names) {
  return {names.begin(), names.end()};
}

Value EndpointsByKey(const std::vector<Endpoint>& endpoints) {
  Value::Members members;
  for (const Endpoint& endpoint : endpoints)
    members.emplace_back(endpoint.key, EndpointValue(endpoint));
  return members;
}

void AddEndRows(const char* side, const std::vector<Endpoint>& endpoints, Table& table) {
  const size_t first = table.rows.size();
  for (const Endpoint& end : PlainTensors(endpoints)) {
    table.rows.push_back(Value::Object({{"side", side},
                                        {"key", end.key.empty() ? Value() : Value(end.key)},
                                        {"dtype", DTypeValue(end.dtype)},
                                        {"shape", end.shape ? ShapeText(*end.shape) : "?"},
                                        {"tensor", end.tensor}}));
  }
  table.SpareTerminal(first + kMostEndsShown);
}

std::vector<Endpoint> WithoutKeys(std::vector<Endpoint> endpoints) {
  for (Endpoint& endpoint : endpoints) endpoint.key.clear();
  return endpoints;
}

void SayRisks(const ModelSummary& summary, Findings& findings) {
  Text risks{.tone = Tone::kWarning};
  const auto add = [&](const char* label, const std::set<std::string>& names) {
    if (!names.empty()) risks.lines.push_back(fmt::format("{}: {}", label, Join(Sorted(names))));
  };
  add("Ops that touch files", summary.effects.files);
  add("Ops that use the network", summary.effects.network);
  add("Ops that run Python", summary.effects.python);
  add("Ops that run a program of their own, which was not looked into", summary.effects.programs);
  if (risks.lines.empty()) {
    findings.Say("No stock op here touches files, the network or Python, a saver's aside.",
                 Tone::kGood);
  }
  add("Ops that stock TensorFlow lacks, and that may do anything", summary.unknown_ops);
  for (const Asset& asset : summary.assets) {
    if (asset.stays_inside()) continue;
    risks.lines.push_back(
        fmt::format("The asset '{}' lies outside the model's folder.", asset.file));
  }
  findings.Add(std::move(risks));
}

}  // namespace

Value DTypeValue(int dtype) { return dtype == 0 ? Value() : Value(DTypeName(dtype)); }

Value EndpointValue(const Endpoint& endpoint) {
  const bool is_plain = endpoint.components.empty();
  Value value = Value::Object({{"name", is_plain ? Value(endpoint.tensor) : Value()},
                               {"dtype", DTypeValue(endpoint.dtype)},
                               {"shape", endpoint.shape}});
  if (!is_plain) value.Set("components", EndpointsByKey(endpoint.components));
  return value;
}

Value EndpointList(const std::vector<Endpoint>& endpoints) {
  Value::Array list;
  for (const Endpoint& endpoint : endpoints) list.push_back(EndpointValue(endpoint));
  return list;
}

Table EndsTable(std::string title, const std::vector<Endpoint>& inputs,
                const std::vector<Endpoint>& outputs) {
  Table table{std::move(title), {{"side"}, {"key"}, {"dtype"}, {"shape"}, {"tensor"}}};
  AddEndRows("in", inputs, table);
  AddEndRows("out", outputs, table);
  return table;
}

Value OpsValue(const std::map<std::string, uint64_t>& ops) {
  return Value::Members(ops.begin(), ops.end());
}

std::string OpsTitle(const ModelSummary& summary) {
  if (!summary.serving_ops.empty()) return "Ops of " + summary.MainSignature()->key;
  return summary.functions == 0 ? "Ops" : "Ops, in the graph and all of its functions";
}

Text OpsText(const std::map<std::string, uint64_t>& ops, std::string title) {
  std::vector<std::pair<std::string, uint64_t>> ranked(ops.begin(), ops.end());
  std::ranges::stable_sort(ranked,
                           [](const auto& a, const auto& b) { return a.second > b.second; });
  Text text{.title = std::move(title), .is_sketch = true};
  for (const auto& [op, count] : ranked) {
    const std::string item = fmt::format("{} {}", op, WithCommas(count));
    if (text.lines.empty() || text.lines.back().size() + item.size() > kOpsLineWidth) {
      text.lines.push_back(item);
    } else {
      text.lines.back() += ", " + item;
    }
  }
  return text;
}

void AddSummary(const ModelSummary& summary, Findings& findings) {
  Value::Members signatures;
  for (const Signature& signature : summary.signatures) {
    signatures.emplace_back(signature.key,
                            Value::Object({{"inputs", EndpointsByKey(signature.inputs)},
                                           {"outputs", EndpointsByKey(signature.outputs)},
                                           {"method", signature.method}}));
    findings.Add(EndsTable("Signature " + signature.key, signature.inputs, signature.outputs));
  }
  findings.Add(EndsTable("Likely inputs and outputs", WithoutKeys(summary.likely_inputs),
                         WithoutKeys(summary.likely_outputs)));
  findings.Add(
      OpsText(summary.serving_ops.empty() ? summary.ops : summary.serving_ops, OpsTitle(summary)));
  SayRisks(summary, findings);

  findings.data.Set("nodes", summary.nodes)
      .Set("functions", summary.functions)
      .Set("variables", summary.variables)
      .Set("constants", summary.constants)
      .Set("constant_bytes", summary.constant_bytes)
      .Set("ops", OpsValue(summary.ops))
      .Set("serving_ops", summary.signatures.empty() ? Value() : OpsValue(summary.serving_ops))
      .Set("unknown_ops", Sorted(summary.unknown_ops))
      .Set("effects", Value::Object({{"files", Sorted(summary.effects.files)},
                                     {"network", Sorted(summary.effects.network)},
                                     {"python", Sorted(summary.effects.python)},
                                     {"programs", Sorted(summary.effects.programs)}}))
      .Set("signatures", std::move(signatures))
      .Set("likely_inputs", EndpointList(summary.likely_inputs))
      .Set("likely_outputs", EndpointList(summary.likely_outputs));
}

}  // namespace tfdig::graph
