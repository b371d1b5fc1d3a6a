// Reading StepStats and RunMetadata.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/base/progress.h"
#include "tfdig/profile/step.h"
#include "tfdig/proto/wire.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::profile {

// `message` is binary, and must outlive the step.
Step ReadStepStats(std::string_view message, Format format, Progress& progress);

struct NodeOutput {
  int slot = 0;
  int dtype = 0;
  Shape shape;
  int64_t requested_bytes = 0;
  int64_t allocated_bytes = 0;
  std::string_view allocator;
};

// The outputs of a serialized NodeExecStats.
class OutputReader {
 public:
  explicit OutputReader(std::string_view record) : fields_(record) {}
  // False at the end. It reuses the memory of `output`.
  bool Next(NodeOutput& output);

 private:
  Fields fields_;
};
std::vector<NodeOutput> OutputsOf(std::string_view record);

// "[cpu 1MB 1MB] name = Op(a, b:1, ^c)"
struct ExecutorLabel {
  std::string_view op;
  std::string_view inputs;
};
std::optional<ExecutorLabel> ParseExecutorLabel(std::string_view label);

// Removes the next name from a label's inputs. Empty at the end.
std::string_view TakeInput(std::string_view& inputs);

}  // namespace tfdig::profile
