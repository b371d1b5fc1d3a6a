#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/checkpoint.h"
#include "tfdig/formats/checkpoint/bundle_writer.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/io/crc.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/slices.h"

namespace tfdig {
namespace {

template <typename Field>
Shape ShapeOfField(const Field& field) {
  return {field.begin(), field.end()};
}

Region RegionOfSlice(const tensorflow::SaveSliceInfoDef& slice) {
  return {ShapeOfField(slice.var_offset()), ShapeOfField(slice.var_shape())};
}

Error WrongCall(const std::string& file, const TensorInfo& tensor, std::string cause) {
  return {ErrorCode::kUsage, {file, TensorPlace(tensor.name), std::move(cause)}};
}

void CheckPartOf(const std::string& file, const TensorInfo& tensor, const Region& region) {
  At(file, TensorPlace(tensor.name), [&] { CheckPart(region, tensor.shape); });
}

void CheckBuffer(const std::string& file, const TensorInfo& tensor, const Region& region,
                 size_t size) {
  CheckPartOf(file, tensor, region);
  if (!tensor.dtype->is_fixed_width())
    throw WrongCall(file, tensor, fmt::format("it is of {}, not of numbers", tensor.dtype->name));
  const uint64_t needed = CheckedMultiply(ElementCount(region.shape), tensor.dtype->width);
  if (size != needed)
    throw WrongCall(file, tensor,
                    fmt::format("the buffer has {}, and must have {}", Counted(size, "byte"),
                                WithCommas(needed)));
}

void ReadInto(const TensorStore& store, const TensorInfo& tensor, const Region& region,
              std::span<std::byte> out) {
  CheckBuffer(store.path(), tensor, region, out.size());
  const StreamPtr values = store.Read(tensor, region);
  for (Bytes piece; !(piece = values->Next()).empty(); out = out.subspan(piece.size()))
    std::memcpy(out.data(), piece.data(), piece.size());
}

}  // namespace

struct CheckpointReader::State {
  std::unique_ptr<checkpoint::Checkpoint> store;
  std::vector<CheckpointEntry> entries;
};

CheckpointReader::CheckpointReader(const std::string& path) {
  const FileSystemPtr files = LocalFileSystem();
  auto state = std::make_shared<State>();
  state->store = checkpoint::OpenCheckpoint(files, checkpoint::Locate(files, path), ThrowDamage);
  const ObjectGraph* graph = state->store->object_graph();
  for (const TensorInfo& tensor : state->store->List()) {
    CheckpointEntry& entry = state->entries.emplace_back(
        CheckpointEntry{tensor.name, static_cast<tensorflow::DataType>(tensor.dtype->number),
                        tensor.shape, tensor.fixed_bytes()});
    if (graph != nullptr) entry.variable = graph->VariableName(tensor.name);
    for (const Region& region : tensor.slices) entry.slices.push_back(SliceInfoOf(tensor, region));
  }
  state_ = std::move(state);
}

const std::vector<CheckpointEntry>& CheckpointReader::entries() const { return state_->entries; }

const CheckpointEntry& CheckpointReader::Find(std::string_view name) const {
  return state_->entries[&state_->store->Resolve(name) - state_->store->List().data()];
}

void CheckpointReader::Read(std::string_view name, std::span<std::byte> out) const {
  const TensorInfo& tensor = state_->store->Resolve(name);
  ReadInto(*state_->store, tensor, Region::Whole(tensor.shape), out);
}

void CheckpointReader::ReadSlice(const tensorflow::SaveSliceInfoDef& slice,
                                 std::span<std::byte> out) const {
  const TensorInfo& tensor = state_->store->Resolve(slice.full_name());
  if (const Shape full = ShapeOfField(slice.full_shape()); !full.empty() && full != tensor.shape) {
    throw WrongCall(
        state_->store->path(), tensor,
        fmt::format("its shape is {}, not {}", ShapeText(tensor.shape), ShapeText(full)));
  }
  ReadInto(*state_->store, tensor, RegionOfSlice(slice), out);
}

std::vector<std::string> CheckpointReader::ReadStrings(std::string_view name) const {
  const TensorInfo& tensor = state_->store->Resolve(name);
  if (tensor.dtype->is_fixed_width())
    throw WrongCall(state_->store->path(), tensor,
                    fmt::format("it is of {}, not of strings", tensor.dtype->name));
  std::vector<std::string> strings;
  const StreamPtr values = state_->store->ReadWhole(tensor);
  for (Bytes piece; !(piece = values->Next()).empty();) {
    while (!piece.empty()) strings.emplace_back(TakeCanonicalString(piece.view));
  }
  return strings;
}

class CheckpointWriter::State {
 public:
  State(const std::string& prefix, bool replace) : writer_(prefix, 1, {.force = replace}) {}

