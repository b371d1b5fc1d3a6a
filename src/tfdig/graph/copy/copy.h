// A copy of a SavedModel with other weights, or without its optimizer.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tfdig/graph/copy/drop_variables.h"
#include "tfdig/graph/open.h"
#include "tfdig/io/output.h"
#include "tfdig/porting.h"
#include "tfdig/tensor/views/edited_store.h"

namespace tfdig::graph {

// Making it reads no weights, so refusals come early. The source must outlive it.
class ModelCopy {
 public:
  ModelCopy(LazyModel& source, const SavedModelOptions& options);

  // One for each tensor of the source's checkpoint.
  const std::vector<Edit>& edits() const { return edits_; }
  void Write(const std::string& destination, OutputOptions options) const;

 private:
  tensorflow::SavedModel& Changed();
  void UniteTwinVariables();
  void DropVariables(const Keys& keys, const TensorStore& own);
  void RequireRestorable(const MetaGraphDef& meta) const;
  void CopyOtherFiles(Output& output) const;

  const Model& model_;
  SavedModelOptions options_;
  std::vector<Edit> edits_;
  std::unique_ptr<EditedStore> variables_;
  std::unique_ptr<tensorflow::SavedModel> changed_;  // null if the message stays as it is
};

}  // namespace tfdig::graph
