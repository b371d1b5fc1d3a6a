// The rules of a model that reading it does not need.
#include "tfdig/base/strings.h"
#include "tfdig/formats/tflite/tflite.h"

namespace tfdig::tflite {
namespace {

// Operators run in the order of their list.
void CheckOrder(const Subgraph& graph, const std::string& file, const OnDamage& on_damage) {
  std::map<int, size_t> writers;
  for (size_t i = 0; i < graph.operators.size(); ++i) {
    for (const int output : graph.operators[i].outputs) writers.emplace(output, i);
  }
  for (size_t i = 0; i < graph.operators.size(); ++i) {
    for (const int input : graph.operators[i].inputs) {
      if (input == kNoTensor || graph.tensors[input].is_variable) continue;
      if (const auto writer = writers.find(input); writer != writers.end() && writer->second >= i) {
        on_damage({file, TensorPlace(graph.tensors[input].name),
                   fmt::format("operator {} reads it before operator {} has written it", i,
                               writer->second)});
      }
    }
  }
}

}  // namespace

void CheckStructure(const Model& model, const OnDamage& on_damage) {
  const std::string& file = model.file->name();
  for (const Subgraph& graph : model.subgraphs) CheckOrder(graph, file, on_damage);
  for (const auto& [name, data] : model.metadata) {
    if (!Within(data.offset, data.size, model.file->size()))
      on_damage({file, fmt::format("metadata '{}'", name), "its data is truncated"});
  }
}

}  // namespace tfdig::tflite
