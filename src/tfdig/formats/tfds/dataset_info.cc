#include "tfdig/formats/tfds/dataset_info.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/json.h"
#include "tfdig/io/text.h"

namespace tfdig::dataset {
namespace {

constexpr std::string_view kUsualTemplate = "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}";

// Protobuf's JSON puts 64-bit numbers in quotes.
uint64_t ShardLength(Json value) {
  const int64_t length = (value.text() ? ParseInt(*value.text()) : value.integer()).value_or(-1);
  if (length < 0) throw Damaged({.cause = "a shard's length is not a count"});
  return length;
}

std::string FillTemplate(std::string_view pattern, std::string_view dataset,
                         std::string_view format, std::string_view split, size_t index,
                         size_t count) {
  const size_t width = std::max<size_t>(5, std::to_string(count).size());
  const std::pair<std::string_view, std::string> words[] = {
      {"{DATASET}", std::string(dataset)},
      {"{SPLIT}", std::string(split)},
      {"{FILEFORMAT}", std::string(format)},
      {"{SHARD_INDEX}", fmt::format("{:0{}}", index, width)},
      {"{NUM_SHARDS}", fmt::format("{:0{}}", count, width)},
      {"{SHARD_X_OF_Y}", fmt::format("{0:0{2}}-of-{1:0{2}}", index, count, width)}};
  std::string name;
  for (std::string_view rest = pattern; !rest.empty();) {
    const auto* word = std::ranges::find_if(
        words, [&](const auto& known) { return rest.starts_with(known.first); });
    const bool is_word = word != std::end(words);
    if (!is_word && rest[0] == '{')
      throw Unsupported({.cause = fmt::format("the filepathTemplate '{}' is unknown", pattern)});
    name += is_word ? std::string_view(word->second) : rest.substr(0, 1);
    rest.remove_prefix(is_word ? word->first.size() : 1);
  }
  if (name.starts_with('/') || std::ranges::count(Split(name, '/'), "..") > 0)
    throw Damaged({.cause = fmt::format("the file '{}' lies outside the folder", name)});
  return name;
}

NamedSplit ReadSplit(Json split, std::string_view dataset, std::string_view format,
                     const std::string& folder) {
  NamedSplit named{std::string(split["name"].text().value_or(""))};
  std::string_view pattern = split["filepathTemplate"].text().value_or("");
  if (pattern.empty()) pattern = kUsualTemplate;
  const Json lengths = split["shardLengths"];
  lengths.ForEachItem([&](Json item) {
    const uint64_t length = ShardLength(item);
    const std::string name =
        FillTemplate(pattern, dataset, format, named.name, named.files.size(), lengths.size());
    named.files.push_back({JoinPath(folder, name), length});
    named.records = CheckedAdd(named.records, length);
  });
  if (lengths.size() > 1 && named.files[0].path == named.files[1].path)
    throw Damaged({.cause = fmt::format("the filepathTemplate '{}' has no shard number", pattern)});
  return named;
}

}  // namespace

DatasetInfo ReadDatasetInfo(const FileSystem& files, const std::string& folder,
                            std::string_view preferred) {
  const std::string path = JoinPath(folder, "dataset_info.json");
  if (!files.IsFile(path)) return {};
  return At(path, "", [&] {
    const Bytes text = DecodeText(files.Open(path)->ReadAll());
    RefuseStandIn(text.view, path);
    JsonDocument document;
    const Json info = document.Parse(text.view);
    const std::optional<std::string_view> name = info["name"].text();
    DatasetInfo found{std::string(info["fileFormat"].text().value_or("tfrecord"))};
    if (!name || !info["splits"].is_array()) return found;
    info["alternativeFileFormats"].ForEachItem([&](Json other) {
      if (other.text() == preferred) found.format = preferred;
    });
    if (!HasWord("tfrecord array_record riegeli parquet", found.format))
      throw Unsupported(
          {.cause = fmt::format("its files are {}, which tfdig does not read", found.format)});
    info["splits"].ForEachItem([&](Json split) {
      if (split["name"].text() && split["shardLengths"].is_array())
        found.splits.push_back(ReadSplit(split, *name, found.format, folder));
    });
    return found;
  });
}

}  // namespace tfdig::dataset
