#include "tfdig/formats/cache/cache.h"

#include <algorithm>
#include <deque>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/bundle_piece.h"
#include "tfdig/formats/checkpoint/locate.h"
#include "tfdig/formats/checkpoint/table.h"
#include "tfdig/io/open_files.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/rows/tensor_wire.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::dataset {
namespace {

// How the keys of element 0 start. A saver's names have no spaces.
constexpr std::string_view kFirstCacheKey = "      0_";

std::string LockFileOf(const std::string& prefix) { return prefix + "_0.lockfile"; }

// Empty if the path names no index. It looks at few files, since every input is sniffed.
std::string IndexNamedBy(Input& input) {
  const std::string& path = input.path();
  if (input.type() == PathType::kMissing) return path + ".index";
  if (input.is_folder()) {
    std::vector<std::string> names = input.files()->List(path);
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".index"); });
    return names.size() == 1 ? JoinPath(path, names[0]) : "";
  }
  if (path.ends_with(".index")) return path;
  const std::optional<ShardName> shard = checkpoint::ParseSaverShard(path);
  return shard && shard->stem.ends_with(".data") ? WithoutSuffix(shard->stem, ".data") + ".index"
                                                 : "";
}

struct CacheKey {
  uint64_t element;
  uint64_t component;
};

CacheKey ParseCacheKey(std::string_view key) {
  const size_t mark = std::min(key.find('_'), key.size());
  const int64_t element = ParseInt(Trim(key.substr(0, mark))).value_or(-1);
  const int64_t component = ParseInt(Trim(key.substr(std::min(mark + 1, key.size())))).value_or(-1);
  if (element < 0 || component < 0)
    throw Damaged({.cause = fmt::format("'{}' is no key of a cache", key),
                   .way_out = "--as checkpoint reads any tensors"});
  return {static_cast<uint64_t>(element), static_cast<uint64_t>(component)};
}

