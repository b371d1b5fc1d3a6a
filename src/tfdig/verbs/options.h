// The flags of one call.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig {

// Listed by the kind, target or verb that reads it. A flag that nothing in a call lists is refused,
// so none is ever silently ignored.
struct Flag {
  std::string_view name;   // without dashes
  std::string_view value;  // such as "REGEX"; empty for a switch
  std::string_view verbs;  // separated by spaces; empty for every verb that reaches the lister
  std::string_view help;
  bool repeats = false;
  bool names_input = false;  // its value is a file that is read, so no output may replace it

  bool AppliesTo(std::string_view verb) const;
  // The same flag as other verbs explain it.
  constexpr Flag For(std::string_view other_verbs, std::string_view other_help) const {
    return {name, value, other_verbs, other_help, repeats, names_input};
  }
};

// Each flag is declared once, as a constant of one of these types, and read as options[kFlag].
// Reading throws a usage error that names the flag if its value is malformed.
using Given = std::vector<std::string>;

struct Switch : Flag {
  static bool Read(const Given& given) { return !given.empty(); }
};

struct ListFlag : Flag {
  static const Given& Read(const Given& given) { return given; }
};

struct TextFlag : Flag {
  std::optional<std::string> Read(const Given& given) const;
};

// Lower-case choices, which may be given in any case. By default they are those in `value`.
struct ChoiceFlag : Flag {
  std::string_view choices = value;  // separated by "|"
  std::optional<std::string> Read(const Given& given) const;
};

struct IntegerFlag : Flag {
  int64_t min = 0;
  int64_t max = INT64_MAX;
  std::optional<int64_t> Read(const Given& given) const;
};

// Finite and not negative.
struct NumberFlag : Flag {
  std::optional<double> Read(const Given& given) const;
};

struct SizeFlag : Flag {
  std::optional<uint64_t> Read(const Given& given) const;
};

// For choices that are known only when the program runs.
std::optional<std::string> Choose(const Flag& flag, const std::optional<std::string>& text,
                                  const std::vector<std::string>& choices);

class Options {
 public:
  using Map = std::map<std::string, Given, std::less<>>;

  void Add(std::string_view name, std::string value = {});

  template <typename TypedFlag>
  decltype(auto) operator[](const TypedFlag& flag) const {
    return flag.Read(All(flag));
  }
  bool Has(const Flag& flag) const { return given_.contains(flag.name); }
  const Given& All(const Flag& flag) const;
  const Map& given() const { return given_; }

 private:
  Map given_;
};

}  // namespace tfdig
