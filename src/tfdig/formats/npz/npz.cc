#include "tfdig/formats/npz/npz.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/npz/npy.h"
#include "tfdig/io/zip.h"
#include "tfdig/tensor/piece_pipeline.h"
#include "tfdig/tensor/pieced_store.h"

namespace tfdig::npz {
namespace {

constexpr std::string_view kNpyExtension = ".npy";

// A lone array stands as a member without a name.
StreamPtr OpenArray(const SourcePtr& file, const ZipMember& member, size_t chunk_size) {
  const bool is_lone = member.name.empty() && member.size == file->size();
  return is_lone ? StreamOf(file, 0, member.size, chunk_size)
                 : OpenZipMember(file, member, chunk_size);
}

class NpyPiece final : public PieceReader {
 public:
  NpyPiece(SourcePtr zip, const ZipMember& member, const NpyHeader& header)
      : zip_(std::move(zip)), member_(member), header_(header) {}

  Bytes Read(uint64_t offset, size_t n) override {
    const Bytes bytes = Stored(offset, n);
    return header_.big_endian ? Swapped(bytes, *header_.dtype) : bytes;
  }

  std::string_view Element(uint64_t index) override {
    const Bytes stored = Stored(index * header_.text_width, header_.text_width);
    text_ = header_.is_unicode ? "" : stored.view;
    for (size_t at = 0; header_.is_unicode && at < stored.size(); at += 4) {
      const auto code = Load<uint32_t>(stored.data() + at);
      AppendUtf8(text_, header_.big_endian ? __builtin_bswap32(code) : code);
    }
    text_.erase(text_.find_last_not_of('\0') + 1);
    return text_;
  }

  void Finish() override {
    Reader().Skip(UINT64_MAX);
    if (Reader().offset() != member_.size)
      throw Damaged({.cause = "its size is not what the zip directory says"});
  }

 private:
  StreamReader& Reader() {
    if (!reader_) {
      reader_.emplace(OpenArray(zip_, member_, kChunkSize));
      ReadNpyHeader(*reader_);
      data_start_ = reader_->offset();
    }
    return *reader_;
  }

  // Of the elements in C order, as they are stored.
  Bytes Stored(uint64_t offset, size_t n) {
    if (header_.fortran_order && header_.shape.size() > 1) return Transposed(offset, n);
    StreamReader& reader = Reader();
    reader.Skip(data_start_ + offset - reader.offset());
    Bytes bytes = reader.Take(n);
    if (bytes.size() < n) throw Damaged({.cause = "its data is truncated"});
    return bytes;
  }

  // Each row has an element in every part of the member, so the member must be there whole.
  void Unpack() {
    ScratchFile scratch;
    const uint64_t size = ElementCount(header_.shape) * header_.element_width();
    for (Bytes some;
         scratch.size() < size && !(some = Reader().TakeSome(size - scratch.size())).empty();)
      scratch.Write(some.view);
    Finish();
    columns_ = scratch.AsSource(member_.name)->ReadExactly(0, size);
  }

  Bytes Transposed(uint64_t offset, size_t n) {
    if (columns_.empty()) Unpack();
    const Shape& shape = header_.shape;
    const size_t width = header_.element_width();
    Shape position = Unflatten(offset / width, shape);
    Shape strides;
    uint64_t from = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      strides.push_back(axis == 0 ? width : strides.back() * shape[axis - 1]);
      from += position[axis] * strides[axis];
    }
    const Buffer out(n);
    for (size_t done = 0; done < n; done += width) {
      std::memcpy(out.data() + done, columns_.data() + from, width);
      for (size_t axis = shape.size(); axis-- > 0;) {
        from += strides[axis];
        if (++position[axis] < shape[axis]) break;
        from -= strides[axis] * std::exchange(position[axis], 0);
      }
    }
    return out.All();
  }

  SourcePtr zip_;
  const ZipMember& member_;
  const NpyHeader& header_;
  std::optional<StreamReader> reader_;
  uint64_t data_start_ = 0;
  Bytes columns_;
  std::string text_;
};

NpyHeader HeaderOfMember(const SourcePtr& zip, const ZipMember& member) {
  StreamReader reader(OpenArray(zip, member, 4 * kKiB));
  NpyHeader header = ReadNpyHeader(reader);
  CheckShape(*header.dtype, header.shape);
  const uint64_t size = CheckedAdd(
      reader.offset(), CheckedMultiply(ElementCount(header.shape), header.element_width()));
  if (size != member.size && !IsForeign(*header.dtype))
    throw Damaged({.cause = fmt::format("it has {}, and its shape needs {}",
                                        Counted(member.size, "byte"), WithCommas(size))});
  return header;
}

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

// Its one tensor is named as the file is.
class Npy final : public PiecedStore {
 public:
  explicit Npy(SourcePtr file)
      : PiecedStore(file->name()),
        file_(std::move(file)),
        whole_{.size = file_->size()},
        header_(At(path(), "", [&] { return HeaderOfMember(file_, whole_); })) {
    const std::string name = BaseName(path());
    const std::string stem = name.substr(0, name.rfind(kNpyExtension));
    tensors_.push_back({stem.empty() ? name : stem, header_.dtype, header_.shape});
  }

