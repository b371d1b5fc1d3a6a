// The kind `tflite`, as the verbs see it.
#pragma once

#include "tfdig/formats/tflite/tflite.h"
#include "tfdig/graph/diff.h"
#include "tfdig/graph/dot.h"
#include "tfdig/verbs/artifact.h"
#include "tfdig/verbs/risks.h"

namespace tfdig::tflite {

constexpr Switch kDequantizeFlag{{"dequantize", "", "ls cat stats convert average report",
                                  "give quantized and float16 constants as float32"}};

class LiteArtifact final : public Artifact, public Screened {
 public:
  LiteArtifact(Input& input, Context& context);

  Findings Show() override;
  Table List() override;
  Findings Verify(const OnDamage& on_damage) override;
  const TensorStore* tensors() override { return constants_.get(); }
  Risks FindRisks() override;

  const Model& model() const { return *model_; }

 private:
  ModelPtr model_;
  TensorsPtr constants_;
};

// Such as "int8 [1, 4]".
std::string TypeText(const Tensor& tensor);
// Such as "scale 0.5, zero point 3". Empty for a tensor that is not quantized.
std::string QuantizationText(const Quantization& how);
// That of its first output, as operators have none.
std::string NameOf(const Subgraph& graph, const Operator& op);

// One for each subgraph.
std::vector<graph::Drawing> DrawingsOf(const Model& model);
// Tensors and operators are matched by name, and constants are compared bit for bit.
graph::Differences CompareModels(const Model& a, const Model& b);

}  // namespace tfdig::tflite
