#include <re2/re2.h>

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/selection.h"

namespace tfdig {
namespace {

re2::StringPiece PieceOf(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Pattern::Pattern(std::string_view text, std::string_view flag)
    : expression_(std::make_shared<RE2>(PieceOf(text), RE2::Quiet)) {
  if (!expression_->ok()) {
    throw Usage(
        fmt::format("{} '{}' is no regular expression: {}", flag, text, expression_->error()),
        "write .* for any text, and put \\ before a character such as [ or (");
  }
}

const std::string& Pattern::text() const { return expression_->pattern(); }

bool Pattern::Matches(std::string_view name) const {
  return RE2::PartialMatch(PieceOf(name), *expression_);
}

std::string Pattern::Replace(std::string name, std::string_view rewrite) const {
  if (std::string error; !expression_->CheckRewriteString(PieceOf(rewrite), &error)) {
    throw Usage(fmt::format("'{}' cannot replace '{}': {}", rewrite, text(), error));
  }
  RE2::Replace(&name, *expression_, PieceOf(rewrite));
  return name;
}

Selection::Selection(const std::vector<std::string>& select,
                     const std::vector<std::string>& exclude) {
  for (const std::string& text : select) select_.emplace_back(text, "--select");
  for (const std::string& text : exclude) exclude_.emplace_back(text, "--exclude");
}

bool Selection::Keeps(std::string_view name, std::string_view alias) const {
  const auto matches = [&](const Pattern& pattern) {
    return pattern.Matches(name) || (!alias.empty() && pattern.Matches(alias));
  };
  return (select_.empty() || std::any_of(select_.begin(), select_.end(), matches)) &&
         std::none_of(exclude_.begin(), exclude_.end(), matches);
}

void Selection::ThrowFruitless(std::string_view file, std::string_view noun) const {
  std::vector<std::string> flags;
  for (const Pattern& pattern : select_) flags.push_back("--select '" + pattern.text() + "'");
  for (const Pattern& pattern : exclude_) flags.push_back("--exclude '" + pattern.text() + "'");
  throw Error(ErrorCode::kUsage, {.file = std::string(file),
                                  .cause = fmt::format("{} leaves no {}", Join(flags, " "), noun),
                                  .way_out = "`tfdig ls` lists the names"});
}

bool Selection::Excludes(std::string_view name) const {
  return std::ranges::any_of(exclude_,
                             [&](const Pattern& pattern) { return pattern.Matches(name); });
}

}  // namespace tfdig
