// What Keras saves: .keras and its folder, .weights.h5 and its shards, and the older .h5.
#pragma once

#include <mutex>

#include "tfdig/formats/hdf5/hdf5.h"
#include "tfdig/formats/keras/layers.h"
#include "tfdig/formats/keras/package.h"
#include "tfdig/formats/keras/risks.h"
#include "tfdig/tensor/views/derived_store.h"
#include "tfdig/tensor/writer.h"

namespace tfdig::keras {

enum class Layout {
  kByPosition,  // layers/dense/vars/0
  kByName,      // dense/dense/kernel:0, the older one
  kOther,       // HDF5 that Keras did not write
};

// A tensor's name is its HDF5 path without the first slash.
class Model final : public PiecedStore, public KnowsOptimizer {
 public:
  // It goes on after damage to one object or shard.
  Model(Input& input, const OnDamage& on_damage);

  const Package& package() const { return package_; }
  Layout layout() const { return layout_; }
  // Of all shards together.
  const hdf5::Objects& objects() const { return objects_; }
  const std::vector<hdf5::Link>& links() const { return links_; }
  // Null if the file has only weights.
  Json config() const { return config_; }
  // Empty if the file does not tell.
  const std::string& keras_version() const { return keras_version_; }
  bool is_from_keras2() const { return keras_version_.starts_with("2."); }
  // Those of the outermost model.
  const std::vector<Layer>& layers() const { return naming_.layers; }
  Risks FindRisks() const;

  // Reports what Check leaves out: links, and the checksums of an archive.
  void CheckWhole(const OnDamage& on_damage) const;

  void Check(const TensorInfo& tensor) const override;
  std::vector<std::string> Files() const override { return package_.files; }
  std::string_view VariableName(const TensorInfo& tensor) const override;
  const TensorInfo& Resolve(std::string_view name) const override;
  bool IsOptimizerState(std::string_view name) const override;

 private:
  void AddWeights(const SourcePtr& file, const OnDamage& on_damage);
  void CheckShardGroups(const OnDamage& on_damage) const;
  void ReadConfigs(const OnDamage& on_damage);
  PieceReaderPtr OpenPiece(size_t tensor, size_t piece) const override;
  // An archive has one checksum for all its weights. It is worked out once.
  void SettleChecksum() const;

  Package package_;
  Layout layout_ = Layout::kOther;
  hdf5::Objects objects_;
  std::vector<hdf5::Link> links_;
  std::map<std::string, SourcePtr> file_of_;  // each dataset
  JsonDocument config_document_;
  JsonDocument training_document_;
  Json config_;
  Json training_config_;
  std::string keras_version_;
  Naming naming_;
  mutable std::mutex checksum_mutex_;
  mutable std::optional<bool> checksum_holds_;
};

Match Sniff(Input& input);
Problem LinkProblem(const std::string& file, const hdf5::Link& link);
// `on_note` hears of links, as what lies behind them is not among the tensors.
std::shared_ptr<const Model> Open(Input& input, const OnNote& on_note, const OnDamage& on_damage);

// It needs a Model among the sources of the store that it writes, whose structure it keeps, or
// else the checkpoint of a Keras 2 model.
const TensorWriter& Writer();

}  // namespace tfdig::keras
