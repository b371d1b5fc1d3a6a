// The constants of a graph or a transfer, as named tensors.
#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tfdig/tensor/store.h"

namespace tensorflow {
class GraphDef;
class GraphTransferConstNodeInfo;
class GraphTransferInfo;
class TensorProto;
}  // namespace tensorflow

namespace tfdig::graph {

// A short list of values repeats its last one, so a few bytes can stand for gigabytes. This holds
// all such constants that one job expands, together, to the item size limit. Thread-safe.
class ExpansionBudget {
 public:
  // Throws for a damaged tensor too. Each counts once.
  void Charge(const tensorflow::TensorProto& tensor);

 private:
  std::mutex mutex_;
  std::unordered_set<const tensorflow::TensorProto*> charged_;
  uint64_t total_ = 0;
};

// Throws damage unless the constant has four sizes and, if it has a dtype, data to fill them.
void CheckTransferConstant(const tensorflow::GraphTransferConstNodeInfo& constant);

// The message must outlive the store.
class ConstantStore final : public TensorStore {
 public:
  // The Const nodes outside functions.
  ConstantStore(std::string path, const tensorflow::GraphDef& graph);
  // The constants that have a dtype.
  ConstantStore(std::string path, const tensorflow::GraphTransferInfo& transfer);

  const std::string& path() const override { return path_; }
  const std::vector<TensorInfo>& List() const override { return tensors_; }
  StreamPtr Read(const TensorInfo& tensor, const Region& region) const override;
  void CheckStructure(const TensorInfo& tensor) const override;

 private:
  // One of the two.
  struct Origin {
    const tensorflow::TensorProto* proto = nullptr;
    const tensorflow::GraphTransferConstNodeInfo* flat = nullptr;
  };

  void Add(const std::string& name, int dtype, Shape shape, Origin origin);
  void Sort();
  const Origin& OriginOf(const TensorInfo& tensor) const;

  std::string path_;
  std::vector<TensorInfo> tensors_;
  std::unordered_map<std::string_view, Origin> origins_;
  mutable ExpansionBudget budget_;
};

}  // namespace tfdig::graph
