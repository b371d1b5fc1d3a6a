#include "tfdig/formats/tfrecord/file_names.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/shard_name.h"

namespace tfdig::dataset {
namespace {

constexpr std::string_view kCompressedEndings = "gz gzip z zz zlib deflate snappy bz2 xz zst lz4";

// Lower-case and without the dot. Empty if there is none.
std::string LastExtension(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == name.npos || dot == 0 ? "" : Lower(name.substr(dot + 1));
}

bool HasExtensionAmong(std::string_view name, std::string_view extensions) {
  const std::string extension = LastExtension(name);
  return !extension.empty() && HasWord(extensions, extension);
}

std::string_view WithoutCompression(std::string_view name) {
  return HasExtensionAmong(name, kCompressedEndings) ? name.substr(0, name.rfind('.')) : name;
}

std::string WithNumbersMasked(std::string_view text) {
  std::string masked;
  for (const char letter : text) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !masked.ends_with('#')) masked += is_digit ? '#' : letter;
  }
  return masked;
}

// Some writers put a count or a hash between the shard's number and the extension.
std::string_view ExtensionsOfSuffix(std::string_view suffix) {
  return suffix.substr(std::min(suffix.find('.'), suffix.size()));
}

}  // namespace

bool IsNamedLikeRecords(std::string_view name) {
  const std::string set = Lower(SetName(name));
  return set.find(".tfrec") != set.npos || HasExtensionAmong(set, "record records tfr");
}

bool IsNamedLikeArrayRecord(std::string_view name) {
  return HasExtensionAmong(SetName(name), "array_record arrayrecord");
}

bool IsNamedLikeRiegeli(std::string_view name) {
  return HasExtensionAmong(SetName(name), "riegeli") && !name.ends_with(".xplane.riegeli");
}

bool IsNamedLikeParquet(std::string_view name) {
  return HasExtensionAmong(SetName(name), "parquet parq");
}

bool IsSideFile(std::string_view name) {
  constexpr std::string_view kEndings =
      "idx index tfindex crc crc32c md5 sha1 sha256 sha512 sig asc json spec pbtxt txt md yaml yml "
      "log lock dvc";
  // TensorFlow Data Validation keeps its statistics as one record.
  const bool is_statistics = name.ends_with(".pb") && Lower(name).find("stat") != name.npos;
  return is_statistics || name.starts_with('.') || name.ends_with(":Zone.Identifier") ||
         HasExtensionAmong(name, kEndings) || name.find("tfevents") != name.npos ||
         name.ends_with("_$folder$") ||
         (name.starts_with('_') && !IsNamedLikeRecords(name) && !ShardName::Parse(name));
}

bool IsStrayCopy(std::string_view name) {
  return name.ends_with('~') || name.find(".tempstate") != name.npos ||
         HasExtensionAmong(name,
                           "bak backup orig old tmp temp part partial crdownload download "
                           "incomplete gstmp _copying_");
}

bool IsPartitionFolder(std::string_view name) {
  return name.find('=') != name.npos && !name.starts_with('_') && !name.starts_with('.');
}

std::string NamePattern(std::string_view name) {
  const std::string_view plain = WithoutCompression(name);
  const std::string compression(name.substr(plain.size()));
  if (const std::optional<ShardName> shard = ShardName::Parse(plain)) {
    return WithNumbersMasked(LastExtension(shard->stem)) + "-of-" +
           std::string(ExtensionsOfSuffix(shard->suffix)) + compression;
  }
  const std::string extension = LastExtension(plain);
  return WithNumbersMasked(extension.empty() ? plain : "." + extension) + compression;
}

std::string SetName(std::string_view name) {
  name = WithoutCompression(name);
  const std::optional<ShardName> shard = ShardName::Parse(name);
  return shard ? shard->stem + std::string(ExtensionsOfSuffix(shard->suffix)) : std::string(name);
}

}  // namespace tfdig::dataset
