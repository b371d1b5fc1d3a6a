#include "tfdig/memory/log/reader.h"

#include <algorithm>

#include "tfdig/memory/log/order.h"
#include "tfdig/memory/log/passages.h"
#include "tfdig/memory/log/paste.h"
#include "tfdig/memory/log/report.h"

namespace tfdig::memory {
namespace {

// Groups lines into reports.
class Grouper {
 public:
  explicit Grouper(const std::function<void(Failure)>& take) : take_(take) {}

  void AddPassage(std::string_view passage) {
    Paste paste(passage);
    reversed_ = PutOldestFirst(paste.lines());
    SeparateWriters(paste.lines());
    for (const LogLine& line : paste.lines()) Add(line);
  }

  LogTotals Finish() && {
    if (!report_) report_ = std::move(errors_alone_);
    Deliver();
    return std::move(totals_);
  }

 private:
  void Add(const LogLine& line) {
    if (const auto* warning = line.as<WarningLine>()) {
      CountWarning(*warning);
    } else if (line.stage() != Stage::kNone) {
      if (!report_ || report_->IsPast(line)) Begin(line);
      if (reversed_) report_->MarkReversed();
      report_->Add(line);
    } else if (report_) {
      report_->Add(line);
    } else if (line.as<ErrorLine>()) {
      if (!errors_alone_) errors_alone_.emplace();
      errors_alone_->Add(line);
    }
  }

  void CountWarning(const WarningLine& line) {
    if (!totals_.harmless) totals_.harmless = Heap{.warnings_only = true, .from_log = true};
    if (!line.request) return;
    ++totals_.warnings;
    Heap& heap = *totals_.harmless;
    if (!heap.request || line.request->bytes > heap.request->bytes) {
      heap.request = line.request->Rounded();
      heap.allocator = line.allocator;
    }
  }

  // Whether `line`, which goes back in the order of stages, carries on a report that was
  // interrupted. Then the present report has lines of both.
  bool Resumes(const LogLine& line) const {
    if (line.stage() == Stage::kHeading) return false;
    // The oldest releases begin with the first bin, and so does a paste without its heading.
    const auto* bin = line.as<BinLine>();
    const bool opens = line.stage() == Stage::kDumpFor || (bin != nullptr && bin->bin == 0);
    if (opens && !report_->has_heading()) return false;
    return !report_->has_ended() || report_->is_mixed() || interrupted_;
  }

  void Begin(const LogLine& line) {
    if (report_ && Resumes(line)) {
      report_->MarkMixed();
      return;
    }
    interrupted_ = report_ && !report_->has_ended();
    Deliver();
    report_.emplace();
  }

  void Deliver() {
    if (!report_) return;
    auto [heap, flaw] = std::move(*report_).Finish();
    take_({++totals_.failures, std::move(heap), std::move(flaw)});
  }

  const std::function<void(Failure)>& take_;
  LogTotals totals_;
  std::optional<Report> report_;
  std::optional<Report> errors_alone_;  // the one failure of a log that has no report
  bool interrupted_ = false;            // the report before the present one did not end
  bool reversed_ = false;
};

}  // namespace

LogTotals ReadLog(Stream& text, const std::function<void(Failure)>& take) {
  Grouper grouper(take);
  ForEachPassage(text, [&](std::string_view passage) { grouper.AddPassage(passage); });
  return std::move(grouper).Finish();
}

bool HasAllocatorMessage(std::string_view text) {
  if (FindClue(text) == std::string_view::npos) return false;
  Paste paste(text);
  return std::ranges::any_of(paste.lines(),
                             [](const LogLine& line) { return !line.as<FigureLine>(); });
}

}  // namespace tfdig::memory
