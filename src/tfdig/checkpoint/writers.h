// Writing any store of tensors as a checkpoint, safetensors or npz.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/io/output.h"
#include "tfdig/tensor/store.h"

namespace tfdig::checkpoint {

struct WriteOptions {
  OutputOptions output;
  std::optional<int> shards;                    // exactly this many files, filled evenly
  std::optional<uint64_t> max_shard_size;       // or as many as this takes
  std::map<std::string, std::string> metadata;  // of safetensors
};

// Each returns the paths of what it wrote. Every dtype of the store must be one that it holds.
using Paths = std::vector<std::string>;
Paths WriteCheckpoint(const TensorStore& store, const std::string& prefix,
                      const WriteOptions& options);
Paths WriteSafetensors(const TensorStore& store, const std::string& path,
                       const WriteOptions& options);
Paths WriteNpz(const TensorStore& store, const std::string& path, const WriteOptions& options);

// The shard of each item, given their sizes. `count` is set to how many shards there are.
std::vector<int> AssignShards(const std::vector<uint64_t>& sizes, const WriteOptions& options,
                              int& count);

// Every tensor, once it is known that the files hold all that the shapes claim.
std::vector<const TensorInfo*> CheckedTensors(const TensorStore& store);

}  // namespace tfdig::checkpoint
