#include "tfdig/formats/checkpoint/bundle.h"

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/bundle_piece.h"
#include "tfdig/formats/checkpoint/table.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/open_files.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/slices.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::checkpoint {
namespace {

using tensorflow::BundleEntryProto;

class Bundle final : public Checkpoint {
 public:
  Bundle(FileSystemPtr files, const Location& location, const OnDamage& on_damage)
      : Checkpoint(location.prefix, 2), files_(std::move(files)), index_(location.index) {
    SliceRows slice_rows;
    // Kept until the block is done, so that a bad row does not cost the rows after it.
    std::vector<Problem> problems;
    const OnDamage keep = [&](const Problem& problem) { problems.push_back(problem); };
    ReadRows(
        files_->Open(index_),
        [&](std::string_view key, const Bytes& value) {
          Intact([&] { AddRow(key, value.view, slice_rows); }, keep);
        },
        on_damage);
    for (const Problem& problem : problems) on_damage(problem);
    std::set<std::string> orphans;
    for (const auto& row : slice_rows) orphans.insert(NameInSliceKey(row.first));
    for (const std::string& name : orphans) {
      if (Find(name) == nullptr)
        on_damage({index_, TensorPlace(name), "it has slices, but no entry that gives its shape"});
    }
    if (shards_ == 0) {
      on_damage({.file = index_, .cause = "it has no header"});
      GuessShards();
    }
  }

  void Check(const TensorInfo& tensor) const override {
    CheckStructure(tensor);
    At(path(), TensorPlace(tensor.name), [&] {
      ParallelFor(pieces_[IndexOf(tensor)].size(),
                  [&](size_t i) { OpenPiece(IndexOf(tensor), i)->Finish(); });
    });
  }

  void CheckFiles(const OnDamage& on_damage) const override {
    std::map<int, uint64_t> needed;
    for (const std::vector<Piece>& pieces : pieces_) {
      for (const Piece& piece : pieces) {
        if (piece.entry)
          needed[piece.entry->shard] =
              std::max(needed[piece.entry->shard], piece.entry->offset + piece.entry->size);
      }
    }
    for (const auto& [shard, size] : needed) {
      Intact(
          [this, shard = shard, size = size] {
            const SourcePtr file = Shard(shard);
            if (file->size() >= size) return;
            RefuseStandIn(file->Read(0, kKiB).view, file->name());
            throw Damaged({.file = file->name(),
                           .cause = fmt::format("truncated: it has {}, and the index needs {}",
                                                Counted(file->size(), "byte"), WithCommas(size))});
          },
          on_damage);
    }
  }

  std::vector<std::string> CheckpointFiles() const override {
    std::vector<std::string> paths = {index_};
    for (const ShardName& shard : DataFiles()) {
      if (shard.count == shards_) paths.push_back(DataFileName(path(), shard.index, shards_));
    }
    return paths;
  }

  std::optional<uint64_t> StoredBytes(const TensorInfo& tensor) const override {
    uint64_t total = 0;
    for (const Piece& piece : pieces_[IndexOf(tensor)])
      total += piece.entry ? piece.entry->size : 0;
    return total;
  }

 private:
  struct Entry {
    int shard;
    uint64_t offset;
    uint64_t size;
    uint32_t masked_crc;
  };
  struct Piece {
    Region region;
    std::optional<Entry> entry;  // none if the index lacks the slice that it lists
    std::atomic<bool>* verified;
  };
  using SliceRows = std::unordered_map<std::string, std::string>;

  void AddRow(std::string_view key, std::string_view value, SliceRows& slice_rows) {
    if (key.empty()) return ReadHeader(value);
    // Slice keys sort first, so they are all known by the time that their tensor comes.
    if (IsSliceKey(key)) {
      slice_rows.emplace(key, value);
      return;
    }
    At(index_, TensorPlace(key), [&] { AddTensor(key, value, slice_rows); });
  }

  void ReadHeader(std::string_view value) {
    tensorflow::BundleHeaderProto header;
    At(index_, "the header", [&] { ParseBinary(value, header, index_); });
    const auto& refusing = header.version().bad_consumers();
    if (header.version().min_consumer() > 1 ||
        std::count(refusing.begin(), refusing.end(), 1) > 0 ||
        !tensorflow::BundleHeaderProto::Endianness_IsValid(header.endianness())) {
      throw Unsupported(
          {.file = index_, .cause = "its header asks for a later version of the format than 1"});
    }
    shards_ = std::max(0, header.num_shards());
    big_endian_ = header.endianness() == tensorflow::BundleHeaderProto::BIG;
  }

