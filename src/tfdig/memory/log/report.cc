#include "tfdig/memory/log/report.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/memory/log/account.h"

namespace tfdig::memory {

bool Report::IsPast(const LogLine& line) const {
  const auto* bin = line.as<BinLine>();
  const bool bins_restart = bin != nullptr && bin->bin == 0 && bins_[1].has_value();
  return line.stage() == Stage::kHeading || line.stage() < stage_ || bins_restart;
}

void Report::Add(const LogLine& line) {
  const Stage stage = line.stage();
  if (stage != Stage::kNone) stage_ = stage;
  has_info_ |= stage >= Stage::kDumpFor && stage <= Stage::kStats;
  std::visit([this](const auto& content) { this->Take(content); }, line.content);
}

template <typename T>
void Report::SetOnce(std::optional<T>& known, const T& value) {
  mixed_ |= known && *known != value;
  if (!known) known = value;
}

void Report::ConfirmRequest(Amount request) {
  if (!heap_.request) heap_.request = request.Rounded();
  mixed_ |= !AreAlike(*heap_.request, request.Rounded());
}

void Report::Take(const HeadingLine& line) {
  has_heading_ = true;
  heap_.allocator = line.allocator;
  heap_.request = line.request.Rounded();
  heap_.op = heading_op_ = line.op;
}

void Report::Take(const DumpForLine& line) {
  if (heap_.allocator.empty()) heap_.allocator = line.allocator;
  // The name may have been cut short.
  mixed_ |= !heap_.allocator.starts_with(line.allocator);
}

void Report::Take(const BinLine& line) { SetOnce(bins_[line.bin], line); }
void Report::Take(const BinForLine& line) { ConfirmRequest(line.request); }
void Report::Take(const RegionLine& /*line*/) { ++regions_; }
void Report::Take(const PoolLine& line) { SetOnce(pool_line_, line); }
void Report::Take(const BarLine& line) { heap_.occupancy = line.bar; }

void Report::Take(const ChunkLine& line) {
  heap_.chunks.push_back({line.address, line.size, line.in_use, 0, line.action_count, line.step_id,
                          std::string(line.op)});
  has_central_gap_ |= line.tag == "central_gap";
  heap_.partitioned |= line.tag == "central_gap" || line.tag == "upper";
}

void Report::Take(const FigureLine& line) {
  auto& known = figures_[static_cast<size_t>(line.figure)];
  if (stage_ == Stage::kStats && !known) known = line.amount;
}

void Report::Take(const ClosingLine& line) {
  ConfirmRequest(line.request);
  if (!has_heading_ && !heap_.request->exact()) heap_.request = line.request.Rounded();
}

const std::optional<Amount>& Report::figure(Figure which) const {
  return figures_[static_cast<size_t>(which)];
}

void Report::SortChunks() {
  auto& chunks = heap_.chunks;
  std::ranges::stable_sort(chunks, {}, &Chunk::address);
  chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  const auto overlap = [](const Chunk& a, const Chunk& b) {
    return b.address - a.address < a.size;
  };
  mixed_ |= std::ranges::adjacent_find(chunks, overlap) != chunks.end();
}

void Report::SetFigures() {
  if (figure(Figure::kLimit)) heap_.limit = figure(Figure::kLimit);
  heap_.in_use = figure(Figure::kInUse);
  heap_.peak = figure(Figure::kPeak);
  heap_.largest_allocation = figure(Figure::kLargestAllocation);
  heap_.allocations = BytesOf(figure(Figure::kAllocations));
  if (pool_line_) {
    heap_.pool = pool_line_->pool;
    if (!heap_.limit || pool_line_->limit.exact()) heap_.limit = pool_line_->limit;
  }
}

bool Report::ListIsComplete(uint64_t pool, uint64_t in_use) const {
  if (heap_.pool && !heap_.pool->Allows(pool)) return false;
  if (heap_.pool && heap_.pool->exact()) return true;
  if (!heap_.in_use || !heap_.in_use->Allows(in_use)) return false;
  uint64_t counted = 0;
  uint64_t counted_free = 0;
  for (const auto& bin : bins_) {
    if (!bin) return false;
    counted += bin->chunks;
    counted_free += bin->chunks - bin->chunks_in_use;
  }
  const uint64_t free = std::ranges::count(heap_.chunks, false, &Chunk::in_use);
  // No bin holds or counts the central gap.
  const uint64_t gaps = has_central_gap_ ? 1 : 0;
  // A rounded sum could hide the loss of a small chunk.
  return free == counted_free + gaps &&
         (heap_.in_use->exact() || counted + gaps == heap_.chunks.size());
}

void Report::AddUpChunks() {
  uint64_t pool = 0;
  uint64_t in_use = 0;
  for (const Chunk& chunk : heap_.chunks) {
    pool += chunk.size;
    in_use += chunk.in_use ? chunk.size : 0;
    if (pool > (heap_.pool ? heap_.pool->bytes + heap_.pool->slack : kMaxBytes)) {
      mixed_ = true;
      return;
    }
  }
  heap_.complete = ListIsComplete(pool, in_use);
  if (!heap_.complete) return;
  heap_.pool = Amount{pool};
  heap_.in_use = Amount{in_use};
  if (regions_ > 0) heap_.regions = regions_;
  // What the pool leaves of the limit is the smaller number, and so the less rounded.
  if (pool_line_ && pool_line_->unclaimed.slack < heap_.limit->slack) {
    heap_.limit = Amount{pool + pool_line_->unclaimed.bytes, pool_line_->unclaimed.slack};
  }
}

// A line that was cut within its number gives one that is far too small.
void Report::DropImpossibleFigures() {
  const auto drop_below = [&](std::optional<Amount>& figure, uint64_t least, const char* label) {
    if (!figure) return;
    if (figure->bytes + figure->slack >= least) {
      figure->bytes = std::max(figure->bytes, least);
      return;
    }
    figure.reset();
    heap_.caveats.push_back(
        fmt::format("The log's {} is less than its other lines allow, so it is ignored.", label));
  };
  const auto least = [](const std::optional<Amount>& figure) {
    return figure ? Excess(figure->bytes, figure->slack) : 0;
  };
  uint64_t listed = 0;
  for (const Chunk& chunk : heap_.chunks) listed += chunk.in_use ? chunk.size : 0;
  drop_below(heap_.in_use, listed, "InUse");
  drop_below(heap_.limit, std::max(least(heap_.pool), least(heap_.in_use)), "Limit");
  // Resetting an allocator's statistics lowers its peak to the bytes in use, but not below.
  drop_below(heap_.peak, least(heap_.in_use), "MaxInUse");
}

Report::Result Report::FinishMixed() {
  Heap heap{.from_log = true};
  if (has_heading_) {
    heap.allocator = heap_.allocator;
    heap.request = heap_.request;
    heap.op = heading_op_;
  }
  heap.caveats.emplace_back(
      "Lines of several reports are interleaved here, and nothing tells them apart, so their "
      "figures are not used. Give each process a log of its own.");
  return {std::move(heap), "lines of several reports are interleaved"};
}

Report::Result Report::Finish() && {
  SortChunks();
  SetFigures();
  AddUpChunks();
  if (mixed_) return FinishMixed();
  DropImpossibleFigures();
  heap_.from_log = true;
  if (has_heading_ && heading_op_.empty()) heap_.node = std::exchange(heap_.op, "");
  heap_.lacks_info = !has_info_;
  if (reversed_)
    heap_.caveats.emplace_back("The log lists its newest line first, and was reversed.");
  std::string flaw;
  if (!heap_.complete && !heap_.chunks.empty()) {
    const std::string read = Counted(heap_.chunks.size(), "chunk");
    flaw =
        fmt::format("the list of chunks is incomplete: its {} do not account for the pool", read);
    heap_.caveats.push_back(fmt::format(
        "This is a partial answer: lines of the report are missing, and its {} cannot be shown to "
        "make up the pool.",
        read));
  } else if (!heap_.complete && has_info_) {
    heap_.caveats.emplace_back("This is a partial answer: the report's list of chunks is missing.");
  }
  return {std::move(heap_), std::move(flaw)};
}

}  // namespace tfdig::memory
