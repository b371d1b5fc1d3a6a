#include "tfdig/graph/signatures.h"

#include <algorithm>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

constexpr char kInitOpKey[] = "__saved_model_init_op";
constexpr char kTrainOpKey[] = "__saved_model_train_op";

Endpoint ReadEndpoint(const std::string& key, const tensorflow::TensorInfo& info) {
  Endpoint endpoint{key, info.name(), info.dtype(), ShapeOf(info.tensor_shape())};
  if (info.has_coo_sparse()) {
    const auto& sparse = info.coo_sparse();
    endpoint.components = {
        {key + "/indices", sparse.indices_tensor_name(), tensorflow::DT_INT64, Shape{-1, -1}},
        {key + "/values", sparse.values_tensor_name(), info.dtype(), Shape{-1}},
        {key + "/dense_shape", sparse.dense_shape_tensor_name(), tensorflow::DT_INT64, Shape{-1}}};
  } else if (info.has_composite_tensor()) {
    std::vector<Endpoint> parts;
    for (const tensorflow::TensorInfo& part : info.composite_tensor().components()) {
      parts.push_back(ReadEndpoint(fmt::format("{}/{}", key, parts.size()), part));
    }
    endpoint.components = PlainTensors(parts);
    if (!info.has_tensor_shape()) endpoint.shape.reset();
  }
  return endpoint;
}

std::vector<Endpoint> ReadEndpoints(
    const google::protobuf::Map<std::string, tensorflow::TensorInfo>& infos) {
  std::set<std::string> keys;
  for (const auto& entry : infos) keys.insert(entry.first);
  std::vector<Endpoint> endpoints;
  endpoints.reserve(keys.size());
  for (const std::string& key : keys) endpoints.push_back(ReadEndpoint(key, infos.at(key)));
  return endpoints;
}

const tensorflow::CollectionDef& Collection(const tensorflow::MetaGraphDef& meta,
                                            const std::string& key) {
  const auto found = meta.collection_def().find(key);
  return found == meta.collection_def().end() ? tensorflow::CollectionDef::default_instance()
                                              : found->second;
}

}  // namespace

bool Asset::stays_inside() const {
  std::string path = file;
  std::ranges::replace(path, '\\', '/');
  const auto parts = Split(path, '/');
  return !path.starts_with('/') && path.find('\0') == std::string::npos &&
         path.find("://") == std::string::npos && std::ranges::find(parts, "..") == parts.end();
}

std::vector<Signature> SignaturesOf(const tensorflow::MetaGraphDef& meta) {
  std::set<std::string> keys;
  for (const auto& entry : meta.signature_def()) keys.insert(entry.first);
  std::vector<Signature> signatures;
  for (const std::string& key : keys) {
    if (key == kInitOpKey || key == kTrainOpKey) continue;
    const tensorflow::SignatureDef& signature = meta.signature_def().at(key);
    signatures.push_back({key, signature.method_name(), ReadEndpoints(signature.inputs()),
                          ReadEndpoints(signature.outputs())});
  }
  return signatures;
}

std::vector<Endpoint> PlainTensors(const std::vector<Endpoint>& endpoints) {
  std::vector<Endpoint> plain;
  for (const Endpoint& endpoint : endpoints) {
    if (endpoint.components.empty()) plain.push_back(endpoint);
    plain.insert(plain.end(), endpoint.components.begin(), endpoint.components.end());
  }
  return plain;
}

std::vector<std::string> InitOpsOf(const tensorflow::MetaGraphDef& meta) {
  std::vector<std::string> names;
  if (const auto found = meta.signature_def().find(kInitOpKey);
      found != meta.signature_def().end()) {
    for (const auto& output : found->second.outputs()) names.push_back(output.second.name());
  }
  for (const char* key : {"saved_model_main_op", "legacy_init_op"}) {
    const auto& listed = Collection(meta, key).node_list().value();
    names.insert(names.end(), listed.begin(), listed.end());
  }
  return names;
}

std::vector<Asset> AssetsOf(const tensorflow::MetaGraphDef& meta) {
  std::set<std::pair<std::string, std::string>> found;
  for (const tensorflow::AssetFileDef& asset : meta.asset_file_def()) {
    found.emplace(asset.filename(), asset.tensor_info().name());
  }
  for (const auto& packed : Collection(meta, "saved_model_assets").any_list().value()) {
    tensorflow::AssetFileDef asset;
    if (!asset.ParseFromString(packed.value())) {
      throw Damaged({.place = "collection 'saved_model_assets'", .cause = "an entry is malformed"});
    }
    found.emplace(asset.filename(), asset.tensor_info().name());
  }
  std::vector<Asset> assets;
  assets.reserve(found.size());
  for (const auto& [file, tensor] : found) assets.push_back({file, tensor});
  return assets;
}

std::vector<std::string> TagsOf(const tensorflow::MetaGraphDef& meta) {
  const auto& listed = meta.meta_info_def().tags();
  const std::set<std::string> tags(listed.begin(), listed.end());
  return {tags.begin(), tags.end()};
}

}  // namespace tfdig::graph
