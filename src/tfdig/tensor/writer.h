// What a format of tensors must supply to be written, and the one way to write it.
#pragma once

#include <string>
#include <vector>

#include "tfdig/io/output.h"
#include "tfdig/tensor/store.h"

namespace tfdig {

struct WriteSettings {
  OutputOptions output;
  std::optional<int> shards;
  std::optional<uint64_t> max_shard_size;
  TensorStore::Metadata metadata;
};
using Paths = std::vector<std::string>;

struct TensorWriter {
  std::string_view name;
  std::vector<std::string_view> extensions;  // with the dot
  bool (*holds_dtype)(const DType& dtype);
  bool (*holds_name)(const std::string& name);
  // It holds every tensor of `store`. Returns the paths of what it wrote.
  Paths (*write)(const TensorStore& store, const std::string& path, const WriteSettings& settings);
  bool has_shards = false;
  bool has_metadata = false;
  // Slices and the object graph. Such a writer may also replace the checkpoint that it reads.
  bool is_checkpoint = false;
};

// Checks `settings`, and adds the sources' metadata and files to it.
void CompleteSettings(WriteSettings& settings, std::span<const TensorStore* const> sources,
                      const TensorWriter& writer, const OnNote& note);

// The shard of each item, given their sizes. `count` is set to how many shards there are.
std::vector<int> AssignShards(const std::vector<uint64_t>& sizes, const WriteSettings& options,
                              int& count);

}  // namespace tfdig
