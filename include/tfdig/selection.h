// Choosing tensors and columns by regular expressions. Both classes are immutable and thread-safe.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace tfdig {

// RE2 syntax. It matches anywhere in a name. Thread-safe.
class Pattern {
 public:
  // Throws a usage error that names `flag` if `text` is no expression.
  Pattern(std::string_view text, std::string_view flag);

  const std::string& text() const;
  bool Matches(std::string_view name) const;
  // Replaces the first match, if any. `rewrite` may use \1.
  std::string Replace(std::string name, std::string_view rewrite) const;

 private:
  std::shared_ptr<const re2::RE2> expression_;
};

// What --select and --exclude keep: with no --select, everything that is not excluded.
class Selection {
 public:
  Selection() = default;
  explicit Selection(const std::vector<std::string>& select,
                     const std::vector<std::string>& exclude = {});

  bool keeps_all() const { return select_.empty() && exclude_.empty(); }
  // An expression counts if it matches either name. `alias` may be empty.
  bool Keeps(std::string_view name, std::string_view alias = {}) const;
  bool Excludes(std::string_view name) const;
  // Throws the usage error for a selection that kept no `noun`, quoting the expressions.
  [[noreturn]] void ThrowFruitless(std::string_view file, std::string_view noun) const;

 private:
  std::vector<Pattern> select_;
  std::vector<Pattern> exclude_;
};

}  // namespace tfdig