  void AddNumbers(const TensorInfo& tensor, Region region, std::span<const std::byte> values) {
    CheckBuffer(writer_.prefix(), tensor, region, values.size());
    CheckAgainstEarlier(tensor, region);
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size());
    checkpoint::Placement placement{
        .region = std::move(region), .size = bytes.size(), .crc = Crc32c(bytes)};
    writer_.Allocate(placement);
    writer_.shard(0).WriteAt(placement.offset, bytes);
    Keep(tensor, std::move(placement));
  }

  void AddStrings(const TensorInfo& tensor, std::span<const std::string> values) {
    checkpoint::Placement placement{.region = Region::Whole(tensor.shape)};
    CheckPartOf(writer_.prefix(), tensor, placement.region);
    if (values.size() != ElementCount(tensor.shape)) {
      throw WrongCall(writer_.prefix(), tensor,
                      fmt::format("{} do not fill the shape {}", Counted(values.size(), "string"),
                                  ShapeText(tensor.shape)));
    }
    CheckAgainstEarlier(tensor, placement.region);
    std::string canonical;
    for (const std::string& text : values) AppendCanonicalString(canonical, text);
    writer_.WriteStrings(
        *tensor.dtype, [&] { return StreamOf(Bytes{canonical}); }, placement);
    Keep(tensor, std::move(placement));
  }

  void Commit() {
    for (const auto& named : tensors_) {
      const Written& written = named.second;
      Intact([&] { CheckTiling(written.tensor.slices, Region::Whole(written.tensor.shape)); },
             [&](const Problem& problem) {
               throw WrongCall(writer_.prefix(), written.tensor, problem.cause);
             });
      writer_.Record(written.tensor, written.pieces);
    }
    writer_.Commit();
  }

 private:
  struct Written {
    TensorInfo tensor;
    std::vector<checkpoint::Placement> pieces;
  };

  void CheckAgainstEarlier(const TensorInfo& tensor, const Region& region) const {
    const bool whole = region == Region::Whole(tensor.shape);
    if (!whole && ElementCount(region.shape) == 0)
      throw WrongCall(writer_.prefix(), tensor, "TensorFlow refuses a slice without elements");
    const auto earlier = tensors_.find(tensor.name);
    if (earlier == tensors_.end()) return;
    if (whole) throw WrongCall(writer_.prefix(), tensor, "it has been written already");
    if (earlier->second.tensor.dtype != tensor.dtype ||
        earlier->second.tensor.shape != tensor.shape) {
      throw WrongCall(writer_.prefix(), tensor, "an earlier slice has another dtype or full shape");
    }
  }

  void Keep(const TensorInfo& tensor, checkpoint::Placement placement) {
    Written& written = tensors_.try_emplace(tensor.name, Written{tensor}).first->second;
    written.tensor.slices.push_back(placement.region);
    written.pieces.push_back(std::move(placement));
  }

  checkpoint::BundleWriter writer_;
  std::map<std::string, Written> tensors_;
};

CheckpointWriter::CheckpointWriter(const std::string& prefix, IfExists if_exists)
    : state_(std::make_unique<State>(prefix, if_exists == IfExists::kReplace)) {}
CheckpointWriter::CheckpointWriter(CheckpointWriter&&) noexcept = default;
CheckpointWriter& CheckpointWriter::operator=(CheckpointWriter&&) noexcept = default;
CheckpointWriter::~CheckpointWriter() = default;

CheckpointWriter::State& CheckpointWriter::state() const {
  if (!state_) throw Usage("the checkpoint writer has been committed or moved from");
  return *state_;
}

void CheckpointWriter::Write(const std::string& name, tensorflow::DataType dtype,
                             const std::vector<int64_t>& shape, std::span<const std::byte> values) {
  state().AddNumbers({name, &DTypeOf(dtype), shape}, Region::Whole(shape), values);
}

void CheckpointWriter::WriteSlice(const tensorflow::SaveSliceInfoDef& slice,
                                  tensorflow::DataType dtype, std::span<const std::byte> values) {
  state().AddNumbers({slice.full_name(), &DTypeOf(dtype), ShapeOfField(slice.full_shape())},
                     RegionOfSlice(slice), values);
}

void CheckpointWriter::WriteStrings(const std::string& name, const std::vector<int64_t>& shape,
                                    std::span<const std::string> values) {
  state().AddStrings({name, &DTypeOf("string"), shape}, values);
}

void CheckpointWriter::Commit() {
  state().Commit();
  state_.reset();
}

}  // namespace tfdig
