#include "tfdig/verbs/options.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

Error BadValue(const Flag& flag, std::string_view text, std::string_view wanted) {
  return Usage(fmt::format("--{} takes {}, not '{}'", flag.name, wanted, text));
}

std::optional<std::string> OnlyValue(const Flag& flag, const Given& given) {
  if (given.empty()) return std::nullopt;
  if (given.size() == 1) return given.front();
  throw Usage(fmt::format("--{} is given {} times, but counts once here", flag.name, given.size()));
}

}  // namespace

bool Flag::AppliesTo(std::string_view verb) const { return verbs.empty() || HasWord(verbs, verb); }

std::optional<std::string> TextFlag::Read(const Given& given) const {
  return OnlyValue(*this, given);
}

std::optional<std::string> Choose(const Flag& flag, const std::optional<std::string>& text,
                                  const std::vector<std::string>& choices) {
  if (!text) return std::nullopt;
  if (std::ranges::count(choices, Lower(*text)) > 0) return Lower(*text);
  throw BadValue(flag, *text, "one of " + Join(choices));
}

std::optional<std::string> ChoiceFlag::Read(const Given& given) const {
  const std::vector<std::string_view> words = Split(choices, '|');
  return Choose(*this, OnlyValue(*this, given), {words.begin(), words.end()});
}

std::optional<int64_t> IntegerFlag::Read(const Given& given) const {
  const std::optional<std::string> text = OnlyValue(*this, given);
  if (!text) return std::nullopt;
  const std::optional<int64_t> number = ParseInt(Trim(*text));
  if (number && *number >= min && *number <= max) return number;
  const std::string to = max == INT64_MAX ? "" : fmt::format(" up to {}", max);
  throw BadValue(*this, *text, fmt::format("a whole number from {}{}", min, to));
}

std::optional<double> NumberFlag::Read(const Given& given) const {
  const std::optional<std::string> text = OnlyValue(*this, given);
  if (!text) return std::nullopt;
  const std::optional<double> number = ParseDouble(Trim(*text));
  if (number && std::isfinite(*number) && *number >= 0) return number;
  throw BadValue(*this, *text, "a number from 0");
}

std::optional<uint64_t> SizeFlag::Read(const Given& given) const {
  const std::optional<std::string> text = OnlyValue(*this, given);
  if (!text) return std::nullopt;
  if (const std::optional<uint64_t> size = ParseSize(*text)) return size;
  throw BadValue(*this, *text, "a size such as 4096, 64MiB or 1.5GiB");
}

void Options::Add(std::string_view name, std::string value) {
  given_[std::string(name)].push_back(std::move(value));
}

const Given& Options::All(const Flag& flag) const {
  static const Given none;
  const auto found = given_.find(flag.name);
  return found == given_.end() ? none : found->second;
}

}  // namespace tfdig
