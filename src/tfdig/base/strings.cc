#include "tfdig/base/strings.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include "tfdig/base/bytes.h"

namespace tfdig {
namespace {

template <typename Number>
std::optional<Number> ParseWhole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<uint64_t> UnitOfSize(std::string_view unit) {
  if (unit.empty() || unit == "b") return 1;
  const size_t power = std::string_view("kmgt").find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (power == std::string_view::npos) return std::nullopt;
  if (rest.empty() || rest == "ib" || rest == "i") return uint64_t{1} << (10 * (power + 1));
  if (rest == "b") return static_cast<uint64_t>(std::pow(1000, power + 1));
  return std::nullopt;
}

std::string ThreeDigits(double number, std::string_view unit) {
  const double size = std::abs(number);
  return fmt::format("{:.{}f} {}", number, size < 9.995 ? 2 : size < 99.95 ? 1 : 0, unit);
}

// Levenshtein's, or more than `bound` once that is certain.
size_t EditDistance(std::string_view a, std::string_view b, size_t bound) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a = a.substr(1), b = b.substr(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  constexpr size_t kLongest = 512;
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > bound) return bound + 1;
  if (std::max(a.size(), b.size()) > kLongest) return bound + 1;
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = std::exchange(row[j], best);
    }
    if (*std::min_element(row.begin(), row.end()) > bound) return bound + 1;
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

bool HasWord(std::string_view words, std::string_view word) {
  const std::vector<std::string_view> all = Split(words, ' ');
  return std::find(all.begin(), all.end(), word) != all.end();
}

std::string_view Trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string WithoutSuffix(std::string_view text, std::string_view suffix) {
  if (text.ends_with(suffix)) text.remove_suffix(suffix.size());
  return std::string(text);
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text.append(i == 0 ? "" : separator).append(parts[i]);
  return text;
}

std::string JoinSome(const std::vector<std::string>& parts, size_t most) {
  if (parts.size() <= most) return Join(parts);
  return fmt::format("{} and {} more", Join({parts.begin(), parts.begin() + most}),
                     WithCommas(parts.size() - most));
}

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(count), noun, count == 1 ? "" : "s");
}

std::string WithCommas(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string HumanBytes(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const int power = (std::bit_width(bytes) - 1) / 10;
  return ThreeDigits(std::ldexp(static_cast<double>(bytes), -10 * power), kUnits[power - 1]);
}

std::string HumanMicros(double micros) {
  const double size = std::abs(micros);
  if (size == 0) return "0";
  if (size < 1) return fmt::format("{:.0f} ns", micros * 1e3);
  if (size < 1e3) return ThreeDigits(micros, "us");
  if (size < 1e6) return ThreeDigits(micros / 1e3, "ms");
  return ThreeDigits(micros / 1e6, "s");
}

std::optional<int64_t> ParseInt(std::string_view text) { return ParseWhole<int64_t>(text); }
std::optional<double> ParseDouble(std::string_view text) { return ParseWhole<double>(text); }

std::optional<uint64_t> ParseSize(std::string_view text) {
  text = Trim(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  const std::optional<uint64_t> unit = UnitOfSize(Lower(Trim(text.substr(digits.size()))));
  if (!unit) return std::nullopt;
  if (const std::optional<int64_t> whole = ParseInt(digits)) {
    int64_t bytes = 0;
    if (__builtin_mul_overflow(*whole, *unit, &bytes)) return std::nullopt;
    return bytes;
  }
  const std::optional<double> number = ParseDouble(digits);
  if (!number || *unit == 1 || *number * static_cast<double>(*unit) >= 0x1p63) return std::nullopt;
  return static_cast<uint64_t>(*number * static_cast<double>(*unit));
}

std::vector<std::string> NearNames(std::string_view wanted, const std::vector<std::string>& names,
                                   size_t most) {
  const std::string sought = Lower(wanted);
  const size_t bound = std::max<size_t>(std::min<size_t>(2, sought.size() / 2), sought.size() / 3);
  std::vector<std::pair<size_t, const std::string*>> near;
  for (const std::string& name : names) {
    const std::string lower = Lower(name);
    const size_t distance = EditDistance(sought, lower, bound);
    // A scope added or dropped makes a name far in letters, and still the one that is meant.
    const bool nested = std::min(sought.size(), lower.size()) >= 3 &&
                        (lower.find(sought) != lower.npos || sought.find(lower) != lower.npos);
    const size_t extra =
        std::max(sought.size(), lower.size()) - std::min(sought.size(), lower.size());
    if (nested) {
      near.emplace_back(std::min(distance, size_t{1}) * 1000 + extra, &name);
    } else if (distance <= bound) {
      near.emplace_back(distance * 1000, &name);
    }
  }
  std::stable_sort(near.begin(), near.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<std::string> nearest;
  for (size_t i = 0; i < std::min(most, near.size()); ++i) nearest.push_back(*near[i].second);
  return nearest;
}

std::string DidYouMean(std::string_view wanted, const std::vector<std::string>& names) {
  const std::vector<std::string> near = NearNames(wanted, names);
  return near.empty() ? "" : fmt::format("did you mean '{}'?", Join(near, "' or '"));
}

}  // namespace tfdig
