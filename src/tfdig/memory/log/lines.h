// The allocator's messages, as found in text. Their views point into that text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "tfdig/heap.h"
#include "tfdig/memory/log/pattern.h"

namespace tfdig::memory {

// A report prints its lines in this order.
enum class Stage {
  kHeading,
  kDumpFor,
  kBins,
  kBinFor,
  kChunks,
  kSummary,
  kPool,
  kStats,
  kBar,
  kClosing,
  kNone,  // no part of a report's order
};

struct HeadingLine {
  static constexpr Stage kStage = Stage::kHeading;
  std::string_view allocator;
  Amount request;
  std::string_view op;
};

struct DumpForLine {
  static constexpr Stage kStage = Stage::kDumpFor;
  std::string_view allocator;
};

struct BinLine {
  static constexpr Stage kStage = Stage::kBins;
  int bin = 0;
  uint64_t chunks = 0;
  uint64_t chunks_in_use = 0;

  bool operator==(const BinLine&) const = default;
};

struct BinForLine {
  static constexpr Stage kStage = Stage::kBinFor;
  Amount request;
};

struct RegionLine {
  static constexpr Stage kStage = Stage::kChunks;
};

struct ChunkLine {
  static constexpr Stage kStage = Stage::kChunks;
  uint64_t address = 0;
  uint64_t size = 0;
  bool in_use = false;
  std::string_view op;
  uint64_t action_count = 0;
  uint64_t step_id = 0;
  std::string_view tag;  // under spatial partitioning
};

struct SummaryLine {
  static constexpr Stage kStage = Stage::kSummary;
};

struct PoolLine {
  static constexpr Stage kStage = Stage::kPool;
  Amount pool;
  Amount limit;
  Amount unclaimed;  // the limit less the pool

  bool operator==(const PoolLine&) const = default;
};

struct StatsLine {
  static constexpr Stage kStage = Stage::kStats;
};

enum class Figure { kLimit, kInUse, kPeak, kAllocations, kLargestAllocation };
constexpr size_t kFigureCount = 5;

// One of the lines under "Stats:". Other programs print their like, so it begins nothing.
struct FigureLine {
  static constexpr Stage kStage = Stage::kNone;
  Figure figure = Figure::kLimit;
  Amount amount;
};

struct BarLine {
  static constexpr Stage kStage = Stage::kBar;
  std::string_view bar;  // empty for an empty pool
};

// The heading of the oldest releases, which comes last.
struct ClosingLine {
  static constexpr Stage kStage = Stage::kClosing;
  Amount request;
};

// A refusal that was no failure, or without a request, a garbage collection.
struct WarningLine {
  static constexpr Stage kStage = Stage::kNone;
  std::string_view allocator;
  std::optional<Amount> request;
};

// A failure that the allocator repeats after its report, or gives without one.
struct ErrorLine {
  static constexpr Stage kStage = Stage::kNone;
  std::string_view allocator;
  Amount request;
};

// Any message of the table in messages.cc.
struct MentionLine : Mention {
  static constexpr Stage kStage = Stage::kNone;
};

struct LogLine {
  using Content = std::variant<HeadingLine, DumpForLine, BinLine, BinForLine, RegionLine, ChunkLine,
                               SummaryLine, PoolLine, StatsLine, FigureLine, BarLine, ClosingLine,
                               WarningLine, ErrorLine, MentionLine>;

  Content content;
  std::string_view prefix;  // what precedes the message on its line
  size_t length = 0;        // of the text that was understood

  Stage stage() const {
    return std::visit([](const auto& line) { return line.kStage; }, content);
  }
  template <typename T>
  const T* as() const {
    return std::get_if<T>(&content);
  }
};

// Finds the messages anywhere in `text`. A line end counts as a blank, so it reads messages that
// were wrapped between words, and those that lost their line ends.
std::vector<LogLine> ParseLogLines(std::string_view text);

}  // namespace tfdig::memory
