#include "tfdig/formats/checkpoint/bundle_writer.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/bundle_piece.h"
#include "tfdig/formats/checkpoint/locate.h"
#include "tfdig/formats/checkpoint/table.h"
#include "tfdig/io/crc.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/tensor/slices.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::checkpoint {
namespace {

std::string PrefixToWrite(std::string path) {
  if (path.ends_with(".index")) path.erase(path.size() - std::string_view(".index").size());
  if (IsStandardOutput(path)) path = "-";
  if (path == "-" || path.ends_with('/') || LocalFileSystem()->IsFolder(path)) {
    throw Error(ErrorCode::kUsage,
                {.file = path,
                 .cause = "a checkpoint is named by the prefix of its files",
                 .way_out = fmt::format("give one such as '{}'",
                                        JoinPath(path == "-" ? "" : path, "model.ckpt"))});
  }
  return path;
}

// Appends to a placement, through a buffer, and keeps its running checksum.
class SummingAppender {
 public:
  SummingAppender(FileSink& file, Placement& placement) : file_(file), placement_(placement) {}

  void AddLength(uint64_t length) { AppendVarint(pending_, length); }
  void AddSummed(std::string_view bytes) {
    placement_.crc = Crc32c(bytes, placement_.crc);
    pending_ += bytes;
  }
  void AddCheck() {
    const uint32_t masked = MaskCrc(placement_.crc);
    AddSummed({reinterpret_cast<const char*>(&masked), sizeof masked});
  }
  void Flush() {
    file_.WriteAt(placement_.offset + placement_.size, pending_);
    placement_.size += pending_.size();
    pending_.clear();
  }

  template <typename Visit>
  void ForEachString(const StreamPtr& strings, Visit visit) {
    for (Bytes piece; !(piece = strings->Next()).empty(); Flush()) {
      while (!piece.empty()) visit(TakeCanonicalString(piece.view));
    }
  }

 private:
  FileSink& file_;
  Placement& placement_;
  std::string pending_;
};

tensorflow::BundleEntryProto EntryFor(const DType& dtype, const Shape& shape) {
  tensorflow::BundleEntryProto entry;
  entry.set_dtype(static_cast<tensorflow::DataType>(dtype.number));
  SetShape(shape, *entry.mutable_shape());
  return entry;
}

std::string DataRow(const DType& dtype, const Placement& piece) {
  tensorflow::BundleEntryProto entry = EntryFor(dtype, piece.region.shape);
  entry.set_shard_id(piece.shard);
  entry.set_offset(piece.offset);
  entry.set_size(piece.size);
  entry.set_crc32c(MaskCrc(piece.crc));
  return entry.SerializeAsString();
}

}  // namespace

BundleWriter::BundleWriter(const std::string& prefix, int shards, OutputOptions options)
    : prefix_(PrefixToWrite(prefix)),
      output_(std::make_unique<Output>(prefix_, std::move(options))),
      name_(BaseName(output_->path())),
      shard_sizes_(shards) {
  output_->Supersede([prefix = name_](const std::string& name) {
    const std::optional<ShardName> shard = ParseSaverShard(name);
    return name == prefix + ".index" ||
           (shard && name == DataFileName(prefix, shard->index, shard->count));
  });
  const std::vector<std::string> neighbours = LocalFileSystem()->List(ParentPath(output_->path()));
  if (std::binary_search(neighbours.begin(), neighbours.end(), name_ + ".index")) {
    PlanReplacement(neighbours);
  } else {
    PlanNew();
  }
}

BundleWriter::BundleWriter(Output& folder, const std::string& relative, int shards)
    : prefix_(JoinPath(folder.path(), relative)), shard_sizes_(shards) {
  for (int i = 0; i < shards; ++i)
    shards_.push_back(&folder.Inside(DataFileName(relative, i, shards)));
  indexes_.emplace_back(&folder.Inside(relative + ".index"), shards);
}

void BundleWriter::PlanNew() {
  const int count = static_cast<int>(shard_sizes_.size());
  for (int i = 0; i < count; ++i)
    shards_.push_back(&output_->Sibling(DataFileName(name_, i, count)));
  indexes_.emplace_back(&output_->Sibling(name_ + ".index"), count);
}

