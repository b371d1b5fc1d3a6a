#include "tfdig/formats/snapshot/snapshot.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/snappy_block.h"
#include "tfdig/proto/wire.h"
#include "tfdig/rows/tensor_wire.h"

namespace tfdig::dataset {
namespace {

// A row of any version. Without dtypes, a snappy element gives its shapes and its bytes as stored.
class SnapshotDecoder final : public Decoder {
 public:
  SnapshotDecoder(const Snapshot& snapshot, size_t components, bool shapes_suffice = false)
      : info_(snapshot.info()),
        framing_(snapshot.set().format.framing),
        shapes_suffice_(shapes_suffice),
        element_(components) {}

  const Element& Decode(const Row& row) override {
    std::string_view rest = row.bytes;
    if (info_.version == 2) {
      ReadRecords(row);
    } else if (framing_ == Framing::kSnappyFrames) {
      const std::string_view metadata = TakeFrame(rest);
      // Most elements have the metadata of the one before.
      const bool is_as_before = metadata == last_metadata_;
      if (is_as_before && shapes_suffice_) return element_;
      if (!is_as_before) ReadLayout(metadata);
      ReadBlock(TakeFrame(rest));
    } else {
      ReadSnapshotRecord(framing_ == Framing::kRecords ? TakeRecord(rest) : TakeFrame(rest));
    }
    for (size_t i = 0; i < info_.spec.fields.size(); ++i) {
      CheckFits(element_[i], info_.spec.fields[i]);
    }
    return element_;
  }

 private:
  struct Stored {
    Shape shape;
    uint64_t size = 0;
  };

  void Read(std::string_view proto, size_t i) {
    const DType& dtype = ReadComponent(proto, element_[i]);
    if (info_.dtypes.empty() || &dtype == info_.dtypes[i]) return;
    throw Damaged(
        {.cause = fmt::format("component {} is {}, not {}", i, dtype.name, info_.dtypes[i]->name)});
  }

  void ReadRecords(const Row& row) {
    std::string_view rest = row.bytes;
    for (size_t i = 0; i < element_.size(); ++i) {
      const uint64_t offset = row.offset + (rest.data() - row.bytes.data());
      try {
        Read(TakeRecord(rest), i);
      } catch (const Error& error) {
        RethrowAt(error, "", i == 0 ? "" : fmt::format("record at offset {}", offset));
      }
    }
  }

  void CheckCount(std::string_view frame) const {
    const size_t count = CountFrameItems(frame);
    if (count == element_.size()) return;
    throw Damaged(
        {.cause = fmt::format("it has {}, not {}", Counted(count, "component"), element_.size())});
  }

  void ReadSnapshotRecord(std::string_view record) {
    CheckCount(record);
    std::string_view proto;
    for (size_t i = 0; TakeField(record, BytesTag(1), proto); ++i) Read(proto, i);
  }

  void ReadLayout(std::string_view metadata) {
    CheckCount(metadata);
    last_metadata_.clear();
    stored_.resize(element_.size());
    total_size_ = 0;
    std::string_view rest = metadata;
    for (size_t i = 0; i < stored_.size(); ++i) {
      std::string_view item;
      std::string_view shape;
      TakeField(rest, BytesTag(1), item);
      TakeField(item, BytesTag(2), shape);
      if (!ReadUsualShape(shape, stored_[i].shape) || stored_[i].shape.size() > kMostDimensions ||
          !TakeNumberField(item, VarintTag(3), stored_[i].size) || !item.empty()) {
        throw Damaged({.cause = fmt::format("the metadata of component {} is malformed", i)});
      }
      total_size_ = CheckedAdd(total_size_, stored_[i].size);
      CheckStoredSize(i);
    }
    last_metadata_ = metadata;
  }

  void CheckStoredSize(size_t i) const {
    if (info_.dtypes.empty() || !info_.dtypes[i]->is_fixed_width()) return;
    const Stored& stored = stored_[i];
    if (CheckedMultiply(ElementCount(stored.shape), info_.dtypes[i]->width) == stored.size) return;
    throw Damaged({.cause = fmt::format("component {} has {}, which is not {} {}", i,
                                        Counted(stored.size, "byte"), info_.dtypes[i]->name,
                                        ShapeText(stored.shape))});
  }

  void Expand(std::string_view block) {
    const std::optional<size_t> size = SnappySize(block);
    if (size && *size != total_size_) {
      throw Damaged({.cause = fmt::format("its snappy block has {}, but its components {}",
                                          Counted(*size, "byte"), total_size_)});
    }
    if (size > expanded_.size()) {
      CheckItemSize(*size, "an element");
      expanded_ = Buffer(*size);
    }
    if (!size || !UnsnappyInto(block, {expanded_.data(), *size})) {
      throw Damaged({.cause = "its snappy block is corrupt"});
    }
  }

  void ReadBlock(std::string_view block) {
    if (!shapes_suffice_) Expand(block);
    const char* at = expanded_.data();
    for (size_t i = 0; i < stored_.size(); ++i) {
      const std::string_view data(at, shapes_suffice_ ? 0 : stored_[i].size);
      at += data.size();
      const DType* dtype = info_.dtypes.empty() ? nullptr : info_.dtypes[i];
      if (dtype && !dtype->is_fixed_width() && !shapes_suffice_) {
        Read(data, i);
        if (StoredShape(element_[i]) == stored_[i].shape) continue;
        throw Damaged({.cause = fmt::format("component {} has two different shapes", i)});
      }
      element_[i].Reset(Layout::kDense, 1);
      Tensor& tensor = element_[i].tensors[0];
      tensor.dtype = dtype;
      tensor.shape = stored_[i].shape;
      tensor.Borrow(data);
    }
  }

