#include "tfdig/artifact/options.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

Error BadValue(std::string_view name, std::string_view value, std::string_view wanted) {
  return Usage(fmt::format("--{} takes {}, not '{}'", name, wanted, value));
}

}  // namespace

bool Flag::AppliesTo(std::string_view verb) const { return verbs.empty() || HasWord(verbs, verb); }

void Options::Add(std::string_view name, std::string value) {
  given_[std::string(name)].push_back(std::move(value));
}

bool Options::Has(std::string_view name) const { return given_.contains(name); }

const std::vector<std::string>& Options::All(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = given_.find(name);
  return found == given_.end() ? none : found->second;
}

std::optional<std::string> Options::Text(std::string_view name) const {
  const std::vector<std::string>& values = All(name);
  if (values.empty()) return std::nullopt;
  if (values.size() > 1)
    throw Usage(fmt::format("--{} is given {} times, but counts once here", name, values.size()));
  return values.front();
}

std::optional<std::string> Options::Choice(std::string_view name,
                                           const std::vector<std::string>& choices) const {
  const std::optional<std::string> text = Text(name);
  if (!text) return std::nullopt;
  if (std::find(choices.begin(), choices.end(), Lower(*text)) == choices.end()) {
    throw BadValue(name, *text, "one of " + Join(choices));
  }
  return Lower(*text);
}

std::optional<int64_t> Options::Integer(std::string_view name, int64_t min, int64_t max) const {
  const std::optional<std::string> text = Text(name);
  if (!text) return std::nullopt;
  const std::optional<int64_t> number = ParseInt(Trim(*text));
  if (number && *number >= min && *number <= max) return number;
  const std::string from = min == INT64_MIN ? "" : fmt::format(" from {}", min);
  const std::string to = max == INT64_MAX ? "" : fmt::format(" up to {}", max);
  throw BadValue(name, *text, "a whole number" + from + to);
}

std::optional<double> Options::Number(std::string_view name) const {
  const std::optional<std::string> text = Text(name);
  if (!text) return std::nullopt;
  const std::optional<double> number = ParseDouble(Trim(*text));
  if (number && std::isfinite(*number) && *number >= 0) return number;
  throw BadValue(name, *text, "a number from 0");
}

std::optional<uint64_t> Options::Size(std::string_view name) const {
  const std::optional<std::string> text = Text(name);
  if (!text) return std::nullopt;
  if (const std::optional<uint64_t> size = ParseSize(*text)) return size;
  throw BadValue(name, *text, "a size such as 4096, 64MiB or 1.5GiB");
}

}  // namespace tfdig
