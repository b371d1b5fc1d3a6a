// TFLite (LiteRT) models.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/io/input.h"
#include "tfdig/tensor/store.h"

namespace tfdig::tflite {

// An input that an operator goes without.
constexpr int kNoTensor = -1;

// A range of the file.
struct Extent {
  uint64_t offset = 0;
  uint64_t size = 0;
};

// A value is scale * (stored - zero_point). With several scales, there is one for each position
// along the axis.
struct Quantization {
  std::vector<float> scales;
  std::vector<int64_t> zero_points;
  int axis = 0;
  std::string other_scheme;  // only to be compared; empty for the plain one

  bool operator==(const Quantization&) const = default;
};

struct Tensor {
  std::string name;  // unique in the model: a repeated or empty one gains "@SUBGRAPH:NUMBER"
  const DType* dtype = nullptr;
  Shape shape;
  Shape signature;  // the shape, with -1 where it may be resized
  Extent data;      // of a constant
  Quantization quantization;
  std::string sparsity;  // only to be compared; empty if it is dense
  bool is_variable = false;
  bool is_external = false;  // its values are in another file

  bool is_constant() const { return data.size > 0; }
};

// One option of an operator, such as "padding" and "SAME".
struct Setting {
  std::string_view name;
  std::string value;
  int subgraph = -1;  // that it names, if any
};

struct Operator {
  std::string op;  // such as "CONV_2D", or the name of a custom one
  int version = 1;
  bool is_custom = false;
  std::vector<int> inputs;
  std::vector<int> outputs;
  std::string options;            // only to be compared
  std::vector<Setting> settings;  // the same for people, if it is a common builtin op
  // Of a Flex op: the TensorFlow op that its options name, and its NodeDef.
  std::string flex_op;
  std::string flex_node;
};

struct Subgraph {
  std::string name;
  std::vector<Tensor> tensors;
  std::vector<Operator> operators;
  std::vector<int> inputs;
  std::vector<int> outputs;
};

struct Signature {
  using Ends = std::map<std::string, int>;

  std::string key;
  size_t subgraph = 0;
  Ends inputs;
  Ends outputs;
};

// Every number in it that stands for a tensor or a subgraph is in range, but for a Setting's.
struct Model {
  SourcePtr file;
  std::string description;
  std::vector<Subgraph> subgraphs;
  std::vector<Signature> signatures;
  std::map<std::string, Extent> metadata;
};
using ModelPtr = std::shared_ptr<const Model>;

Match Sniff(Input& input);
// Reads all but the values. Throws at the first damage.
ModelPtr ReadModel(const SourcePtr& file);
// The order of the operators, and the place of the metadata.
void CheckStructure(const Model& model, const OnDamage& on_damage);
// With `dequantize`, what is quantized or float16 becomes float32.
TensorsPtr ConstantsOf(const ModelPtr& model, bool dequantize);

}  // namespace tfdig::tflite
