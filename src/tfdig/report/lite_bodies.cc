// The bodies of a TFLite model.
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/report/bodies.h"
#include "tfdig/verbs/tflite/artifact.h"

namespace tfdig::report {
namespace {

// The schema does not name the inputs of an op.
std::string LiteInputLabel(std::string_view op, size_t position) {
  const std::string_view labels = HasWord("CONV_2D CONV_3D DEPTHWISE_CONV_2D", op)
                                      ? "input filter bias"
                                  : op == "FULLY_CONNECTED" ? "input weights bias"
                                  : op == "TRANSPOSE_CONV"  ? "output_shape filter input bias"
                                                            : "";
  const std::vector<std::string_view> all = Split(labels, ' ');
  return position < all.size() ? std::string(all[position]) : "";
}

Detail QuantizationDetail(const tflite::Tensor& tensor) {
  return {"quantized", tflite::QuantizationText(tensor.quantization)};
}

class SubgraphReader {
 public:
  SubgraphReader(const tflite::Model& model, size_t number)
      : model_(model), number_(number), graph_(model.subgraphs[number]), body_{graph_.name} {}

  Body Read() && {
    for (const tflite::Operator& op : graph_.operators) AddOperator(op);
    for (const int input : graph_.inputs) SourceOf(input, NodeRole::kInput);
    for (size_t i = 0; i < graph_.operators.size(); ++i) {
      const tflite::Operator& op = graph_.operators[i];
      for (size_t position = 0; position < op.inputs.size(); ++position) {
        if (op.inputs[position] == tflite::kNoTensor) continue;
        Vertex::Input input = SourceOf(op.inputs[position], NodeRole::kValue);
        input.label = LiteInputLabel(op.op, position);
        body_.vertices[i].inputs.push_back(std::move(input));
      }
    }
    for (const int output : graph_.outputs) MakerOf(output).role = NodeRole::kOutput;
    for (const tflite::Signature& signature : model_.signatures) {
      if (signature.subgraph != number_) continue;
      for (const auto& [key, tensor] : signature.inputs) MakerOf(tensor).AddKey(key);
      for (const auto& [key, tensor] : signature.outputs) MakerOf(tensor).AddKey(key);
    }
    return std::move(body_);
  }

 private:
  void AddOperator(const tflite::Operator& op) {
    Vertex vertex{tflite::NameOf(graph_, op), op.op,
                  op.is_custom && op.flex_op.empty() ? NodeRole::kEffect : NodeRole::kOp};
    for (const auto& [name, value, subgraph] : op.settings) {
      vertex.settings.push_back({std::string(name), value});
      if (subgraph >= 0 && subgraph < std::ssize(model_.subgraphs))
        vertex.callees.push_back(subgraph);
    }
    for (const int output : op.outputs) {
      if (output == tflite::kNoTensor) continue;
      if (vertex.types.empty())
        vertex.settings.push_back(QuantizationDetail(graph_.tensors[output]));
      sources_.try_emplace(output, Vertex::Input{body_.vertices.size(), vertex.types.size()});
      vertex.types.push_back(tflite::TypeText(graph_.tensors[output]));
    }
    body_.vertices.push_back(std::move(vertex));
  }

  // A tensor that no operator makes becomes a vertex with that role.
  Vertex::Input SourceOf(int number, NodeRole role) {
    const auto [known, is_new] = sources_.try_emplace(number, Vertex::Input{body_.vertices.size()});
    if (!is_new) return known->second;
    const tflite::Tensor& tensor = graph_.tensors[number];
    const char* op = role == NodeRole::kInput ? "input"
                     : tensor.is_variable     ? "variable"
                                              : "constant";
    body_.vertices.push_back(
        {tensor.name, op, role, {tflite::TypeText(tensor)}, {}, {QuantizationDetail(tensor)}});
    return known->second;
  }

  Vertex& MakerOf(int tensor) { return body_.vertices[SourceOf(tensor, NodeRole::kValue).source]; }

  const tflite::Model& model_;
  size_t number_;
  const tflite::Subgraph& graph_;
  Body body_;
  std::map<int, Vertex::Input> sources_;  // by tensor
};

}  // namespace

std::vector<Body> BodiesOf(const tflite::Model& model) {
  std::vector<Body> bodies;
  bodies.reserve(model.subgraphs.size());
  for (size_t i = 0; i < model.subgraphs.size(); ++i)
    bodies.push_back(SubgraphReader(model, i).Read());
  return bodies;
}

}  // namespace tfdig::report
