// safetensors: one file, or several under a model.safetensors.index.json.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/artifact/family.h"
#include "tfdig/checkpoint/pieced_store.h"

namespace tfdig::checkpoint {

constexpr std::string_view kSafetensorsExtension = ".safetensors";
constexpr std::string_view kSafetensorsIndexSuffix = ".index.json";

// Such as "BF16". Empty if the format cannot hold the dtype.
std::string_view SafetensorsName(const DType& dtype);

Match SniffSafetensors(Input& input, const Options& options);

class Safetensors final : public PiecedStore {
 public:
  // Reads the headers alone. After damage there it goes on with what it can still list.
  Safetensors(Input& input, const OnDamage& on_damage);

  const std::map<std::string, std::string>& metadata() const { return metadata_; }
  const std::vector<std::string>& files() const { return files_; }
  // Reports files that are longer or shorter than their headers say.
  void CheckFiles(const OnDamage& on_damage) const;

 private:
  struct Stored {
    TensorInfo info;
    SourcePtr file;
    uint64_t offset;
  };

  void ReadIndex(const FileSystem& files, const SourcePtr& index, const OnDamage& on_damage);
  std::vector<Stored> ReadHeader(const SourcePtr& file);
  PieceReaderPtr OpenPiece(size_t tensor, size_t piece) const override;

  std::vector<Stored> stored_;
  std::vector<std::string> files_;
  std::vector<Problem> size_problems_;
  std::map<std::string, std::string> metadata_;
};

}  // namespace tfdig::checkpoint
