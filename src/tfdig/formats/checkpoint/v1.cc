#include "tfdig/formats/checkpoint/v1.h"

#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/table.h"
#include "tfdig/formats/checkpoint/v1_piece.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/tensor/slices.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::checkpoint {
namespace {

// One table of a V1 checkpoint. Thread-safe.
class V1File {
 public:
  V1File(SourcePtr source, const OnDamage& on_damage) : source_(std::move(source)) {
    if (Intact([&] { table_.emplace(source_); }, on_damage)) return;
    // Only verify and repair get here.
    ReadRows(
        source_, [&](std::string_view key, const Bytes& value) { rows_.emplace(key, value); },
        [](const Problem&) {});
  }

  const Source& source() const { return *source_; }

  Bytes Row(const std::string& key) {
    const std::lock_guard lock(mutex_);
    // Neighbours share a block, so the last one is kept.
    if (const std::optional<size_t> block = table_ ? table_->BlockOf(key) : std::nullopt;
        block && block != held_block_) {
      held_block_.reset();
      rows_.clear();
      table_->ReadBlock(*block, [&](std::string_view row_key, const Bytes& value) {
        rows_.emplace(row_key, value);
      });
      held_block_ = block;
    }
    const auto found = rows_.find(key);
    if (found != rows_.end()) return found->second;
    throw Damaged(
        {.file = source_->name(),
         .cause = key.empty() ? "it has no list of tensors" : "the values of a slice are missing"});
  }

 private:
  SourcePtr source_;
  std::optional<TableReader> table_;
  std::mutex mutex_;
  std::optional<size_t> held_block_;
  std::map<std::string, Bytes> rows_;
};

class V1Checkpoint final : public Checkpoint {
 public:
  V1Checkpoint(const FileSystem& files, const Location& location, const OnDamage& on_damage)
      : Checkpoint(location.prefix, 1) {
    shards_ = static_cast<int>(location.v1_files.size());
    Listed listed;
    for (const std::string& path : location.v1_files) {
      Intact([&] { AddFile(files, path, listed, on_damage); }, on_damage);
    }
    for (auto& [name, found] : listed) {
      SortSlices(found.first, found.second);
      tensors_.push_back(std::move(found.first));
      pieces_.push_back(std::move(found.second));
    }
  }

  // Opening has seen them all, since each file lists its own tensors.
  void CheckFiles(const OnDamage& /*on_damage*/) const override {}

  std::vector<std::string> CheckpointFiles() const override {
    std::vector<std::string> paths;
    paths.reserve(files_.size());
    for (const auto& file : files_) paths.push_back(file->source().name());
    return paths;
  }

  std::optional<uint64_t> StoredBytes(const TensorInfo& /*tensor*/) const override {
    return std::nullopt;
  }

 private:
  struct Piece {
    Region region;
    V1File* file;
    std::string key;
  };
  using Listed = std::map<std::string, std::pair<TensorInfo, std::vector<Piece>>>;

  void AddFile(const FileSystem& files, const std::string& path, Listed& listed,
               const OnDamage& on_damage) {
    if (!files.IsFile(path)) throw Damaged({.file = path, .cause = "the file is missing"});
    V1File& file = *files_.emplace_back(std::make_unique<V1File>(files.Open(path), on_damage));
    tensorflow::SavedTensorSlices header;
    ParseBinary(file.Row("").view, header, path);
    for (const tensorflow::SavedSliceMeta& meta : header.meta().tensor()) {
      At(path, TensorPlace(meta.name()), [&] { AddTensor(meta, file, listed); });
    }
  }

  static void AddTensor(const tensorflow::SavedSliceMeta& meta, V1File& file, Listed& listed) {
    const TensorInfo tensor{meta.name(), &DTypeOf(meta.type()),
                            ShapeOf(meta.shape()).value_or(Shape{-1})};
    CheckShape(*tensor.dtype, tensor.shape);
    std::vector<Piece> found;
    for (const auto& slice : meta.slice())
      found.push_back({RegionOf(slice, tensor.shape), &file, SliceKey(meta.name(), slice)});
    if (found.empty()) throw Damaged({.cause = "it lists no slice"});
    auto& [known, pieces] =
        listed.try_emplace(meta.name(), tensor, std::vector<Piece>()).first->second;
    if (known.dtype != tensor.dtype || known.shape != tensor.shape)
      throw Damaged({.cause = "another file gives it another dtype or shape"});
    pieces.insert(pieces.end(), found.begin(), found.end());
  }

  PieceReaderPtr OpenPiece(size_t tensor, size_t index) const override {
    const Piece& piece = pieces_[tensor][index];
    const Source& source = piece.file->source();
    const uint64_t elements = ElementCount(piece.region.shape);
    // Each value takes a byte or more, which snappy shrinks 22 times at best.
    if (elements / 22 > source.size())
      throw Damaged({.file = source.name(), .cause = "the file is too small for this shape"});
    return OpenV1Piece([&piece] { return piece.file->Row(piece.key); }, source.name(),
                       *tensors_[tensor].dtype, elements);
  }

  std::vector<std::unique_ptr<V1File>> files_;
  std::vector<std::vector<Piece>> pieces_;
};

}  // namespace

std::unique_ptr<Checkpoint> OpenV1(const FileSystemPtr& files, const Location& location,
                                   const OnDamage& on_damage) {
  return std::make_unique<V1Checkpoint>(*files, location, on_damage);
}

}  // namespace tfdig::checkpoint