 private:
  PieceReaderPtr OpenPiece(size_t /*tensor*/, size_t /*piece*/) const override {
    return std::make_unique<NpyPiece>(file_, whole_, header_);
  }

  SourcePtr file_;
  ZipMember whole_;
  NpyHeader header_;
};

Paths WriteNpz(const TensorStore& store, const std::string& path, const WriteSettings& options) {
  const std::vector<const TensorInfo*> tensors = CheckedTensors(store);
  Output output(path, options.output);
  FileSink& file = output.File();
  std::vector<ZipMember> members;
  std::vector<uint64_t> data_offsets;
  uint64_t end = 0;
  for (const TensorInfo* tensor : tensors) {
    const std::string header = MakeNpyHeader(*tensor->dtype, tensor->shape);
    members.push_back({.name = tensor->name + std::string(kNpyExtension),
                       .header_offset = end,
                       .size = header.size() + tensor->fixed_bytes(),
                       .crc = ZipCrc(header)});
    data_offsets.push_back(end + ZipLocalHeader(members.back()).size() + header.size());
    end = CheckedAdd(data_offsets.back(), tensor->fixed_bytes());
  }
  file.Reserve(end);
  ForEachPiece(store, tensors, "writing", [&](const TensorPiece& piece) -> Finish {
    const uint32_t crc = ZipCrc(piece.bytes.view);
    file.WriteAt(data_offsets[piece.tensor] + piece.offset, piece.bytes.view);
    return [&sum = members[piece.tensor].crc, crc, size = piece.bytes.size()] {
      sum = CombineZipCrc(sum, crc, size);
    };
  });
  for (size_t i = 0; i < tensors.size(); ++i) {
    file.WriteAt(members[i].header_offset,
                 ZipLocalHeader(members[i]) + MakeNpyHeader(*tensors[i]->dtype, tensors[i]->shape));
  }
  file.WriteAt(end, ZipDirectory(members, end));
  output.Commit();
  return {path};
}

}  // namespace

Match Sniff(Input& input) {
  const std::string_view head = input.head();
  if (head.starts_with("PK\5\6")) return Match::kPlausible;
  if (!head.starts_with("PK\3\4") || head.size() < 30) return Match::kNo;
  return head.substr(30, Load<uint16_t>(head.data() + 26)).ends_with(kNpyExtension)
             ? Match::kCertain
             : Match::kNo;
}

Npz::Npz(SourcePtr zip, const OnDamage& on_damage)
    : PiecedStore(zip->name()), zip_(std::move(zip)) {
  for (ZipMember& member : At(path(), "", [&] { return ReadZipDirectory(*zip_); })) {
    std::string name = member.name;
    if (name.ends_with(kNpyExtension)) name.erase(name.size() - kNpyExtension.size());
    Intact(
        [&] {
          arrays_.push_back({name, member, At(path(), TensorPlace(name), [&] {
                               return HeaderOfMember(zip_, member);
                             })});
        },
        on_damage);
  }
  std::sort(arrays_.begin(), arrays_.end(),
            [](const Array& a, const Array& b) { return a.name < b.name; });
  for (const Array& array : arrays_) {
    if (!tensors_.empty() && tensors_.back().name == array.name)
      throw Damaged({path(), TensorPlace(array.name), "two members have this name"});
    tensors_.push_back({array.name, array.header.dtype, array.header.shape});
  }
}

void Npz::Check(const TensorInfo& tensor) const {
  if (!IsForeign(*tensor.dtype)) return PiecedStore::Check(tensor);
  At(path(), TensorPlace(tensor.name), [&] { OpenPiece(IndexOf(tensor), 0)->Finish(); });
}

PieceReaderPtr Npz::OpenPiece(size_t tensor, size_t /*piece*/) const {
  return std::make_unique<NpyPiece>(zip_, arrays_[tensor].member, arrays_[tensor].header);
}

TensorsPtr Open(Input& input, const OnDamage& on_damage) {
  return std::make_shared<Npz>(input.source(), on_damage);
}

Match SniffNpy(Input& input) {
  return input.head().starts_with("\x93NUMPY") ? Match::kCertain : Match::kNo;
}

TensorsPtr OpenNpy(Input& input, const OnDamage& /*on_damage*/) {
  return std::make_shared<Npy>(input.source());
}

const TensorWriter& Writer() {
  static const TensorWriter writer{
      .name = "npz",
      .extensions = {".npz"},
      .holds_dtype = [](const DType& dtype) { return !NpyCode(dtype).empty(); },
      .holds_name =
          [](const std::string& name) {
            return IsUtf8(name) && name.size() < 65'000 && name.find('\0') == name.npos;
          },
      .write = WriteNpz};
  return writer;
}

}  // namespace tfdig::npz
