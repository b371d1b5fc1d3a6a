// safetensors: one file, or several under a model.safetensors.index.json.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/io/input.h"
#include "tfdig/io/open_files.h"
#include "tfdig/tensor/pieced_store.h"
#include "tfdig/tensor/writer.h"

namespace tfdig::safetensors {

constexpr std::string_view kSafetensorsExtension = ".safetensors";
constexpr std::string_view kSafetensorsIndexSuffix = ".index.json";

// Such as "BF16". Empty if the format cannot hold the dtype.
std::string_view SafetensorsName(const DType& dtype);

bool StartsLikeSafetensors(std::string_view head);
Match Sniff(Input& input);
TensorsPtr Open(Input& input, const OnDamage& on_damage);
const TensorWriter& Writer();

class Safetensors final : public PiecedStore {
 public:
  // Reads the headers alone. After damage there it goes on with what it can still list.
  Safetensors(Input& input, const OnDamage& on_damage);

  Metadata metadata() const override { return metadata_; }
  std::vector<std::string> Files() const override { return files_; }
  void Check(const TensorInfo& tensor) const override;

 private:
  struct Stored {
    TensorInfo info;
    size_t file;  // in files_
    uint64_t offset;
    uint64_t size;
    bool is_misplaced = false;  // by bytes that the header does not account for
  };

  void ReadIndex(const FileSystem& files, const SourcePtr& index, const OnDamage& on_damage);
  std::vector<Stored> ReadHeader(const SourcePtr& file, const OnDamage& on_damage);
  PieceReaderPtr OpenPiece(size_t tensor, size_t piece) const override;

  std::vector<Stored> stored_;
  std::vector<std::string> files_;
  SourcePtr single_;  // null if there is an index
  OpenFiles shards_;
  Metadata metadata_;
};

}  // namespace tfdig::safetensors