// An index and its data cannot be renamed at once, and a kill between the two would leave no pair.
// But data files carry the shard count in their names. So the new data first appears under an
// unused count, a passing index switches to it, and only then are the old files replaced.
void BundleWriter::PlanReplacement(const std::vector<std::string>& neighbours) {
  const int count = static_cast<int>(shard_sizes_.size());
  std::set<int> counts_in_use;
  std::vector<std::string> stale;
  for (const std::string& name : neighbours) {
    const std::optional<ShardName> shard = ParseSaverShard(name);
    if (!shard || name != DataFileName(name_, shard->index, shard->count)) continue;
    counts_in_use.insert(shard->count);
  }
  if (counts_in_use.contains(count)) {
    int passing = count;
    while (counts_in_use.contains(passing)) ++passing;
    for (int i = 0; i < passing; ++i) {
      stale.push_back(DataFileName(name_, i, passing));
      if (i >= count) {
        output_->Sibling(stale.back());
      } else {
        output_->LinkSibling(*shards_.emplace_back(&output_->Unnamed()), stale.back());
      }
    }
    indexes_.emplace_back(&output_->Sibling(name_ + ".index"), passing);
    for (int i = 0; i < count; ++i)
      output_->LinkSibling(*shards_[i], DataFileName(name_, i, count));
    indexes_.emplace_back(&output_->Sibling(name_ + ".index"), count);
  } else {
    PlanNew();
  }
  for (const std::string& name : stale) output_->RemoveSibling(name);
}

void BundleWriter::Allocate(Placement& placement) {
  placement.offset = shard_sizes_.at(placement.shard);
  shard_sizes_[placement.shard] = CheckedAdd(placement.offset, placement.size);
}

void BundleWriter::WriteStrings(const DType& dtype, const std::function<StreamPtr()>& open,
                                Placement& placement) {
  placement = {
      .region = placement.region, .shard = placement.shard, .offset = shard_size(placement.shard)};
  SummingAppender out(shard(placement.shard), placement);
  if (dtype.type_class == TypeClass::kVariant) {
    out.ForEachString(open(), [&](std::string_view message) {
      const uint64_t length = message.size();
      out.AddLength(length);
      placement.crc =
          Crc32c({reinterpret_cast<const char*>(&length), sizeof length}, placement.crc);
      out.AddSummed(message);
      out.AddCheck();
    });
  } else {
    out.ForEachString(open(), [&](std::string_view text) {
      out.AddLength(text.size());
      placement.crc = SumStringLength(text.size(), false, placement.crc);
    });
    out.AddCheck();
    out.ForEachString(open(), [&](std::string_view text) { out.AddSummed(text); });
  }
  out.Flush();
  Allocate(placement);
}

void BundleWriter::Record(const TensorInfo& tensor, const std::vector<Placement>& pieces) {
  if (tensor.name.empty() || IsSliceKey(tensor.name)) {
    throw Unsupported({prefix(), TensorPlace(tensor.name),
                       "a name in a checkpoint cannot be empty or start with a zero byte",
                       "rename it"});
  }
  if (pieces.size() == 1 && pieces.front().region == Region::Whole(tensor.shape)) {
    rows_[tensor.name] = DataRow(*tensor.dtype, pieces.front());
    return;
  }
  tensorflow::BundleEntryProto entry = EntryFor(*tensor.dtype, tensor.shape);
  for (const Placement& piece : pieces) {
    tensorflow::TensorSliceProto& slice = *entry.add_slices();
    SetSlice(piece.region, slice);
    rows_[SliceKey(tensor.name, slice)] = DataRow(*tensor.dtype, piece);
  }
  rows_[tensor.name] = entry.SerializeAsString();
}

std::string BundleWriter::WriteIndexes() {
  StringSink index;
  for (const auto& [file, shards] : indexes_) {
    tensorflow::BundleHeaderProto header;
    header.set_num_shards(shards);
    header.mutable_version()->set_producer(1);
    rows_[""] = header.SerializeAsString();
    index.text.clear();
    WriteTable(rows_, index);
    file->Write(index.text);
  }
  return std::move(index.text);
}

std::vector<std::string> BundleWriter::Commit() {
  WriteIndexes();
  output_->Commit();
  const int count = static_cast<int>(shards_.size());
  std::vector<std::string> paths = {prefix() + ".index"};
  for (int i = 0; i < count; ++i) paths.push_back(DataFileName(prefix(), i, count));
  return paths;
}

}  // namespace tfdig::checkpoint