class Cache final : public RowSource {
 public:
  Cache(FileSystemPtr files, const checkpoint::Location& location)
      : RowSource(location.prefix),
        files_(std::move(files)),
        index_(location.index),
        table_(files_->Open(index_)),
        open_(files_) {
    bool is_past_first = false;
    for (size_t block = 0; block < table_.block_count() && !is_past_first; ++block) {
      At(index_, "", [&] {
        table_.ReadBlock(block, [&](std::string_view key, const Bytes& value) {
          if (key.empty()) return ParseBinary(value.view, header_, index_);
          is_past_first = is_past_first || ParseCacheKey(key).element > 0;
          components_ += is_past_first ? 0 : 1;
        });
      });
    }
  }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names;
    while (names.size() < components_) names.push_back(std::to_string(names.size()));
    return names;
  }

  std::vector<std::string> Files() const override {
    std::vector<std::string> paths = {index_};
    for (const std::string& name : files_->List(ParentPath(path()))) {
      const std::optional<ShardName> shard = checkpoint::ParseSaverShard(name);
      if (shard && shard->stem == BaseName(path()) + ".data")
        paths.push_back(JoinPath(ParentPath(path()), name));
    }
    return paths;
  }

  bool describes_itself() const override { return true; }
  RowReaderPtr Rows() const override { return std::make_unique<Reader>(*this); }
  std::unique_ptr<Decoder> NewDecoder() const override { return NewUnpacker(components_); }

 private:
  // An element as the index lists it.
  struct Listed {
    uint64_t number = 0;
    std::vector<tensorflow::BundleEntryProto> entries;
    std::optional<Problem> problem;  // in place of entries
    uint64_t bytes = 0;
  };

  // Reads the elements of one core's task, which lie end to end, with few reads.
  class Packer {
   public:
    Packer(const Cache& cache, uint64_t bytes) : cache_(cache), bytes_(bytes) {}

    Chunk Pack(std::span<const Listed> elements) {
      Chunk chunk;
      std::string packed;
      for (const Listed& element : elements) {
        const size_t start = packed.size();
        Row row{.origin = &cache_.origin_, .index = element.number};
        const auto pack = [&] {
          if (element.problem) throw Damaged(*element.problem);
          for (const auto& entry : element.entries) PackCell(packed, Read(entry));
        };
        const auto tell = [&](const Problem& problem) {
          packed.resize(start);
          chunk.AddDamage(problem);
        };
        if (!Intact([&] { At(cache_.path(), element.problem ? "" : row.Place(), pack); }, tell))
          continue;
        row.bytes = std::string_view(packed).substr(start);
        chunk.Add(row);
      }
      chunk.Adopt(std::move(packed));
      return chunk;
    }

   private:
    const Cell& Read(const tensorflow::BundleEntryProto& entry) {
      cell_.Reset(Layout::kDense, 1);
      Tensor& tensor = cell_.tensors[0];
      tensor.dtype = &DTypeOf(entry.dtype());
      tensor.shape = ShapeOf(entry.shape()).value_or(Shape{-1});
      const uint64_t count = ElementCount(tensor.shape);
      if (entry.offset() < 0 || entry.size() < 0 || tensor.shape.size() > kMostDimensions)
        throw Damaged({.cause = "its entry in the index is impossible"});
      const uint64_t offset = entry.offset();
      const uint64_t size = entry.size();
      Hold(entry.shard_id(), offset, size);
      std::atomic<bool> verified = false;
      const PieceReaderPtr piece = checkpoint::OpenBundlePiece(
          {held_, offset - held_from_, size, entry.crc32c(), *tensor.dtype, count,
           cache_.header_.endianness() == tensorflow::BundleHeaderProto::BIG, verified});
      std::string& values = tensor.Own();
      if (tensor.dtype->is_fixed_width()) values = piece->Read(0, size).view;
      for (uint64_t i = 0; !tensor.dtype->is_fixed_width() && i < count; ++i)
        AppendCanonicalString(values, piece->Element(i));
      piece->Finish();
      if (tensor.dtype->type_class == TypeClass::kVariant) UnwrapVariant(cell_);
      return cell_;
    }

    void Hold(int shard, uint64_t offset, uint64_t size) {
      if (held_ && shard == held_shard_ && offset >= held_from_ &&
          Within(offset - held_from_, size, held_->size()))
        return;
      const std::string name =
          checkpoint::DataFileName(cache_.path(), shard, cache_.header_.num_shards());
      const SourcePtr file = cache_.open_.Get(name, [&](const FileSystem& files) {
        if (!files.IsFile(name)) throw Damaged({.file = name, .cause = "the file is missing"});
        return files.Open(name);
      });
      if (!Within(offset, size, file->size()))
        throw Damaged({.file = name, .cause = "truncated: the file ends before it does"});
      CheckItemSize(size, "a component");
      held_ = MemorySource(
          file->Read(offset, std::max(size, std::min<uint64_t>(bytes_, kChunkSize))), name);
      held_shard_ = shard;
      held_from_ = offset;
    }

    const Cache& cache_;
    uint64_t bytes_;
    SourcePtr held_;
    int held_shard_ = 0;
    uint64_t held_from_ = 0;
    Cell cell_;
  };

  class Reader final : public RowReader {
   public:
    explicit Reader(const Cache& cache) : cache_(cache), progress_(cache.path(), 0) {}

    bool Next(Chunk& chunk) override {
      if (ready_.empty()) ReadRound();
      if (ready_.empty()) return false;
      chunk = std::move(ready_.front());
      ready_.pop_front();
      return true;
    }

   private:
    static constexpr uint64_t kTaskBytes = 256 * kKiB;
    static constexpr uint64_t kEntryWeight = 256;

    void ReadRound() {
      std::vector<std::vector<Listed>> tasks;
      std::vector<uint64_t> weights;
      uint64_t total = 0;
      for (; total < kChunkSize && HasWholeElement(); listed_.pop_front()) {
        if (tasks.empty() || weights.back() >= kTaskBytes) {
          tasks.emplace_back();
          weights.push_back(0);
        }
        Listed& element = tasks.back().emplace_back(std::move(listed_.front()));
        if (!element.problem && element.entries.size() != cache_.components_) {
          element.problem = {
              cache_.index_, fmt::format("element {}", element.number),
              fmt::format("it has {}, and the first has {}",
                          Counted(element.entries.size(), "component"), cache_.components_)};
        }
        weights.back() += element.bytes + kEntryWeight;
        total += element.bytes + kEntryWeight;
      }
      ready_.resize(tasks.size());
      ParallelFor(tasks.size(),
                  [&](size_t i) { ready_[i] = Packer(cache_, weights[i]).Pack(tasks[i]); });
      progress_.Advance(total);
    }

    // The last that is listed may go on in the next block.
    bool HasWholeElement() {
      while (listed_.size() < 2 && block_ < cache_.table_.block_count()) {
        const auto add = [&](std::string_view key, const Bytes& value) {
          if (!key.empty()) Add(ParseCacheKey(key), value.view);
        };
        Intact([&] { At(cache_.index_, "", [&] { cache_.table_.ReadBlock(block_++, add); }); },
               [&](const Problem& problem) { listed_.push_back({.problem = problem}); });
      }
      return !listed_.empty();
    }

    void Add(CacheKey key, std::string_view value) {
      if (listed_.empty() || listed_.back().problem || listed_.back().number != key.element) {
        if (key.element != next_number_)
          listed_.push_back({.problem = Problem{cache_.index_, "",
                                                fmt::format("element {} comes where {} should",
                                                            key.element, next_number_)}});
        listed_.push_back({key.element});
        next_number_ = key.element + 1;
      }
      Listed& element = listed_.back();
      if (key.component != element.entries.size()) return;
      tensorflow::BundleEntryProto entry;
      ParseBinary(value, entry, cache_.index_);
      element.bytes += std::min<uint64_t>(entry.size(), kGiB) + kEntryWeight;
      element.entries.push_back(std::move(entry));
    }

    const Cache& cache_;
    Progress progress_;
    size_t block_ = 0;
    uint64_t next_number_ = 0;
    std::deque<Listed> listed_;
    std::deque<Chunk> ready_;
  };

  Schema FindSchema() const override {
    std::vector<Observed> seen(components_);
    Survey(Observer([this] { return NewDecoder(); }, seen), [](const Problem&) {});
    Schema schema{.structure = Structure{components_ == 1 ? Structure::Kind::kLeaf
                                                          : Structure::Kind::kTuple}};
    if (components_ != 1) schema.structure->items.resize(components_);
    for (Observed& column : seen) {
      column.field.name = std::to_string(schema.fields.size());
      schema.fields.push_back(std::move(column.field));
    }
    return schema;
  }

  FileSystemPtr files_;
  std::string index_;
  checkpoint::TableReader table_;
  OpenFiles open_;
  tensorflow::BundleHeaderProto header_;
  size_t components_ = 0;
  Origin origin_{path(), "element", false};
};

}  // namespace

