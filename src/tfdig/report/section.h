// What a page says about one input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/report/html.h"
#include "tfdig/report/table.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::report {

// The compact form is for a notebook: it is short, cheap to make, and needs no script.
enum class Form { kCompact, kFull };
enum class Width { kHalf, kWhole };

class Section {
 public:
  // `side` is "A" or "B" for one of two inputs that are compared.
  Section(std::string_view kind, const std::string& title, Form form, std::string_view side = {})
      : kind_(kind),
        side_(side),
        title_(side.empty() ? title : side_ + ": " + title),
        form_(form) {}

  const std::string& kind() const { return kind_; }
  const std::string& title() const { return title_; }
  const std::string& side() const { return side_; }
  bool is_full() const { return form_ == Form::kFull; }
  bool is_damaged() const { return damaged_; }
  const std::vector<std::string>& notes() const { return notes_; }
  size_t most_rows() const { return is_full() ? 2000 : 8; }

  // As wide as the section, with no frame.
  void AddBare(const Html& html) { body_ += html; }
  void AddPanel(std::string_view title, const Html& content, Width width);
  // Past most_rows(), it says what it leaves out.
  void AddTable(Table table, const CellDrawers& drawers = {}, const Html& footer = {});
  // These pass over sketches, for which the caller draws something better.
  void Add(const Block& block);
  void AddFactsAndTexts(const Findings& findings);
  void AddTables(const Findings& findings, const CellDrawers& drawers = {});
  // Takes over the exit status too.
  void AddAll(const Findings& findings);

  // Says what was sampled or merged.
  void Note(std::string sentence);
  // Shows the first few problems. The section must outlive it.
  OnDamage DamageReporter();

  Html Finish() const;

 private:
  void AddText(const Text& text);

  std::string kind_;
  std::string side_;
  std::string title_;
  Form form_;
  Html body_;
  Html problems_;
  size_t problem_count_ = 0;
  bool damaged_ = false;
  std::vector<std::string> notes_;
};

// The class of one of the colours that tell things apart, which are grey from kColours on.
constexpr size_t kColours = 7;
std::string ColourClass(size_t colour);

struct LegendEntry {
  std::string colour;  // a class
  std::string name;
};
Html LegendHtml(const std::vector<LegendEntry>& entries);

}  // namespace tfdig::report
