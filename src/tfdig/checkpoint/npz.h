// npz: a zip of NumPy arrays.
#pragma once

#include <vector>

#include "tfdig/artifact/family.h"
#include "tfdig/checkpoint/npy.h"
#include "tfdig/checkpoint/pieced_store.h"
#include "tfdig/checkpoint/zip.h"

namespace tfdig::checkpoint {

Match SniffNpz(Input& input, const Options& options);

class Npz final : public PiecedStore {
 public:
  // Reads the directory and each array's header. It goes on after a member that is damaged.
  Npz(SourcePtr zip, const OnDamage& on_damage);

  void Check(const TensorInfo& tensor) const override;

 private:
  struct Array {
    std::string name;
    ZipMember member;
    NpyHeader header;
  };

  PieceReaderPtr OpenPiece(size_t tensor, size_t piece) const override;

  SourcePtr zip_;
  std::vector<Array> arrays_;
};

}  // namespace tfdig::checkpoint
