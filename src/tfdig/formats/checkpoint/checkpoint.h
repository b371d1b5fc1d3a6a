// A checkpoint of either version, as a store of tensors.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tfdig/formats/checkpoint/locate.h"
#include "tfdig/tensor/object_graph.h"
#include "tfdig/tensor/pieced_store.h"

namespace tfdig::checkpoint {

class Checkpoint : public PiecedStore {
 public:
  int version() const { return version_; }
  int shards() const { return shards_; }
  bool big_endian() const { return big_endian_; }

  // The bytes of all its pieces, where the index tells.
  virtual std::optional<uint64_t> StoredBytes(const TensorInfo& tensor) const = 0;

  // Null if there is none, or if it cannot be read, which CheckObjectGraph then reports.
  const ObjectGraph* object_graph() const;
  void CheckObjectGraph(const OnDamage& on_damage) const;

  std::string_view VariableName(const TensorInfo& tensor) const override;
  std::vector<std::string> Files() const override { return CheckpointFiles(); }
  const TensorInfo& Resolve(std::string_view name) const override;

  // Set for the checkpoint of a SavedModel whose keras_metadata.pb describes its layers.
  std::function<Bytes()> read_keras_metadata;

 protected:
  Checkpoint(std::string prefix, int version) : PiecedStore(std::move(prefix)), version_(version) {}

  int shards_ = 0;
  bool big_endian_ = false;

 private:
  int version_;
  mutable std::once_flag graph_once_;
  mutable std::optional<ObjectGraph> graph_;
  mutable std::optional<Problem> graph_problem_;
};

// Reads the index alone. After damage there it goes on, with the tensors that it can still list.
std::unique_ptr<Checkpoint> OpenCheckpoint(const FileSystemPtr& files, const Location& location,
                                           const OnDamage& on_damage);

// The same for any name that people give a checkpoint (docs/formats/checkpoint.md). Throws
// kNotFound if there is none, and at any damage to the index.
std::unique_ptr<TensorStore> OpenStore(const FileSystemPtr& files, const std::string& path);

TensorsPtr Open(Input& input, const OnDamage& on_damage);

// What `verify` checks: of a training folder every checkpoint, the latest first; else the one.
std::vector<std::string> CheckpointsToVerify(Input& input);

// Sorts a tensor's slices by offset, and `pieces` with them. One that is the whole is no slice.
template <typename Piece>
void SortSlices(TensorInfo& tensor, std::vector<Piece>& pieces) {
  std::stable_sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) {
    return a.region.offset < b.region.offset;
  });
  if (pieces.size() == 1 && pieces.front().region == Region::Whole(tensor.shape)) return;
  for (const Piece& piece : pieces) tensor.slices.push_back(piece.region);
}

}  // namespace tfdig::checkpoint
