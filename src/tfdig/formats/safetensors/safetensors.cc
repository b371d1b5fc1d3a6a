#include "tfdig/formats/safetensors/safetensors.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/package.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/json.h"
#include "tfdig/io/text.h"

namespace tfdig::safetensors {
namespace {

constexpr std::string_view kUsualName = "model.safetensors";

constexpr std::pair<std::string_view, std::string_view> kSafetensorsNames[] = {
    {"BOOL", "bool"},
    {"I8", "int8"},
    {"I16", "int16"},
    {"I32", "int32"},
    {"I64", "int64"},
    {"U8", "uint8"},
    {"U16", "uint16"},
    {"U32", "uint32"},
    {"U64", "uint64"},
    {"F16", "float16"},
    {"BF16", "bfloat16"},
    {"F32", "float32"},
    {"F64", "float64"},
    {"C64", "complex64"},
    {"F8_E5M2", "float8_e5m2"},
    {"F8_E4M3", "float8_e4m3fn"},
    {"F8_E4M3FNUZ", "float8_e4m3fnuz"},
    {"F8_E5M2FNUZ", "float8_e5m2fnuz"},
};

// Those that TensorFlow lacks, with their bits.
constexpr std::pair<std::string_view, int> kForeignSafetensorsNames[] = {
    {"F4", 4}, {"F6_E2M3", 6}, {"F6_E3M2", 6}, {"F8_E8M0", 8}};

const DType& FromSafetensorsName(std::string_view name) {
  for (const auto& [theirs, ours] : kSafetensorsNames) {
    if (theirs == name) return DTypeOf(ours);
  }
  return ForeignDType(name);
}

// Nothing for a dtype that is unknown even by name.
std::optional<uint64_t> StoredBits(const TensorInfo& tensor) {
  if (!IsForeign(*tensor.dtype)) return CheckedMultiply(tensor.fixed_bytes(), 8);
  for (const auto& [name, bits] : kForeignSafetensorsNames) {
    if (name == tensor.dtype->name) return CheckedMultiply(ElementCount(tensor.shape), bits);
  }
  return std::nullopt;
}

bool IsSafetensorsIndex(std::string_view head) {
  const Bytes text = DecodeText(Bytes{head});
  const size_t map = text.view.find("\"weight_map\"");
  return Trim(text.view).starts_with('{') && map != text.view.npos &&
         text.view.find(kSafetensorsExtension, map) != text.view.npos;
}

// What a folder, or the name of a file that was split, stands for.
std::optional<std::string> FileMeantBy(const Input& input) {
  const std::string single = input.is_folder() ? JoinPath(input.path(), kUsualName) : input.path();
  if (!single.ends_with(kSafetensorsExtension)) return std::nullopt;
  for (const std::string& path : {single, single + std::string(kSafetensorsIndexSuffix)}) {
    if (input.files()->IsFile(path)) return path;
  }
  return std::nullopt;
}

Json RequireObject(Json value, std::string_view what) {
  if (!value.is_object()) throw Damaged({.cause = fmt::format("{} is no JSON object", what)});
  return value;
}

std::string_view TextOf(Json value, std::string_view what) {
  if (const auto text = value.text()) return *text;
  throw Damaged({.cause = fmt::format("\"{}\" is missing, or no string", what)});
}

void ReadSizes(Json list, std::string_view key, Shape& sizes) {
  sizes.clear();
  sizes.reserve(list.size());
  list.ForEachItem([&](Json item) { sizes.push_back(item.integer().value_or(-1)); });
  if (list.is_array() && std::ranges::none_of(sizes, [](int64_t x) { return x < 0; })) return;
  throw Damaged({.cause = fmt::format("\"{}\" is missing, or no list of sizes", key)});
}

// A header may have hundreds of thousands, so each is read in one pass and allocates little.
class EntryReader {
 public:
  // Fills `info` but for its name, and returns the start and end of its data.
  const Shape& Read(Json entry, TensorInfo& info) {
    Json dtype;
    Json shape;
    Json offsets;
    entry.ForEachMember([&](std::string_view key, Json value) {
      if (key == "dtype" && dtype.is_null()) dtype = value;
      if (key == "shape" && shape.is_null()) shape = value;
      if (key == "data_offsets" && offsets.is_null()) offsets = value;
    });
    const std::string_view name = TextOf(dtype, "dtype");
    if (!dtype_ || name != dtype_name_) dtype_ = &FromSafetensorsName(dtype_name_ = name);
    info.dtype = dtype_;
    ReadSizes(shape, "shape", info.shape);
    CheckShape(*info.dtype, info.shape);
    ReadSizes(offsets, "data_offsets", range_);
    return range_;
  }

