// Writing a V2 checkpoint, piece by piece.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tfdig/io/output.h"
#include "tfdig/tensor/store.h"

namespace tfdig::checkpoint {

// Where one tensor, or one slice of it, lies in the data files.
struct Placement {
  Region region;
  int shard = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t crc = 0;  // not masked
};

// A checkpoint that it replaces stays loadable at every moment until the new one is.
class BundleWriter {
 public:
  BundleWriter(const std::string& prefix, int shards, OutputOptions options);

  // Writes at `relative` within a folder, which the caller commits after WriteIndexes.
  BundleWriter(Output& folder, const std::string& relative, int shards);

  const std::string& prefix() const { return prefix_; }
  FileSink& shard(int index) { return *shards_.at(index); }
  uint64_t shard_size(int index) const { return shard_sizes_.at(index); }

  // Gives `placement`, whose shard and size are set, an offset. The caller then writes there.
  void Allocate(Placement& placement);
  // Writes strings or variants at the end of the placement's shard, and fills in the rest of it.
  // `open` gives their canonical bytes, and is called more than once.
  void WriteStrings(const DType& dtype, const std::function<StreamPtr()>& open,
                    Placement& placement);
  // Enters a tensor in the index, once all its pieces are written.
  void Record(const TensorInfo& tensor, const std::vector<Placement>& pieces);

  // Returns the bytes of the index.
  std::string WriteIndexes();
  // Does that too, and returns the paths of the files.
  std::vector<std::string> Commit();

 private:
  void PlanNew();
  void PlanReplacement(const std::vector<std::string>& neighbours);
  std::string prefix_;
  std::unique_ptr<Output> output_;  // null within a folder
  std::string name_;
  std::vector<FileSink*> shards_;
  std::vector<uint64_t> shard_sizes_;
  std::vector<std::pair<FileSink*, int>> indexes_;  // each with the shard count of its header
  std::map<std::string, std::string> rows_;
};

}  // namespace tfdig::checkpoint
