// What a verb found, before it is printed for people or programs.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "tfdig/base/value.h"

namespace tfdig {

// How people are shown a raw value.
enum class Unit {
  kPlain,
  kCount,    // 1,234
  kBytes,    // 1.50 MiB
  kGrowth,   // bytes, as +1.50 MiB or "none"
  kMicros,   // 1.25 ms
  kShare,    // a fraction, as 12.5%
  kBar,      // a fraction, as a bar and a percentage
  kAddress,  // hexadecimal
};

struct Column {
  std::string key;
  Unit unit = Unit::kPlain;
  std::string heading;       // the key, if empty
  bool names_group = false;  // a terminal prints such cells only where one differs from those above
};

// Each row is an object. Programs get the rows whole; people see the members that `columns` names,
// less the columns that are null throughout.
struct Table {
  std::string title;
  std::vector<Column> columns;
  Value::Array rows;
  uint64_t left_out = 0;        // how many more rows there would be
  std::vector<bool> unprinted;  // by row
  bool is_sketch = false;       // a report draws this in its own way, and more fully

  // A terminal has no room for these rows, and says how many it prints. A report has them all.
  void SpareTerminal(size_t from, size_t to = SIZE_MAX);
};

struct Fact {
  std::string label;
  Value value;  // a null one is not shown
  Unit unit = Unit::kPlain;
};

struct Facts {
  std::string title;
  std::vector<Fact> items;
};

enum class Tone { kPlain, kGood, kWarning, kBad };

// Lines printed as they are: sentences, or a picture made of characters.
struct Text {
  std::string title;
  std::vector<std::string> lines;
  Tone tone = Tone::kPlain;
  bool is_sketch = false;  // as for a table
};

using Block = std::variant<Text, Facts, Table>;

template <typename TextOrTable>
TextOrTable AsSketch(TextOrTable block) {
  block.is_sketch = true;
  return block;
}

// "Devices (9 of 12)", or the title alone if all are shown.
std::string TitleOfPart(const std::string& title, uint64_t shown, uint64_t all);

struct Findings {
  Value data;               // what --json prints; null for nothing
  std::vector<Block> view;  // what people see; a block with no content is left out
  bool is_listing = false;  // --json prints the rows of the first table instead of `data`
  int exit_status = 0;

  static Findings Listing(Table table);

  Findings& Add(Block block);
  // Adds a line, to the last block if that is untitled text of the same tone.
  Findings& Say(std::string line, Tone tone = Tone::kPlain);
};

// "name", and the figures of NumberStats.
std::vector<Column> StatsColumns();

}  // namespace tfdig
