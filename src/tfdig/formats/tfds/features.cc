#include "tfdig/formats/tfds/features.h"

#include <algorithm>
#include <deque>

#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/json.h"
#include "tfdig/io/text.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::dataset {
namespace {

// The key of a feature's content in the newer form, and the classes that have that content.
constexpr std::pair<std::string_view, std::string_view> kFeatureClasses[] = {
    {"featuresDict", "FeaturesDict"},
    {"sequence", "Sequence Dataset"},
    {"tensor", "Tensor Scalar"},
    {"classLabel", "ClassLabel"},
    {"text", "Text"},
    {"image", "Image LabeledImage"},
    {"video", "Video"},
    {"audio", "Audio"},
    {"boundingBox", "BBoxFeature"},
    {"translation", "Translation TranslationVariableLanguages"}};

Error BadFeatures(std::string cause) { return Damaged({.cause = std::move(cause)}); }

// A feature's description, in either form.
struct FeatureNode {
  std::string_view kind;  // a key of kFeatureClasses, or empty
  std::string_view class_name;
  Json content;
  bool is_message = true;  // so a dict has its members under "features"

  Json Either(std::string_view newer, std::string_view older) const {
    return content[newer].is_null() ? content[older] : content[newer];
  }
};

// Where a feature stands in the tree.
struct FeaturePlace {
  std::string key;
  std::string file_stem;  // of the files beside features.json that belong to it
  Shape sequences;
  int depth = 0;

  FeaturePlace Member(std::string_view name) const {
    std::string stem(name);
    std::ranges::replace(stem, '/', '.');
    return {key.empty() ? std::string(name) : fmt::format("{}/{}", key, name),
            key.empty() ? stem : fmt::format("{}-{}", file_stem, stem), sequences, depth + 1};
  }
  FeaturePlace Within(int64_t length) const {
    FeaturePlace inner{key, file_stem, sequences, depth + 1};
    inner.sequences.push_back(length > 0 ? length : -1);
    return inner;
  }
};

// Protobuf's JSON puts 64-bit numbers in quotes, and the older form has null for what is unknown.
int64_t SizeIn(Json value) {
  if (value.is_null()) return -1;
  const std::optional<int64_t> size = value.text() ? ParseInt(*value.text()) : value.integer();
  if (!size || *size < -1) throw BadFeatures("a size is not a count");
  return *size;
}

Shape ShapeIn(const FeatureNode& node) {
  const Json stored = node.content["shape"];
  Shape shape;
  (stored.is_array() ? stored : stored["dimensions"]).ForEachItem([&](Json size) {
    shape.push_back(SizeIn(size));
  });
  return shape;
}

const DType& DTypeIn(const FeatureNode& node, std::string_view usual) {
  const std::string_view name = node.content["dtype"].text().value_or(usual);
  const DType* dtype = FindDType(HasWord("str object bytes", name) ? "string" : name);
  const bool is_float = dtype && dtype->type_class == TypeClass::kFloat;
  if (!dtype || (is_float ? !IsCastable(*dtype)
                          : !dtype->is_real() && dtype->type_class != TypeClass::kString))
    throw Unsupported({.cause = fmt::format("the dtype '{}' is unknown", name)});
  return *dtype;
}

class FeatureTree {
 public:
  FeatureTree(const FileSystem& files, const std::string& folder,
              const std::function<StoredKinds()>& stored_kinds, const OnNote& note)
      : files_(files), folder_(folder), stored_kinds_(stored_kinds), note_(note) {}

  FeatureSpec Read(std::string_view text) {
    spec_.structure = Add(documents_.emplace_back().Parse(text), {});
    return std::move(spec_);
  }

