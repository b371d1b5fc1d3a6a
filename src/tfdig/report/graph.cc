// The sections of a graph, a SavedModel, a Keras or TFLite model and a transfer.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/report/bodies.h"
#include "tfdig/report/kinds.h"
#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/summary_view.h"
#include "tfdig/verbs/tflite/artifact.h"

namespace tfdig::report {
namespace {

// From a key of `show`.
Table OpCountTable(const Value& ops, std::string title = "Ops") {
  Value::Members counts = *ops.get_if<Value::Members>();
  const auto count_of = [](const Value::Member& op) { return op.second.number().value_or(0); };
  std::ranges::stable_sort(counts, std::greater(), count_of);
  double total = 0;
  for (const Value::Member& op : counts) total += count_of(op);
  Table table{std::move(title), {{"op"}, {"count", Unit::kCount}, {"share", Unit::kBar}}};
  for (const Value::Member& op : counts) {
    table.rows.push_back(Value::Object(
        {{"op", op.first}, {"count", op.second}, {"share", Share(count_of(op), total)}}));
  }
  return table;
}

// The facts and warnings, then the tables of inputs and outputs.
void AddHeadline(const Findings& shown, Section& section) {
  section.AddFactsAndTexts(shown);
  section.AddTables(shown);
}

Table EffectTable(const std::vector<Body>& bodies) {
  Table table{"Nodes whose ops have effects, or are unknown", {{"node"}, {"op"}, {"in"}}};
  for (const Body& body : bodies) {
    for (const Vertex& vertex : body.vertices) {
      if (vertex.role != NodeRole::kEffect) continue;
      table.rows.push_back(
          Value::Object({{"node", vertex.name}, {"op", vertex.op}, {"in", body.name}}));
    }
  }
  return table;
}

// A constant counts for each node that reads it.
void AddBytesByNode(const graph::TransferArtifact& transfer, const Body& body, Section& section) {
  const std::vector<graph::TransferItem> items = graph::ItemsOf(transfer.transfer());
  Table table{"Bytes by node",
              {{"name", Unit::kPlain, "node"},
               {"id"},
               {"op"},
               {"constant_bytes", Unit::kBytes, "constants"},
               {"output_bytes", Unit::kBytes, "outputs"},
               {"bytes", Unit::kBytes, "both"},
               {"share", Unit::kBar, "of the largest"}}};
  int64_t largest = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].node == nullptr) continue;
    int64_t constants = 0;
    for (const Vertex::Input& input : body.vertices[i].inputs) {
      if (const auto* constant = items[input.source].constant) constants += constant->data().size();
    }
    int64_t outputs = 0;
    for (const int32_t size : items[i].outputs->max_byte_size()) outputs += size;
    largest = std::max(largest, constants + outputs);
    table.rows.push_back(Value::Object({{"name", items[i].name()},
                                        {"id", items[i].id()},
                                        {"op", body.vertices[i].op},
                                        {"constant_bytes", constants},
                                        {"output_bytes", outputs},
                                        {"bytes", constants + outputs}}));
  }
  const auto bytes_of = [](const Value& row) { return row["bytes"].number().value_or(0); };
  for (Value& row : table.rows) row.Set("share", Share(bytes_of(row), largest));
  std::ranges::stable_sort(table.rows, std::greater(), bytes_of);
  section.AddTable(std::move(table));
}

}  // namespace

void DrawModel(Artifact& artifact, Section& section) {
  auto& source = dynamic_cast<graph::ModelArtifact&>(artifact);
  const Findings shown = source.Show();
  AddHeadline(shown, section);
  const graph::ModelSummary summary = graph::Summarize(source.model());
  if (section.is_full()) {
    const std::vector<Body> bodies = BodiesOf(source.model(), summary, section.DamageReporter());
    DrawStructure(bodies, ServingBody(bodies, summary), section);
    section.AddTable(EffectTable(bodies));
  }
  const bool serves = !summary.serving_ops.empty();
  section.AddTable(
      OpCountTable(shown.data[serves ? "serving_ops" : "ops"], graph::OpsTitle(summary)));
  if (section.is_full() || source.is_saved_model()) {
    Intact([&] { DrawTensors(source, section); }, section.DamageReporter());
  }
}

void DrawKeras(Artifact& artifact, Section& section) {
  const Findings shown = artifact.Show();
  section.AddFactsAndTexts(shown);
  const auto* model = dynamic_cast<const keras::Model*>(artifact.tensors());
  if (section.is_full() && model != nullptr) {
    const std::vector<Body> bodies = BodiesOf(*model);
    if (!bodies.empty()) DrawStructure(bodies, 0, section);
  }
  DrawTensors(artifact, section);
  if (section.is_full()) section.AddTables(shown);
}

void DrawLite(Artifact& artifact, Section& section) {
  const Findings shown = artifact.Show();
  AddHeadline(shown, section);
  section.AddTable(OpCountTable(shown.data["ops"]));
  if (!section.is_full()) return;
  DrawStructure(BodiesOf(dynamic_cast<tflite::LiteArtifact&>(artifact).model()), 0, section);
  Intact([&] { DrawTensors(artifact, section); }, section.DamageReporter());
}

void DrawTransfer(Artifact& artifact, Section& section) {
  auto& source = dynamic_cast<graph::TransferArtifact&>(artifact);
  const Findings shown = source.Show();
  AddHeadline(shown, section);
  section.AddTable(OpCountTable(shown.data["ops"]));
  const std::vector<Body> bodies = {BodyOf(source, section.DamageReporter())};
  if (section.is_full()) DrawStructure(bodies, 0, section);
  AddBytesByNode(source, bodies[0], section);
  if (section.is_full()) Intact([&] { DrawTensors(source, section); }, section.DamageReporter());
}

}  // namespace tfdig::report