  const SnapshotInfo& info_;
  Framing framing_;
  bool shapes_suffice_;
  Element element_;
  std::string last_metadata_;
  std::vector<Stored> stored_;
  uint64_t total_size_ = 0;
  Buffer expanded_{1};
};

}  // namespace

const DType& StoredDType(const Field& field) {
  return field.layout == Layout::kDense ? *field.dtype : DTypeOf("variant");
}

Snapshot::Snapshot(std::string path, FileSet set, SnapshotInfo info)
    : FileDataset(std::move(path), std::move(set), "element"),
      info_(std::move(info)),
      components_(CountComponents()) {}

size_t Snapshot::CountComponents() const {
  if (!info_.dtypes.empty()) return info_.dtypes.size();
  constexpr size_t kRowsToTry = 10;
  const bool has_records = set().format.framing == Framing::kRecords;
  size_t count = 0;
  const Chunk first = FirstRows(kRowsToTry);
  for (const Row& row : first.rows) {
    std::string_view rest = row.bytes;
    Intact([&] { count = CountFrameItems(has_records ? TakeRecord(rest) : TakeFrame(rest)); },
           [](const Problem&) {});
    if (count > 0) break;
  }
  return count;
}

Compression Snapshot::compression() const {
  if (set().format.framing == Framing::kSnappyFrames) return Compression::kSnappy;
  return info_.compression ? *info_.compression : FileCompression();
}

bool Snapshot::HasChecksums() const {
  return set().format.framing == Framing::kRecords || compression() == Compression::kGzip;
}

std::vector<std::string> Snapshot::Names() const {
  std::vector<std::string> names = info_.spec.Names();
  while (names.size() < components_) names.push_back(std::to_string(names.size()));
  return names;
}

std::unique_ptr<Decoder> Snapshot::NewDecoder() const {
  if (info_.dtypes.empty() && set().format.framing == Framing::kSnappyFrames) {
    throw Error(
        ErrorCode::kUsage,
        {path(), "", "its dtypes are only in snapshot.metadata, which is not beside it",
         fmt::format("give all {} with --dtypes, as in float32,int64,string", components_)});
  }
  return std::make_unique<SnapshotDecoder>(*this, components_);
}

std::function<void(const Row&)> Snapshot::NewChecker() const {
  auto decoder = std::make_shared<SnapshotDecoder>(*this, components_);
  return [decoder](const Row& row) { decoder->Decode(row); };
}

std::vector<Observed> Snapshot::Observe(const OnDamage& on_damage) const {
  std::vector<Observed> columns(components_);
  const auto new_decoder = [this] { return std::make_unique<SnapshotDecoder>(*this, components_); };
  Survey(Observer(new_decoder, columns), on_damage);
  return columns;
}

Schema Snapshot::SchemaFrom(const std::vector<Observed>& columns) const {
  if (!info_.spec.fields.empty()) return info_.spec;
  Schema schema = info_.spec;
  for (size_t i = 0; i < components_; ++i) {
    Field& field = schema.fields.emplace_back(columns[i].field);
    field.name = std::to_string(i);
    if (columns[i].count == 0 && !info_.dtypes.empty()) field.dtype = info_.dtypes[i];
  }
  schema.structure = components_ == 1 ? Structure()
                                      : Structure{.kind = Structure::Kind::kTuple,
                                                  .items = std::vector<Structure>(components_)};
  return schema;
}

Schema Snapshot::FindSchema() const {
  std::vector<Observed> columns(components_);
  const bool shapes_suffice = std::ranges::count(info_.dtypes, &DTypeOf("variant")) == 0;
  const auto new_decoder = [&] {
    return std::make_unique<SnapshotDecoder>(*this, components_, shapes_suffice);
  };
  if (info_.spec.fields.empty()) Survey(Observer(new_decoder, columns), [](const Problem&) {});
  return SchemaFrom(columns);
}

bool Snapshot::CheckSpec(const OnDamage& on_damage) const {
  const FileSystem& files = *set().files;
  const std::string spec = JoinPath(info_.folder, kSpecName);
  const bool is_lone = files.IsFile(path()) && BaseName(path()) != kMetadataName;
  if (info_.layout != "save" || info_.finalized != true || is_lone || files.IsFile(spec))
    return false;
  if (info_.run != kWrittenRun) return true;
  on_damage({spec, "", "it is missing, and Dataset.load needs it",
             "copy it too, or give `load` the element_spec"});
  return false;
}

Schema Snapshot::SchemaOf(const FileSplit& split) const {
  return Snapshot(path(), SetOf(split), info_).schema();
}

std::vector<std::string> Snapshot::Files() const {
  std::vector<std::string> paths = FileDataset::Files();
  for (const std::string_view name : {kMetadataName, kSpecName}) {
    if (!info_.folder.empty()) paths.push_back(JoinPath(info_.folder, name));
  }
  return paths;
}

std::string Snapshot::TensorMetadataOf(const Row& row) const {
  if (info_.version != 1) return FileDataset::TensorMetadataOf(row);
  std::string_view rest = row.bytes;
  if (set().format.framing == Framing::kSnappyFrames) return std::string(TakeFrame(rest));
  std::string block;
  std::string metadata;
  const std::unique_ptr<Decoder> decoder = NewDecoder();
  for (const Cell& cell : decoder->Decode(row)) AppendToBlock(cell, block, metadata);
  return metadata;
}

}  // namespace tfdig::dataset
