// The files of a Keras model, wherever they are: in a zip, in a folder, in shards or alone.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/io/input.h"

namespace tfdig::keras {

constexpr std::string_view kMetadataName = "metadata.json";
constexpr std::string_view kConfigName = "config.json";
constexpr std::string_view kWeightsName = "model.weights.h5";

enum class Form { kArchive, kFolder, kShards, kFile };

struct Package {
  // `on_damage` hears of shards that are missing.
  static Package Of(Input& input, const OnDamage& on_damage);

  // A part as a whole, under the limit for headers. Nothing if there is no such part.
  std::optional<std::string> ReadPart(std::string_view name) const;

  Form form = Form::kFile;
  std::vector<std::string> files;
  std::vector<SourcePtr> weights;
  // Of weights that lie in a zip as they are. Deflated ones are checked as they are expanded.
  std::optional<uint32_t> weights_crc;
  // The config, the metadata and the assets, by their names in an archive.
  std::map<std::string, std::function<StreamPtr()>, std::less<>> parts;
  // The groups that an index of shards promises.
  std::vector<std::string> groups;
};

bool IsShardIndex(std::string_view head);

}  // namespace tfdig::keras
