#include "tfdig/io/shard_name.h"

#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

constexpr std::string_view kDigits = "0123456789";
// A name alone must not make a reader list billions of missing files.
constexpr int kMostShardsRead = 999'999;

std::optional<int> TakeShardNumber(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
  text.remove_prefix(digits.size());
  const std::optional<int64_t> number = ParseInt(digits);
  if (!number || *number > kMostShardsRead) return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace

std::optional<ShardName> ShardName::Parse(std::string_view name) {
  constexpr std::string_view kOf = "-of-";
  const size_t of = name.rfind(kOf);
  if (of == name.npos || of == 0) return std::nullopt;
  const size_t dash = name.find_last_not_of(kDigits, of - 1);
  if (dash == name.npos || name[dash] != '-') return std::nullopt;
  std::string_view digits = name.substr(dash + 1);
  std::string_view suffix = name.substr(of + kOf.size());
  const std::optional<int> index = TakeShardNumber(digits);
  const std::optional<int> count = TakeShardNumber(suffix);
  if (!index || count.value_or(0) == 0) return std::nullopt;
  return ShardName{std::string(name.substr(0, dash)), *index, *count, std::string(suffix),
                   of - dash - 1};
}

std::optional<ShardName> ShardName::ParseSet(std::string_view name) {
  const size_t at = name.rfind('@');
  if (at == name.npos) return std::nullopt;
  std::string_view suffix = name.substr(at + 1);
  const int count = TakeShardNumber(suffix).value_or(0);
  if (count == 0 || (!suffix.empty() && suffix[0] != '.')) return std::nullopt;
  return ShardName{std::string(name.substr(0, at)), 0, count, std::string(suffix)};
}

std::string ShardName::ToString() const {
  return fmt::format("{}-{:0{}}-of-{:0{}}{}", stem, index, width, count, width, suffix);
}

}  // namespace tfdig
