#include "tfdig/verbs/findings.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig {

void Table::SpareTerminal(size_t from, size_t to) {
  unprinted.resize(rows.size());
  for (size_t i = from; i < std::min(to, rows.size()); ++i) unprinted[i] = true;
}

std::string TitleOfPart(const std::string& title, uint64_t shown, uint64_t all) {
  if (shown >= all) return title;
  const std::string part = fmt::format("{} of {}", WithCommas(shown), WithCommas(all));
  return title.empty() ? part : fmt::format("{} ({})", title, part);
}

Findings Findings::Listing(Table table) {
  Findings findings;
  findings.is_listing = true;
  findings.Add(std::move(table));
  return findings;
}

Findings& Findings::Add(Block block) {
  view.push_back(std::move(block));
  return *this;
}

Findings& Findings::Say(std::string line, Tone tone) {
  const Text* last = view.empty() ? nullptr : std::get_if<Text>(&view.back());
  if (last == nullptr || !last->title.empty() || last->tone != tone) Add(Text{.tone = tone});
  std::get<Text>(view.back()).lines.push_back(std::move(line));
  return *this;
}

std::vector<Column> StatsColumns() {
  return {{"name"},
          {"count", Unit::kCount},
          {"min"},
          {"max"},
          {"mean"},
          {"std"},
          {"zeros", Unit::kCount},
          {"nan", Unit::kCount},
          {"inf", Unit::kCount}};
}

}  // namespace tfdig
