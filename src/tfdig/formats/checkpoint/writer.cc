#include "tfdig/formats/checkpoint/writer.h"

#include <algorithm>
#include <numeric>
#include <queue>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/bundle_writer.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/io/crc.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/object_graph.h"
#include "tfdig/tensor/piece_pipeline.h"
#include "tfdig/tensor/pieced_store.h"
#include "tfdig/tensor/slices.h"

namespace tfdig::checkpoint {
namespace {

// For strings, a little more than they will take: 8 bytes stand for each varint and checksum.
uint64_t SizeForSharding(const TensorStore& store, const TensorInfo& tensor, const Region& region) {
  if (tensor.dtype->is_fixed_width()) return ElementCount(region.shape) * tensor.dtype->width;
  uint64_t size = sizeof(uint32_t);
  const StreamPtr strings = store.Read(tensor, region);
  for (Bytes piece; !(piece = strings->Next()).empty();) size += piece.size();
  return size;
}

// Writes a stretch of a tensor into each slice that it touches. Whatever the axis of the cut, the
// source is thus read once, in order.
Finish Scatter(const TensorInfo& tensor, const TensorPiece& piece, std::vector<Placement>& slices,
               BundleWriter& writer) {
  struct Written {
    Placement* slice;
    uint32_t crc;
    uint64_t size;
  };
  std::vector<Written> written;
  const auto write = [&](Placement& slice, uint64_t offset, std::string_view bytes) {
    written.push_back({&slice, Crc32c(bytes), bytes.size()});
    writer.shard(slice.shard).WriteAt(slice.offset + offset, bytes);
  };
  const size_t width = tensor.dtype->width;
  const auto write_box = [&](const Region& box, uint64_t before) {
    const char* from = piece.bytes.data() + before * width;
    for (Placement& slice : slices) {
      const std::optional<Region> common = slice.region.Intersect(box);
      if (!common) continue;
      const uint64_t count = ElementCount(common->shape);
      const uint64_t offset = FlatIndex(slice.region, common->offset) * width;
      if (SpanOf(*common, box) == count) {
        write(slice, offset, {from + FlatIndex(box, common->offset) * width, count * width});
        continue;
      }
      const Buffer packed(count * width);
      ForEachRuns(*common, box, *common, [&](const Runs& runs) {
        CopyRuns(runs, width, from + runs.from * width, packed.data() + runs.to * width);
      });
      write(slice, offset, packed.All().view);
    }
  };
  if (slices.size() == 1) {
    write(slices.front(), piece.offset, piece.bytes.view);
  } else {
    ForEachBox(Region::Whole(tensor.shape), piece.offset / width, piece.bytes.size() / width,
               write_box);
  }
  return [written = std::move(written)] {
    for (const Written& part : written)
      part.slice->crc = CombineCrc32c(part.slice->crc, part.crc, part.size);
  };
}

// A SavedModel's graph restores each tensor under its name, dtype and shape.
void RefuseBreakingModel(const TensorStore& store, const std::string& destination) {
  const FileSystemPtr files = LocalFileSystem();
  const std::string prefix = WithoutSuffix(destination, ".index");
  const std::string folder = files->Resolve(ParentPath(prefix));
  const std::string model = JoinPath(ParentPath(folder), "saved_model.pb");
  if (BaseName(prefix) != "variables" || BaseName(folder) != "variables" ||
      !files->IsFile(prefix + ".index") ||
      !(files->IsFile(model) || files->IsFile(model + "txt"))) {
    return;
  }
  TensorsPtr old;
  if (!Intact([&] { old = OpenStore(files, prefix); }, [](const Problem&) {})) return;
  std::vector<std::string> changes;
  for (const TensorInfo& needed : old->List()) {
    const TensorInfo* given = store.Find(needed.name);
    if (given != nullptr && given->dtype == needed.dtype && given->shape == needed.shape) continue;
    changes.push_back(fmt::format(
        "'{}' would be {}", WithoutAttribute(needed.name),
        given ? fmt::format("{} {}", given->dtype->name, ShapeText(given->shape)) : "missing"));
  }
  if (changes.empty()) return;
  throw Error(
      ErrorCode::kUsage,
      {prefix, "",
       "it is the checkpoint of a SavedModel, which would no longer load: " + JoinSome(changes, 3),
       "write the edited weights to another place"});
}

// Writes the data through the writer that `start` makes for a count of shards.
BundleWriter WriteBundleData(const TensorStore& store, const WriteSettings& options,
                             const std::function<BundleWriter(int shards)>& start) {
  const std::vector<const TensorInfo*> tensors = CheckedTensors(store);
  std::vector<std::vector<Placement>> placements(tensors.size());
  std::vector<uint64_t> sizes;
  const bool sharded = options.shards || options.max_shard_size;
  for (size_t i = 0; i < tensors.size(); ++i) {
    for (Region& region : PiecesOf(*tensors[i])) {
      sizes.push_back(sharded || tensors[i]->dtype->is_fixed_width()
                          ? SizeForSharding(store, *tensors[i], region)
                          : 0);
      placements[i].push_back({.region = std::move(region), .size = sizes.back()});
    }
  }
  int shard_count = 0;
  const std::vector<int> shards = AssignShards(sizes, options, shard_count);
  BundleWriter writer = start(shard_count);
  for (size_t i = 0, item = 0; i < tensors.size(); ++i) {
    for (Placement& placement : placements[i]) {
      placement.shard = shards[item++];
      if (tensors[i]->dtype->is_fixed_width()) writer.Allocate(placement);
    }
  }
  for (int shard = 0; shard < shard_count; ++shard)
    writer.shard(shard).Reserve(writer.shard_size(shard));

  ForEachPiece(store, tensors, "writing", [&](const TensorPiece& piece) {
    return Scatter(*tensors[piece.tensor], piece, placements[piece.tensor], writer);
  });
  for (size_t i = 0; i < tensors.size(); ++i) {
    const TensorInfo& tensor = *tensors[i];
    for (Placement& placement : placements[i]) {
      if (tensor.dtype->is_fixed_width()) break;
      writer.WriteStrings(
          *tensor.dtype, [&] { return store.Read(tensor, placement.region); }, placement);
    }
    writer.Record(tensor, placements[i]);
  }
  return writer;
}

Paths WriteCheckpoint(const TensorStore& store, const std::string& prefix,
                      const WriteSettings& options) {
  RefuseBreakingModel(store, prefix);
  const auto start = [&](int shards) { return BundleWriter(prefix, shards, options.output); };
  return WriteBundleData(store, options, start).Commit();
}

}  // namespace

std::string WriteInFolder(const TensorStore& store, Output& folder, const std::string& relative) {
  const auto start = [&](int shards) { return BundleWriter(folder, relative, shards); };
  return WriteBundleData(store, {}, start).WriteIndexes();
}

const TensorWriter& Writer() {
  static const TensorWriter writer{
      .name = "checkpoint",
      .extensions = {".ckpt"},
      .holds_dtype = [](const DType& dtype) { return dtype.type_class != TypeClass::kResource; },
      .holds_name = [](const std::string& name) { return !name.empty() && !IsSliceKey(name); },
      .write = WriteCheckpoint,
      .has_shards = true,
      .is_checkpoint = true};
  return writer;
}

}  // namespace tfdig::checkpoint
