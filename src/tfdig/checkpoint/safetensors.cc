#include "tfdig/checkpoint/safetensors.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/io/text.h"

namespace tfdig::checkpoint {
namespace {

using Json = nlohmann::json;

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

const DType& FromSafetensorsName(const std::string& name) {
  for (const auto& [theirs, ours] : kSafetensorsNames) {
    if (theirs == name) return DTypeOf(ours);
  }
  throw Unsupported({.cause = fmt::format("TensorFlow has no dtype for '{}'", name)});
}

bool StartsLikeSafetensors(std::string_view head) {
  return head.size() >= 10 && Load<uint64_t>(head.data()) <= UINT32_MAX && head[8] == '{' &&
         std::string_view("\"} \n").find(head[9]) != head.npos;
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

Json ParseJsonObject(std::string_view text) {
  try {
    Json parsed = Json::parse(text);
    if (!parsed.is_object()) throw Damaged({.cause = "it is no JSON object"});
    return parsed;
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw Damaged({.cause = fmt::format("bad JSON: {}", what.substr(what.find(']') + 2, 200))});
  }
}

const Json& MemberOf(const Json& object, const char* key) {
  if (!object.contains(key)) throw Damaged({.cause = fmt::format("it lacks \"{}\"", key)});
  return object[key];
}

std::string TextOf(const Json& value, std::string_view what) {
  if (!value.is_string()) throw Damaged({.cause = fmt::format("\"{}\" is no string", what)});
  return value.get<std::string>();
}

Shape SizesOf(const Json& entry, const char* key) {
  const Json& list = MemberOf(entry, key);
  const auto is_size = [](const Json& x) {
    return x.is_number_unsigned() && x.get<uint64_t>() <= INT64_MAX;
  };
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_size)) {
    throw Damaged({.cause = fmt::format("\"{}\" is no list of sizes", key)});
  }
  return list.get<Shape>();
}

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

Match SniffSafetensors(Input& input, const Options& /*options*/) {
  if (!input.has_content())
    return !FileMeantBy(input) ? Match::kNo
           : input.is_folder() ? Match::kPlausible
                               : Match::kCertain;
  if (StartsLikeSafetensors(input.head())) return Match::kCertain;
  if (IsSafetensorsIndex(input.head())) return Match::kSpecific;
  return Match::kNo;
}

Safetensors::Safetensors(Input& input, const OnDamage& on_damage) : PiecedStore(input.name()) {
  const std::optional<std::string> meant = input.has_content() ? std::nullopt : FileMeantBy(input);
  const SourcePtr source = meant ? input.files()->Open(*meant) : input.source();
  const Bytes head = source->Read(0, Input::kHeadSize);
  if (!StartsLikeSafetensors(head.view) && IsSafetensorsIndex(head.view)) {
    ReadIndex(*input.files(), source, on_damage);
  } else {
    stored_ = ReadHeader(source);
  }
  std::sort(stored_.begin(), stored_.end(),
            [](const Stored& a, const Stored& b) { return a.info.name < b.info.name; });
  for (Stored& stored : stored_) tensors_.push_back(std::move(stored.info));
}

void Safetensors::ReadIndex(const FileSystem& files, const SourcePtr& index,
                            const OnDamage& on_damage) {
  files_.push_back(index->name());
  std::map<std::string, std::set<std::string>> names_by_file;
  At(index->name(), "", [&] {
    CheckHeaderSize(index->size());
    const Json parsed = ParseJsonObject(DecodeText(index->ReadAll()).view);
    for (const auto& item : MemberOf(parsed, "weight_map").items()) {
      const std::string file = TextOf(item.value(), item.key());
      if (file != BaseName(file) || file == "..")
        throw Damaged({.cause = fmt::format("'{}' is no file beside it", file)});
      names_by_file[file].insert(item.key());
    }
  });
  for (auto& listed : names_by_file) {
    const std::string path = JoinPath(ParentPath(index->name()), listed.first);
    std::set<std::string>& names = listed.second;
    Intact(
        [&] {
          if (!files.IsFile(path)) throw Damaged({.file = path, .cause = "the file is missing"});
          for (Stored& stored : ReadHeader(files.Open(path))) {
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

std::vector<Safetensors::Stored> Safetensors::ReadHeader(const SourcePtr& file) {
  files_.push_back(file->name());
  RefuseLfsPointer(file->Read(0, 64).view, file->name());
  const auto header_size = Load<uint64_t>(file->ReadExactly(0, 8).data());
  const Json header = At(file->name(), "the header", [&] {
    if (Within(8, header_size, file->size())) CheckHeaderSize(header_size);
    return ParseJsonObject(file->ReadExactly(8, header_size).view);
  });
  std::vector<Stored> found;
  for (const auto& item : header.items()) {
    At(file->name(), TensorPlace(item.key()), [&] {
      const Json& entry = item.value();
      if (item.key() == "__metadata__") {
        for (const auto& pair : entry.items())
          metadata_[pair.key()] = TextOf(pair.value(), pair.key());
        return;
      }
      TensorInfo info{item.key(), &FromSafetensorsName(TextOf(MemberOf(entry, "dtype"), "dtype")),
                      SizesOf(entry, "shape")};
      CheckShape(*info.dtype, info.shape);
      const Shape range = SizesOf(entry, "data_offsets");
      if (range.size() != 2 || std::cmp_not_equal(range[1] - range[0], info.fixed_bytes())) {
        throw Damaged({.cause = fmt::format("data_offsets {} do not fit its shape {}",
                                            ShapeText(range), ShapeText(info.shape))});
      }
      found.push_back({std::move(info), file, CheckedAdd(8 + header_size, range[0])});
    });
  }
  // The data has no holes, which is also what gives away a name that the header repeats.
  std::sort(found.begin(), found.end(), [](const Stored& a, const Stored& b) {
    return a.offset != b.offset ? a.offset < b.offset : a.info.fixed_bytes() < b.info.fixed_bytes();
  });
  uint64_t end = 8 + header_size;
  for (const Stored& stored : found) {
    if (stored.offset != end)
      throw Damaged({file->name(), TensorPlace(stored.info.name),
                     "its data does not start where the data before it ends"});
    end += stored.info.fixed_bytes();
  }
  if (end != file->size()) {
    size_problems_.push_back(
        {.file = file->name(),
         .cause = fmt::format("{}it has {}, and its header describes {}",
                              end > file->size() ? "truncated: " : "",
                              Counted(file->size(), "byte"), WithCommas(end))});
  }
  return found;
}

void Safetensors::CheckFiles(const OnDamage& on_damage) const {
  for (const Problem& problem : size_problems_) on_damage(problem);
}

PieceReaderPtr Safetensors::OpenPiece(size_t tensor, size_t /*piece*/) const {
  const Stored& stored = stored_[tensor];
  if (!Within(stored.offset, tensors_[tensor].fixed_bytes(), stored.file->size())) {
    throw Damaged({.file = stored.file->name(),
                   .cause = "its data goes past the end of the file, which is truncated"});
  }
  return std::make_unique<PlainPiece>(stored.file, stored.offset);
}

}  // namespace tfdig::checkpoint