 private:
  FeatureNode NodeOf(Json json) {
    const std::string_view path =
        json["pythonClassName"].text().value_or(json["type"].text().value_or(""));
    FeatureNode node{.class_name = path.substr(path.rfind('.') + 1)};
    for (const auto& [key, classes] : kFeatureClasses) {
      if (json[key].is_object()) return {key, node.class_name, json[key]};
      if (path.starts_with("tensorflow_datasets.") && HasWord(classes, node.class_name))
        node.kind = key;
    }
    if (path.empty()) throw BadFeatures("a feature has no class");
    node.is_message = !json["proto_cls"].is_null();
    node.content = json["content"].is_null() ? json["jsonFeature"]["json"] : json["content"];
    if (const auto text = node.content.text(); text && !node.kind.empty())
      node.content = documents_.emplace_back().Parse(*text);
    return node;
  }

  Structure Add(Json json, const FeaturePlace& place) {
    if (place.depth > MaxNesting()) throw Unsupported(NestedTooDeeply("features"));
    const FeatureNode node = NodeOf(json);
    if (node.kind == "featuresDict")
      return AddDict(node.is_message ? node.content["features"] : node.content, place);
    if (node.kind == "sequence")
      return Add(node.content["feature"], place.Within(SizeIn(node.content["length"])));
    if (node.kind == "translation") return AddTranslation(node, place);
    return At("", fmt::format("'{}'", place.key), [&] { return AddLeaf(node, place); });
  }

  Structure AddDict(Json members, const FeaturePlace& place) {
    std::map<std::string_view, Json> sorted;
    members.ForEachMember([&](std::string_view name, Json member) { sorted[name] = member; });
    Structure dict{Structure::Kind::kDict};
    for (const auto& [name, member] : sorted) {
      dict.keys.emplace_back(name);
      dict.items.push_back(Add(member, place.Member(name)));
    }
    return dict;
  }

  Structure AddTranslation(const FeatureNode& node, const FeaturePlace& place) {
    const bool varies = node.content["variableLanguagesPerExample"].truth() == true ||
                        node.class_name == "TranslationVariableLanguages";
    Structure dict{Structure::Kind::kDict};
    if (varies) dict.keys = {"language", "translation"};
    if (!varies)
      node.content["languages"].ForEachItem(
          [&](Json name) { dict.keys.emplace_back(name.text().value_or("")); });
    std::ranges::sort(dict.keys);
    for (const std::string& key : dict.keys)
      dict.items.push_back(AddText((varies ? place.Within(-1) : place).Member(key)));
    return dict;
  }

  Structure AddLeaf(const FeatureNode& node, const FeaturePlace& place) {
    if (node.kind == "text" && node.content["use_encoder"].truth() != true) return AddText(place);
    if (node.kind == "image") return AddImage(node, place);
    if (node.kind == "video") {
      const Shape shape = ShapeIn(node);
      return AddImage(node, place.Within(shape.empty() ? -1 : shape[0]));
    }
    if (node.kind == "classLabel") {
      Append({place.key, DTypeOf("int64"), {}, place.sequences}).class_names =
          ClassNames(place, SizeIn(node.Either("numClasses", "num_classes")));
      return {};
    }
    if (node.kind == "boundingBox")
      return AddIfDecodable({place.key, DTypeOf("float32"), {4}, place.sequences}, node, place);
    if (node.kind == "audio" && node.Either("lazyDecode", "lazy_decode").truth() == true)
      return AddIfDecodable({place.key, DTypeOf("string"), {}, place.sequences}, node, place);
    const std::string encoding = Lower(node.content["encoding"].text().value_or("none"));
    if (!HasWord("tensor audio", node.kind) || !HasWord("none bytes zlib", encoding))
      return AddAsStored(node, place);
    using Encoding = StoredFeature::Encoding;
    return AddIfDecodable({place.key, DTypeIn(node, node.kind == "audio" ? "int64" : ""),
                           ShapeIn(node), place.sequences,
                           encoding == "none"   ? Encoding::kValues
                           : encoding == "zlib" ? Encoding::kZlib
                                                : Encoding::kBytes},
                          node, place);
  }

  Structure AddText(const FeaturePlace& place) {
    Append({place.key, DTypeOf("string"), {}, place.sequences}).source_type = SourceType::kText;
    return {};
  }