  void AddTensor(std::string_view name, std::string_view value, const SliceRows& slice_rows) {
    if (!tensors_.empty() && tensors_.back().name >= name)
      throw Damaged({.cause = "its name is out of order"});
    ParseBinary(value, row_, index_);
    TensorInfo tensor{std::string(name), &DTypeOf(row_.dtype()),
                      ShapeOf(row_.shape()).value_or(Shape{-1})};
    CheckShape(*tensor.dtype, tensor.shape);
    std::vector<Piece> pieces;
    if (row_.slices().empty())
      pieces.push_back(
          {Region::Whole(tensor.shape), EntryOf(row_), &verified_.emplace_back(false)});
    for (const auto& slice : row_.slices()) {
      Piece& piece = pieces.emplace_back(
          Piece{RegionOf(slice, tensor.shape), {}, &verified_.emplace_back(false)});
      const auto found = slice_rows.find(SliceKey(name, slice));
      if (found == slice_rows.end()) continue;
      BundleEntryProto part;
      ParseBinary(found->second, part, index_);
      if (part.dtype() != row_.dtype() || ShapeOf(part.shape()) != piece.region.shape) {
        throw Damaged({.cause = fmt::format("the entry of slice [{}] has another dtype or shape",
                                            piece.region.ToString())});
      }
      piece.entry = EntryOf(part);
    }
    SortSlices(tensor, pieces);
    tensors_.push_back(std::move(tensor));
    pieces_.push_back(std::move(pieces));
  }

  Entry EntryOf(const BundleEntryProto& row) const {
    if (row.offset() < 0 || row.size() < 0 || row.shard_id() < 0 ||
        (shards_ > 0 && row.shard_id() >= shards_)) {
      throw Damaged({.cause = fmt::format("its place is impossible: shard {}, offset {}, size {}",
                                          row.shard_id(), row.offset(), row.size())});
    }
    return {row.shard_id(), static_cast<uint64_t>(row.offset()), static_cast<uint64_t>(row.size()),
            row.crc32c()};
  }

  std::vector<ShardName> DataFiles() const {
    std::vector<ShardName> found;
    for (const std::string& name : files_->List(ParentPath(path()))) {
      const std::optional<ShardName> shard = ParseSaverShard(name);
      if (shard && name == DataFileName(BaseName(path()), shard->index, shard->count))
        found.push_back(*shard);
    }
    return found;
  }

  // For repair. Checksums will tell if the guess is wrong.
  void GuessShards() {
    const std::vector<ShardName> found = DataFiles();
    shards_ = found.empty() ? 1 : found.front().count;
  }

  SourcePtr Shard(int shard) const {
    const std::string name = DataFileName(path(), shard, shards_);
    return open_shards_.Get(name, [&](const FileSystem& files) {
      if (!files.IsFile(name)) throw Damaged({.file = name, .cause = "the file is missing"});
      SourcePtr file = files.Open(name);
      if (file->size() < kKiB) RefuseStandIn(file->ReadAll().view, name);
      return file;
    });
  }

  PieceReaderPtr OpenPiece(size_t tensor, size_t index) const override {
    const Piece& piece = pieces_[tensor][index];
    if (!piece.entry)
      throw Damaged(
          {.file = index_,
           .cause = fmt::format("the entry of slice [{}] is missing", piece.region.ToString())});
    const Entry& entry = *piece.entry;
    return OpenBundlePiece({Shard(entry.shard), entry.offset, entry.size, entry.masked_crc,
                            *tensors_[tensor].dtype, ElementCount(piece.region.shape), big_endian_,
                            *piece.verified});
  }

  FileSystemPtr files_;
  std::string index_;
  BundleEntryProto row_;  // reused, to spare allocations
  std::vector<std::vector<Piece>> pieces_;
  std::deque<std::atomic<bool>> verified_;
  OpenFiles open_shards_{files_};
};

}  // namespace

std::unique_ptr<Checkpoint> OpenBundle(const FileSystemPtr& files, const Location& location,
                                       const OnDamage& on_damage) {
  return std::make_unique<Bundle>(files, location, on_damage);
}

}  // namespace tfdig::checkpoint