Match SniffCache(Input& input) {
  const FileSystem& files = *input.files();
  const std::string index = IndexNamedBy(input);
  if (index.empty()) return Match::kNo;
  if (!files.IsFile(index))
    return files.IsFile(LockFileOf(input.path())) ? Match::kSpecific : Match::kNo;
  // The first key follows the header's short entry, and an index is not compressed.
  constexpr size_t kReach = 48;
  return files.Open(index)->Read(0, kReach).view.find(kFirstCacheKey) != std::string_view::npos
             ? Match::kSpecific
             : Match::kNo;
}

Match SniffCheckpointButNoCache(Input& input) {
  const Match match = checkpoint::Sniff(input);
  return match > Match::kLikely && SniffCache(input) != Match::kNo ? Match::kLikely : match;
}

RowSourcePtr OpenCache(Input& input) {
  const FileSystemPtr& files = input.files();
  if (files->IsFile(LockFileOf(input.path())) && !files->IsFile(input.path() + ".index")) {
    throw Damaged({input.path(), "",
                   "the cache has a lock file and no index, so its first pass has not ended",
                   "let that end, or delete its files"});
  }
  const checkpoint::Location location = checkpoint::Locate(files, input.path());
  if (location.index.empty())
    throw Unsupported({input.path(), "", "it is a checkpoint of version 1, which no cache is"});
  return std::make_shared<Cache>(files, location);
}

}  // namespace tfdig::dataset
