#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/safetensors/safetensors.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/tensor/piece_pipeline.h"

namespace tfdig::safetensors {
namespace {

using Tensors = std::vector<const TensorInfo*>;

void WriteOneSafetensors(const TensorStore& store, Tensors tensors,
                         const std::map<std::string, std::string>& metadata, FileSink& file) {
  // Widest first keeps every tensor aligned, with no padding, which the format forbids.
  std::stable_sort(tensors.begin(), tensors.end(),
                   [](const auto* a, const auto* b) { return a->dtype->width > b->dtype->width; });
  Value::Members members;
  if (!metadata.empty())
    members.emplace_back("__metadata__", Value::Members(metadata.begin(), metadata.end()));
  std::vector<uint64_t> offsets = {0};
  for (const TensorInfo* tensor : tensors) {
    const uint64_t start = offsets.back();
    offsets.push_back(CheckedAdd(start, tensor->fixed_bytes()));
    members.emplace_back(tensor->name,
                         Value::Object({{"dtype", SafetensorsName(*tensor->dtype)},
                                        {"shape", tensor->shape},
                                        {"data_offsets", std::vector{start, offsets.back()}}}));
  }
  std::string json = ToJson(std::move(members));
  json.append((8 - json.size() % 8) % 8, ' ');
  if (json.size() > kDefaultMaxHeaderSize)
    throw Unsupported({.cause = "a safetensors header holds 100 MB at most",
                       .way_out = "split it with --shards"});
  std::string header;
  AppendCanonicalString(header, json);
  file.Reserve(CheckedAdd(header.size(), offsets.back()));
  file.WriteAt(0, header);
  ForEachPiece(store, tensors, "writing", [&](const TensorPiece& piece) {
    file.WriteAt(header.size() + offsets[piece.tensor] + piece.offset, piece.bytes.view);
    return nullptr;
  });
}

std::string SafetensorsShardName(const std::string& stem, int index, int count) {
  return ShardName{stem, index, count, std::string(kSafetensorsExtension)}.ToString();
}

bool IsSafetensorsFile(const std::string& path) {
  Input input(LocalFileSystem(), path);
  return input.type() == PathType::kFile && StartsLikeSafetensors(input.head());
}

bool IsShardOf(std::string_view name, const std::string& stem) {
  const std::optional<ShardName> shard = ShardName::Parse(name);
  return shard && name == SafetensorsShardName(stem, shard->index, shard->count);
}

Paths WriteSafetensors(const TensorStore& store, const std::string& path,
                       const WriteSettings& options) {
  const Tensors tensors = CheckedTensors(store);
  std::vector<uint64_t> sizes;
  for (const TensorInfo* tensor : tensors) sizes.push_back(tensor->fixed_bytes());
  int count = 0;
  const std::vector<int> shards = AssignShards(sizes, options, count);
  Output output(path, options.output);
  const bool is_single = count == 1 && !path.ends_with(kSafetensorsIndexSuffix);
  const std::string single = WithoutSuffix(BaseName(path), kSafetensorsIndexSuffix);
  const std::string stem = WithoutSuffix(single, kSafetensorsExtension);
  // Loaders take a single file before an index, and some take every shard that they see.
  output.Supersede([&](const std::string& name) {
    const std::string file = JoinPath(ParentPath(path), name);
    if (name == single) return name.ends_with(kSafetensorsExtension) || IsSafetensorsFile(file);
    if (name != single + std::string(kSafetensorsIndexSuffix) && !IsShardOf(name, stem))
      return false;
    return !is_single || !output.IsInput(file);
  });
  if (is_single) {
    WriteOneSafetensors(store, tensors, options.metadata, output.File());
    output.Commit();
    return {path};
  }

  output.ReplaceAsSet();
  std::vector<std::string> names;
  std::vector<FileSink*> files;
  for (int shard = 0; shard < count; ++shard) {
    // Hugging Face counts shards from 1.
    names.push_back(SafetensorsShardName(stem, shard + 1, count));
    files.push_back(&output.Sibling(names.back()));
  }
  names.push_back(single + std::string(kSafetensorsIndexSuffix));
  FileSink& index = output.Sibling(names.back());

  std::vector<Tensors> parts(count);
  Value::Members weight_map;
  for (size_t i = 0; i < tensors.size(); ++i) {
    parts[shards[i]].push_back(tensors[i]);
    weight_map.emplace_back(tensors[i]->name, names[shards[i]]);
  }
  // transformers refuses a shard that does not name its framework.
  std::map<std::string, std::string> metadata = options.metadata;
  metadata.try_emplace("format", "pt");
  for (int shard = 0; shard < count; ++shard)
    WriteOneSafetensors(store, parts[shard], metadata, *files[shard]);
  index.Write(
      ToJson(Value::Object({{"metadata", Value::Object({{"total_size", TotalBytes(tensors)}})},
                            {"weight_map", std::move(weight_map)}})) +
      "\n");
  output.Commit();
  for (std::string& name : names) name = JoinPath(ParentPath(path), name);
  return names;
}

}  // namespace

const TensorWriter& Writer() {
  static const TensorWriter writer{
      .name = "safetensors",
      .extensions = {kSafetensorsExtension, ".safetensors.index.json"},
      .holds_dtype = [](const DType& dtype) { return !SafetensorsName(dtype).empty(); },
      .holds_name = [](const std::string& name) { return IsUtf8(name) && name != "__metadata__"; },
      .write = WriteSafetensors,
      .has_shards = true,
      .has_metadata = true};
  return writer;
}

}  // namespace tfdig::safetensors
