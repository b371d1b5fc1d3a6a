#include "tfdig/memory/log/order.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <string>

namespace tfdig::memory {
namespace {

// A prefix is short, unless a progress bar or a long line's other text is in it.
std::string NearPrefix(const LogLine& line) {
  constexpr size_t kLongest = 300;
  return std::string(line.prefix.substr(Excess(line.prefix.size(), kLongest)));
}

// Whether a report would print `b` straight after `a`.
bool Follows(const LogLine& a, const LogLine& b) {
  if (a.as<BinLine>() && b.as<BinLine>()) return a.as<BinLine>()->bin + 1 == b.as<BinLine>()->bin;
  const auto* lower = a.as<ChunkLine>();
  const auto* higher = b.as<ChunkLine>();
  return lower && higher && lower->address + lower->size == higher->address;
}

// Positive if most bins and chunks ascend.
int64_t DirectionOfLists(const std::vector<LogLine>& lines) {
  int64_t votes = 0;
  for (size_t i = 1; i < lines.size(); ++i) {
    votes += int{Follows(lines[i - 1], lines[i])} - int{Follows(lines[i], lines[i - 1])};
  }
  return votes;
}

int64_t DirectionOfClocks(const std::vector<LogLine>& lines) {
  static const RE2 clock_pattern(R"((\d\d:\d\d:\d+\.\d+))", RE2::Latin1);
  int64_t votes = 0;
  std::string last;
  for (const LogLine& line : lines) {
    std::string clock;
    if (line.stage() == Stage::kNone) continue;
    if (!RE2::PartialMatch(NearPrefix(line), clock_pattern, &clock)) continue;
    if (clock.size() == last.size()) votes += int{clock > last} - int{clock < last};
    last = std::move(clock);
  }
  return votes;
}

// A viewer that reverses whole entries leaves "Stats:" above its figures, so that reversing every
// line has put it below them.
void RestoreStats(std::vector<LogLine>& lines) {
  for (auto stats = lines.begin(); stats != lines.end(); ++stats) {
    if (!stats->as<StatsLine>()) continue;
    auto first = stats;
    while (first != lines.begin() && first[-1].as<FigureLine>()) --first;
    std::reverse(first, stats + 1);
  }
}

// Whether some report goes back on itself, or begins before the last one has ended.
bool IsOutOfOrder(const std::vector<LogLine>& lines) {
  const LogLine* last = nullptr;
  for (const LogLine& line : lines) {
    if (line.stage() == Stage::kNone) continue;
    if (last != nullptr) {
      const bool is_list =
          line.stage() == Stage::kChunks || line.stage() == Stage::kSummary || Follows(*last, line);
      const bool goes_on =
          line.stage() > last->stage() || (line.stage() == last->stage() && is_list);
      const bool begins = line.stage() == Stage::kHeading && last->stage() >= Stage::kBar;
      if (!goes_on && !begins) return true;
    }
    last = &line;
  }
  return false;
}

// The prefix up to the source file, without what changes from line to line. That leaves a worker's
// label and a thread's number.
std::string WriterOf(const LogLine& line) {
  static const RE2 changing(R"(\d{4}-\d\d-\d\d[T ]?|\d\d:\d\d:\d+(?:[.,]\d+)?Z?:?|[IWE]\d{4} |)"
                            R"(\b[IWE] |\S*\.cc:\d+\].*|\S*[/\\]$|\s+)",
                            RE2::Latin1);
  std::string writer = NearPrefix(line);
  RE2::GlobalReplace(&writer, changing, "");
  return writer;
}

// Numbers the writers in order of appearance.
class Writers {
 public:
  void Expect(const std::string& name) { numbers_.emplace(name, kUnseen); }
  size_t size() const { return numbers_.size(); }

  size_t Assign(const LogLine& line, const std::string& name) {
    const auto known = line.as<FigureLine>() ? StatsWriter(name) : Resembling(name);
    // An exception's line has no prefix of the log, and stays with the line before it.
    if (known == numbers_.end()) return line.stage() == Stage::kNone ? last_ : last_ = count_++;
    if (known->second == kUnseen) known->second = count_++;
    if (line.as<StatsLine>()) {
      std::erase(stats_writers_, known);
      stats_writers_.push_back(known);
    }
    return last_ = known->second;
  }

 private:
  using Entry = std::map<std::string, size_t>::iterator;
  static constexpr size_t kUnseen = SIZE_MAX;

  // A figure's line has the worker's label, but not the thread's number.
  Entry StatsWriter(const std::string& name) {
    const auto found = std::find_if(stats_writers_.rbegin(), stats_writers_.rend(),
                                    [&](Entry writer) { return writer->first.starts_with(name); });
    return found == stats_writers_.rend() ? numbers_.end() : *found;
  }

  // A progress bar may come before the prefix.
  Entry Resembling(const std::string& name) {
    if (const auto same = numbers_.find(name); same != numbers_.end()) return same;
    return std::ranges::find_if(numbers_, [&](const auto& writer) {
      return !writer.first.empty() && name.ends_with(writer.first);
    });
  }

  std::map<std::string, size_t> numbers_;
  std::vector<Entry> stats_writers_;  // the latest last
  size_t count_ = 0;
  size_t last_ = 0;
};

}  // namespace

bool PutOldestFirst(std::vector<LogLine>& lines) {
  int64_t direction = DirectionOfLists(lines);
  if (direction == 0) direction = DirectionOfClocks(lines);
  if (direction >= 0) return false;
  std::ranges::reverse(lines);
  RestoreStats(lines);
  return true;
}

void SeparateWriters(std::vector<LogLine>& lines) {
  constexpr size_t kMostWriters = 256;
  if (!IsOutOfOrder(lines)) return;
  Writers writers;
  std::vector<std::string> names;
  for (const LogLine& line : lines) {
    names.push_back(WriterOf(line));
    if (line.as<BinLine>() || line.as<ChunkLine>() || line.as<BarLine>()) {
      writers.Expect(names.back());
    }
    if (writers.size() > kMostWriters) return;
  }
  if (writers.size() < 2) return;
  std::map<size_t, std::vector<LogLine>> by_writer;
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t writer = writers.Assign(lines[i], names[i]);
    by_writer[writer].push_back(std::move(lines[i]));
  }
  lines.clear();
  for (auto& [writer, own] : by_writer) std::ranges::move(own, std::back_inserter(lines));
}

}  // namespace tfdig::memory