  Structure AddImage(const FeatureNode& node, const FeaturePlace& place) {
    const Shape shape = ShapeIn(node);
    const int64_t channels = shape.size() < 3 || shape.back() > 4 ? -1 : shape.back();
    Append({place.key, DTypeOf("string"), {}, place.sequences}).image =
        ImageType{&DTypeIn(node, "uint8"), static_cast<int>(channels)};
    return {};
  }

  Structure AddIfDecodable(StoredFeature feature, const FeatureNode& node,
                           const FeaturePlace& place) {
    if (!feature.is_decodable()) return AddAsStored(node, place);
    Append(std::move(feature)).nullable = node.content["optional"].truth() == true;
    return {};
  }

  // Each stored key of the feature is a flat list.
  Structure AddAsStored(const FeatureNode& node, const FeaturePlace& place) {
    note_(fmt::format("'{}' is a {} that tfdig cannot decode, so it stays as it is stored",
                      place.key, node.class_name));
    if (!kinds_) kinds_ = stored_kinds_();
    const StoredKinds& kinds = *kinds_;
    const auto add = [&](const std::string& key, const DType& dtype) {
      Append({key, dtype, {-1}}).nullable = true;
    };
    if (const auto own = kinds.find(place.key); own != kinds.end()) {
      add(own->first, *own->second);
      return {};
    }
    Structure dict{Structure::Kind::kDict};
    const std::string prefix = place.key.empty() ? "" : place.key + "/";
    for (auto at = kinds.lower_bound(prefix); at != kinds.end() && at->first.starts_with(prefix);
         ++at) {
      add(at->first, *at->second);
      dict.keys.push_back(at->first.substr(prefix.size()));
      dict.items.emplace_back();
    }
    return dict;
  }

  Field& Append(StoredFeature feature) {
    if (feature.depth + feature.item.size() > kMostDimensions)
      throw BadFeatures("it has too many dimensions");
    return spec_.features.emplace_back(std::move(feature)).field;
  }

  // Without a file, classes are named by their numbers.
  std::vector<std::string> ClassNames(const FeaturePlace& place, int64_t count) {
    std::vector<std::string> names;
    const std::string path = JoinPath(folder_, place.file_stem + ".labels.txt");
    if (!files_.IsFile(path)) {
      if (count > numbers_left_) return names;
      for (int64_t i = 0; i < count; ++i, --numbers_left_) names.push_back(std::to_string(i));
      return names;
    }
    const SourcePtr source = files_.Open(path);
    CheckHeaderSize(source->size());
    RefuseStandIn(source->Read(0, kKiB).view, path);
    LineReader lines(StreamOf(source));
    for (std::string_view line; lines.Next(line);) {
      if (!Trim(line).empty()) names.emplace_back(Trim(line));
    }
    return names;
  }

  const FileSystem& files_;
  const std::string& folder_;
  const std::function<StoredKinds()>& stored_kinds_;
  const OnNote& note_;
  std::optional<StoredKinds> kinds_;
  std::deque<JsonDocument> documents_;
  int64_t numbers_left_ = 1 << 17;  // so that a false count takes no memory
  FeatureSpec spec_;
};

}  // namespace

std::optional<FeatureSpec> ReadTfdsFeatures(const FileSystem& files, const std::string& folder,
                                            const std::function<StoredKinds()>& stored_kinds,
                                            const OnNote& note) {
  const std::string path = JoinPath(folder, "features.json");
  if (!files.IsFile(path)) return std::nullopt;
  try {
    const SourcePtr source = files.Open(path);
    CheckHeaderSize(source->size());
    const Bytes text = DecodeText(source->ReadAll());
    RefuseStandIn(text.view, path);
    return FeatureTree(files, folder, stored_kinds, note).Read(text.view);
  } catch (const Error& error) {
    Problem problem = error.problem();
    if (problem.file.empty()) problem.file = path;
    if (problem.way_out.empty())
      problem.way_out = "--record-type example reads the records without it";
    throw Error(error.code(), std::move(problem));
  }
}

}  // namespace tfdig::dataset