 private:
  std::string_view dtype_name_;
  const DType* dtype_ = nullptr;
  Shape range_;
};

// Writers mostly leave their entries in order.
template <typename Items, typename Key>
void SortUnlessSorted(Items& items, const Key& key) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::sort(items, {}, key);
}

// Small tensors are mostly read in the order in which they lie, and a call of the system for each
// would take most of the time.
class ReadingAhead final : public Source {
 public:
  explicit ReadingAhead(SourcePtr file) : file_(std::move(file)) {}

  const std::string& name() const override { return file_->name(); }
  uint64_t size() const override { return file_->size(); }

  Bytes Read(uint64_t offset, size_t n) const override {
    constexpr size_t kWindow = 128 * kKiB;
    if (n > kWindow / 8) return file_->Read(offset, n);
    std::unique_lock lock(mutex_);
    if (std::exchange(next_, offset + n) != offset) {
      ahead_ = {};
    } else if (n <= ahead_.size()) {
      return TakeAhead(n);
    } else {
      // Not under the lock, since a remote store may be slow.
      ahead_ = {};
      lock.unlock();
      const Bytes window = file_->Read(offset, kWindow);
      lock.lock();
      if (next_ == offset + n && window.size() > n) ahead_ = window.Sub(n);
      return window.Sub(0, n);
    }
    lock.unlock();
    return file_->Read(offset, n);
  }

 private:
  Bytes TakeAhead(size_t n) const {
    Bytes taken = ahead_.Sub(0, n);
    ahead_.view.remove_prefix(n);
    return taken;
  }

  SourcePtr file_;
  mutable std::mutex mutex_;
  mutable uint64_t next_ = 0;  // where the last read ended
  mutable Bytes ahead_;        // what follows there
};

class PlainPiece final : public PieceReader {
 public:
  PlainPiece(SourcePtr file, uint64_t start) : file_(std::move(file)), start_(start) {}
  Bytes Read(uint64_t offset, size_t n) override { return file_->ReadExactly(start_ + offset, n); }

 private:
  SourcePtr file_;
  uint64_t start_;
};

}  // namespace

std::string_view SafetensorsName(const DType& dtype) {
  for (const auto& [theirs, ours] : kSafetensorsNames) {
    if (ours == dtype.name) return theirs;
  }
  return {};
}

bool StartsLikeSafetensors(std::string_view head) {
  if (head.size() < 10 || Load<uint64_t>(head.data()) > UINT32_MAX) return false;
  const std::string_view text = Trim(head.substr(8));
  const std::string_view inside = text.starts_with('{') ? Trim(text.substr(1)) : "";
  return inside.starts_with('"') || inside.starts_with('}');
}

Match Sniff(Input& input) {
  if (!input.has_content())
    return !FileMeantBy(input) ? Match::kNo
           : input.is_folder() ? Match::kPlausible
                               : Match::kCertain;
  if (StartsLikeSafetensors(input.head())) return Match::kCertain;
  // The index of Keras's shards has the same keys.
  if (IsSafetensorsIndex(input.head()) && !keras::IsShardIndex(input.head()))
    return Match::kSpecific;
  return Match::kNo;
}

Safetensors::Safetensors(Input& input, const OnDamage& on_damage)
    : PiecedStore(input.name()), shards_(input.files()) {
  const std::optional<std::string> meant = input.has_content() ? std::nullopt : FileMeantBy(input);
  const SourcePtr source = meant ? input.files()->Open(*meant) : input.source();
  const Bytes head = source->Read(0, Input::kHeadSize);
  if (!StartsLikeSafetensors(head.view) && IsSafetensorsIndex(head.view)) {
    ReadIndex(*input.files(), source, on_damage);
  } else {
    stored_ = ReadHeader(source, on_damage);
    single_ = std::make_shared<ReadingAhead>(source);
  }
  SortUnlessSorted(stored_, [](const Stored& s) { return std::string_view(s.info.name); });
  tensors_.reserve(stored_.size());
  for (Stored& stored : stored_) {
    if (!tensors_.empty() && tensors_.back().name == stored.info.name)
      throw Damaged({path(), TensorPlace(stored.info.name), "the header has this name twice"});
    tensors_.push_back(std::move(stored.info));
  }
}

