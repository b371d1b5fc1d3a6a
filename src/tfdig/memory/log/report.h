// The lines of one failure, and the heap that they vouch for.
#pragma once

#include <array>
#include <optional>

#include "tfdig/heap.h"
#include "tfdig/memory/log/lines.h"

namespace tfdig::memory {

class Report {
 public:
  // Whether `line`, which has a stage, cannot be a later line of this report.
  bool IsPast(const LogLine& line) const;
  bool has_heading() const { return has_heading_; }
  bool has_ended() const { return stage_ >= Stage::kStats; }
  bool is_mixed() const { return mixed_; }

  // For what other messages tell of this failure.
  Heap& heap() { return heap_; }

  void Add(const LogLine& line);
  // Lines of another report are among its own, so only its heading can be believed.
  void MarkMixed() { mixed_ = true; }
  void MarkReversed() { reversed_ = true; }

  struct Result {
    Heap heap;
    std::string flaw;  // why its list of chunks is unsound, or empty
  };
  Result Finish() &&;

 private:
  void Take(const HeadingLine& line);
  void Take(const DumpForLine& line);
  void Take(const BinLine& line);
  void Take(const BinForLine& line);
  void Take(const RegionLine& line);
  void Take(const ChunkLine& line);
  void Take(const PoolLine& line);
  void Take(const FigureLine& line);
  void Take(const BarLine& line);
  void Take(const ClosingLine& line);
  void Take(const ErrorLine& /*line*/) {}
  void Take(const MentionLine& /*line*/) {}
  void Take(const SummaryLine& /*line*/) {}
  void Take(const StatsLine& /*line*/) {}
  void Take(const WarningLine& /*line*/) {}

  // A line may come twice, but then it says the same.
  template <typename T>
  void SetOnce(std::optional<T>& known, const T& value);
  void ConfirmRequest(Amount request);
  const std::optional<Amount>& figure(Figure which) const;

  void SortChunks();
  void SetFigures();
  bool ListIsComplete(uint64_t pool, uint64_t in_use) const;
  void AddUpChunks();
  void DropImpossibleFigures();
  Result FinishMixed();

  Heap heap_;
  std::string heading_op_;
  Stage stage_ = Stage::kHeading;
  bool has_heading_ = false;
  bool has_info_ = false;
  bool mixed_ = false;
  bool reversed_ = false;
  uint64_t regions_ = 0;
  bool has_central_gap_ = false;
  std::array<std::optional<BinLine>, kBinCount> bins_;
  std::optional<PoolLine> pool_line_;
  std::array<std::optional<Amount>, kFigureCount> figures_;
};

}  // namespace tfdig::memory
