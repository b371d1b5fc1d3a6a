// The flags of one call.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig {

// Declared by the kind, target or verb that reads it. A flag that nothing in a call declares is
// refused, so none is ever silently ignored.
struct Flag {
  std::string_view name;   // without dashes
  std::string_view value;  // such as "REGEX"; empty for a switch
  std::string_view verbs;  // separated by spaces; empty for every verb that reaches the declarer
  std::string_view help;
  bool repeats = false;
  bool names_input = false;  // its value is a file that is read, so no output may replace it

  bool AppliesTo(std::string_view verb) const;
};

// The getters throw a usage error that names the flag if its value is malformed.
class Options {
 public:
  using Map = std::map<std::string, std::vector<std::string>, std::less<>>;

  void Add(std::string_view name, std::string value = {});

  bool Has(std::string_view name) const;
  const std::vector<std::string>& All(std::string_view name) const;
  std::optional<std::string> Text(std::string_view name) const;
  // One of `choices`, which are lower-case, given in any case.
  std::optional<std::string> Choice(std::string_view name,
                                    const std::vector<std::string>& choices) const;
  std::optional<int64_t> Integer(std::string_view name, int64_t min = 0,
                                 int64_t max = INT64_MAX) const;
  // Finite and not negative.
  std::optional<double> Number(std::string_view name) const;
  std::optional<uint64_t> Size(std::string_view name) const;

  const Map& given() const { return given_; }

 private:
  Map given_;
};

}  // namespace tfdig