void Safetensors::ReadIndex(const FileSystem& files, const SourcePtr& index,
                            const OnDamage& on_damage) {
  files_.push_back(index->name());
  std::map<std::string, std::set<std::string>> names_by_file;
  At(index->name(), "", [&] {
    CheckHeaderSize(index->size());
    JsonDocument document;
    const Json map = document.Parse(DecodeText(index->ReadAll()).view)["weight_map"];
    RequireObject(map, "\"weight_map\"").ForEachMember([&](std::string_view name, Json place) {
      const std::string file(TextOf(place, name));
      if (file != BaseName(file) || file == "..")
        throw Damaged({.cause = fmt::format("'{}' is no file beside it", file)});
      names_by_file[file].emplace(name);
    });
  });
  for (auto& listed : names_by_file) {
    const std::string path = JoinPath(ParentPath(index->name()), listed.first);
    std::set<std::string>& names = listed.second;
    Intact(
        [&] {
          if (!files.IsFile(path)) throw Damaged({.file = path, .cause = "the file is missing"});
          for (Stored& stored : ReadHeader(shards_.Get(path), on_damage)) {
            if (names.erase(stored.info.name) == 1) {
              stored_.push_back(std::move(stored));
            } else {
              on_damage(
                  {path, TensorPlace(stored.info.name), "the index does not list it in this file"});
            }
          }
        },
        on_damage);
    for (const std::string& name : names)
      on_damage({path, TensorPlace(name), "the index lists it here, but it is missing"});
  }
}

std::vector<Safetensors::Stored> Safetensors::ReadHeader(const SourcePtr& file,
                                                         const OnDamage& on_damage) {
  files_.push_back(file->name());
  RefuseStandIn(file->Read(0, kKiB).view, file->name());
  const auto header_size = Load<uint64_t>(file->ReadExactly(0, 8).data());
  JsonDocument document;
  const Json header = At(file->name(), "the header", [&] {
    if (Within(8, header_size, file->size())) CheckHeaderSize(header_size);
    const Json whole = RequireObject(document.Parse(file->ReadExactly(8, header_size).view), "it");
    if (const Json metadata = whole["__metadata__"]; !metadata.is_null()) {
      RequireObject(metadata, "\"__metadata__\"").ForEachMember([&](auto key, Json value) {
        metadata_[std::string(key)] = TextOf(value, key);
      });
    }
    return whole;
  });

  std::vector<Stored> found;
  found.reserve(header.size());
  EntryReader entries;
  header.ForEachMember([&](std::string_view name, Json entry) {
    if (name == "__metadata__") return;
    try {
      TensorInfo info{std::string(name)};
      const Shape& range = entries.Read(entry, info);
      const bool is_range = range.size() == 2 && range[0] <= range[1];
      const uint64_t size = is_range ? range[1] - range[0] : 0;
      const std::optional<uint64_t> bits = StoredBits(info);
      if (!is_range || (bits && (*bits / 8 != size || *bits % 8 != 0))) {
        throw Damaged({.cause = fmt::format("data_offsets {} do not fit its shape {}",
                                            ShapeText(range), ShapeText(info.shape))});
      }
      found.push_back(
          {std::move(info), files_.size() - 1, CheckedAdd(8 + header_size, range[0]), size});
    } catch (const Error& error) {
      RethrowAt(error, file->name(), TensorPlace(name));
    }
  });

  SortUnlessSorted(found, [](const Stored& s) { return std::pair(s.offset, s.size); });
  uint64_t end = 8 + header_size;
  for (const Stored& stored : found) {
    if (stored.offset != end)
      throw Damaged({file->name(), TensorPlace(stored.info.name),
                     "its data does not start where the data before it ends"});
    end += stored.size;
  }
  if (end != file->size()) {
    on_damage({.file = file->name(),
               .cause = fmt::format("{}it has {}, and its header describes {}",
                                    end > file->size() ? "truncated: " : "",
                                    Counted(file->size(), "byte"), WithCommas(end)),
               .way_out = end > file->size() ? "`tfdig repair` keeps the tensors that are whole"
                                             : "copy it again, as binary"});
  }
  for (Stored& stored : found) stored.is_misplaced = end < file->size();
  return found;
}

void Safetensors::Check(const TensorInfo& tensor) const {
  if (!IsForeign(*tensor.dtype)) return PiecedStore::Check(tensor);
  if (!StoredBits(tensor)) {
    throw Unsupported({path(), TensorPlace(tensor.name),
                       fmt::format("its dtype '{}' is unknown, so its size cannot be checked",
                                   tensor.dtype->name)});
  }
  CheckStructure(tensor);
}

PieceReaderPtr Safetensors::OpenPiece(size_t tensor, size_t /*piece*/) const {
  const Stored& stored = stored_[tensor];
  SourcePtr file = single_ ? single_ : shards_.Get(files_[stored.file]);
  if (stored.is_misplaced) {
    throw Damaged({.file = file->name(),
                   .cause = "the file has extra bytes, which may have moved or changed its data"});
  }
  if (!Within(stored.offset, stored.size, file->size())) {
    throw Damaged({.file = file->name(),
                   .cause = "its data goes past the end of the file, which is truncated"});
  }
  return std::make_unique<PlainPiece>(std::move(file), stored.offset);
}

TensorsPtr Open(Input& input, const OnDamage& on_damage) {
  return std::make_shared<Safetensors>(input, on_damage);
}

}  // namespace tfdig::safetensors
