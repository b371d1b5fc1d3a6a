#include "tfdig/report/section.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostProblemsShown = 10;
constexpr size_t kMostColumnsInHalf = 6;

}  // namespace

void Section::AddPanel(std::string_view title, const Html& content, Width width) {
  if (content.empty()) return;
  body_.Add("<div class='pane{}'>", width == Width::kWhole ? " whole" : "");
  if (!title.empty()) body_.Add("<h3>{}</h3>", title);
  body_.Add("{}</div>\n", content);
}

void Section::AddTable(Table table, const CellDrawers& drawers, const Html& footer) {
  if (table.rows.empty()) return;
  const uint64_t all = table.rows.size() + table.left_out;
  table.rows.resize(std::min(table.rows.size(), most_rows()));
  if (is_full() && table.rows.size() < all) {
    Note(fmt::format("The table \"{}\" has the first {} of {} rows.", table.title,
                     WithCommas(table.rows.size()), WithCommas(all)));
  }
  AddPanel(
      TitleOfPart(table.title, table.rows.size(), all),
      Html("{}{}", TableHtml(table, drawers, is_full()), footer),
      table.columns.size() > kMostColumnsInHalf || IsWide(table) ? Width::kWhole : Width::kHalf);
}

void Section::AddText(const Text& text) {
  constexpr std::string_view kTones[] = {"plain", "good", "warning", "bad"};
  if (text.lines.empty() || text.is_sketch) return;
  body_.Add("<div class='remark {}'>", kTones[static_cast<int>(text.tone)]);
  if (!text.title.empty()) body_.Add("<h3>{}</h3>", text.title);
  for (const std::string& line : text.lines) body_.Add("<p>{}</p>", Prose(line));
  body_.Add("</div>\n");
}

void Section::Add(const Block& block) {
  if (const auto* text = std::get_if<Text>(&block)) AddText(*text);
  if (const auto* facts = std::get_if<Facts>(&block)) AddBare(FactsHtml(*facts));
  const auto* table = std::get_if<Table>(&block);
  if (table != nullptr && !table->is_sketch) AddTable(*table);
}

void Section::AddFactsAndTexts(const Findings& findings) {
  for (const Block& block : findings.view) {
    if (!std::holds_alternative<Table>(block)) Add(block);
  }
}

void Section::AddTables(const Findings& findings, const CellDrawers& drawers) {
  for (const Block& block : findings.view) {
    const auto* table = std::get_if<Table>(&block);
    if (table != nullptr && !table->is_sketch) AddTable(*table, drawers);
  }
}

void Section::AddAll(const Findings& findings) {
  for (const Block& block : findings.view) Add(block);
  damaged_ |= findings.exit_status != 0;
}

void Section::Note(std::string sentence) {
  if (std::ranges::find(notes_, sentence) == notes_.end()) notes_.push_back(std::move(sentence));
}

OnDamage Section::DamageReporter() {
  return [this](const Problem& problem) {
    damaged_ = true;
    if (++problem_count_ <= kMostProblemsShown) problems_.Add("<p>{}</p>", problem.ToString());
  };
}

Html Section::Finish() const {
  Html html("<h2><span class='kind'>{}</span> {}</h2><div class='panes'>\n", kind_, title_);
  if (problem_count_ > 0) {
    html.Add("<div class='remark bad'><h3>Damage</h3>{}", problems_);
    if (problem_count_ > kMostProblemsShown) {
      html.Add("<p>and {} more, which <code>tfdig verify</code> names</p>",
               WithCommas(problem_count_ - kMostProblemsShown));
    }
    html.Add("</div>");
  }
  html.Add("{}</div><ul class='notes'>", body_);
  for (const std::string& note : notes_) html.Add("<li>{}</li>", Prose(note));
  if (notes_.empty() && is_full()) html.Add("<li>Nothing was sampled or merged.</li>");
  return html.Add("</ul>");
}

std::string ColourClass(size_t colour) { return fmt::format("c{}", std::min(colour, kColours)); }

Html LegendHtml(const std::vector<LegendEntry>& entries) {
  Html html("<ul class='key'>");
  for (const auto& [colour, name] : entries) {
    html.Add("<li><i class='{}'></i>{}</li>", colour, name);
  }
  return html.Add("</ul>");
}

}  // namespace tfdig::report
