// Small operations on text.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig {

std::vector<std::string_view> Split(std::string_view text, char separator);
// Whether `word` is among `words`, which are separated by spaces.
bool HasWord(std::string_view words, std::string_view word);
std::string_view Trim(std::string_view text);
// `text` itself, if it does not end so.
std::string WithoutSuffix(std::string_view text, std::string_view suffix);
std::string Lower(std::string_view text);
std::string Join(const std::vector<std::string>& parts, std::string_view separator = ", ");
// As Join, but past `most` parts it ends "and 3 more".
std::string JoinSome(const std::vector<std::string>& parts, size_t most = 10);
// "1 tensor", "2,048 tensors"
std::string Counted(uint64_t count, std::string_view noun);
// "1,234,567"
std::string WithCommas(uint64_t count);
// "512 B", "1.50 MiB"
std::string HumanBytes(uint64_t bytes);
// "850 ns", "1.25 ms"
std::string HumanMicros(double micros);

// Each takes the whole text, or gives nothing.
std::optional<int64_t> ParseInt(std::string_view text);
std::optional<double> ParseDouble(std::string_view text);
// Bytes, or a number with KiB, MiB, GiB or TiB (or K, M, G, T), or the decimal KB, MB, GB or TB.
std::optional<uint64_t> ParseSize(std::string_view text);

// Up to `most` of `names` that resemble `wanted`, nearest first.
std::vector<std::string> NearNames(std::string_view wanted, const std::vector<std::string>& names,
                                   size_t most = 3);
// "did you mean 'a' or 'b'?", or empty if nothing is near.
std::string DidYouMean(std::string_view wanted, const std::vector<std::string>& names);

}  // namespace tfdig
