#include "tfdig/memory/log/reader.h"

#include <algorithm>
#include <list>

#include "tfdig/base/strings.h"
#include "tfdig/memory/log/account.h"
#include "tfdig/memory/log/clues.h"
#include "tfdig/memory/log/omens.h"
#include "tfdig/memory/log/order.h"
#include "tfdig/memory/log/passages.h"
#include "tfdig/memory/log/paste.h"
#include "tfdig/memory/log/report.h"

namespace tfdig::memory {
namespace {

// The line around a message, shortened to be quoted.
std::string Quotation(const LogLine& line, const Mention& mention) {
  constexpr size_t kSide = 120;
  std::string_view before = line.prefix.substr(Excess(line.prefix.size(), kSide));
  if (before.size() < line.prefix.size()) before.remove_prefix(before.find(' ') + 1);
  std::string text =
      fmt::format("{}{}{}", before, mention.whole, mention.rest_of_line.substr(0, kSide));
  std::ranges::replace(text, '\n', ' ');
  return std::string(Trim(text));
}

// Groups lines into failures.
class Grouper {
 public:
  explicit Grouper(const std::function<void(Failure)>& take) : take_(take) {}

  void AddPassage(std::string_view passage) {
    Paste paste(passage);
    reversed_ = PutOldestFirst(paste.lines());
    SeparateWriters(paste.lines());
    for (const LogLine& line : paste.lines()) Add(line);
    sequel_.EndPassage();
  }

  LogTotals Finish() && {
    const bool has_report = report_.has_value();
    Deliver();
    DeliverErrors(has_report);
    if (totals_.failures == 0 && suspect_) Hand(std::move(*suspect_));
    totals_.warnings = omens_.warnings();
    totals_.harmless = std::move(omens_).Summary();
    return std::move(totals_);
  }

 private:
  void Add(const LogLine& line) {
    if (const auto* warning = line.as<WarningLine>()) {
      omens_.Add(*warning);
    } else if (const auto* mention = line.as<MentionLine>()) {
      AddMention(line, *mention);
    } else if (const auto* error = line.as<ErrorLine>()) {
      AddError({.allocator = std::string(error->allocator),
                .request = error->request.Rounded(),
                .lacks_info = true,
                .from_log = true},
               line.prefix);
    } else if (line.stage() != Stage::kNone) {
      sequel_ = {};
      if (!report_ || report_->IsPast(line)) Begin(line);
      if (reversed_) report_->MarkReversed();
      report_->Add(line);
    } else if (Heap* heap = sequel_.heap(); heap != nullptr && heap->origin == Origin::kAsyncPool) {
      AddAsyncFigure(*line.as<FigureLine>(), *heap);
    } else if (report_) {
      report_->Add(line);
    }
  }

  static void AddAsyncFigure(const FigureLine& line, Heap& heap) {
    // A limit of 0 means none.
    if (line.figure == Figure::kLimit && line.amount.bytes > 0) heap.limit = line.amount;
    if (line.figure == Figure::kInUse && !heap.in_use) heap.in_use = line.amount;
    if (line.figure == Figure::kPeak && !heap.peak) heap.peak = line.amount;
  }

  void AddMention(const LogLine& line, const Mention& mention) {
    switch (mention.form->role) {
      case Role::kError:
      case Role::kCommonError:
        return AddError(HeapOfError(mention), mention.whole);
      case Role::kSuspect:
        return AddSuspect(line, mention);
      case Role::kRefusal:
      case Role::kLargeRequest:
      case Role::kEstimate:
      case Role::kLimit:
        return omens_.Add(mention);
      case Role::kPlan:
        if (!mention.amount("total") && sequel_.heap() != nullptr) return;
        sequel_ = {};
        if (Heap* plan = omens_.BeginPlan(mention)) {
          sequel_ = {*plan, mention.whole};
          sequel_.OpenList();
        }
        return;
      default:
        // Only a failure prints a device's list of tensors.
        if (sequel_.heap() == nullptr && !mention.text("allocator").empty()) {
          AddError(HeapOfError(mention), mention.whole);
        }
        sequel_.Add(mention);
    }
  }

  // A library's error says more than a bare word. Of those the last is kept, as a notebook names
  // the exception before its traceback, and gives the message after it.
  void AddSuspect(const LogLine& line, const Mention& mention) {
    if (suspect_ && suspect_->origin != Origin::kPool) return;
    const bool is_same_line = suspect_ && line.prefix.data() == suspect_end_;
    suspect_end_ = mention.whole.data() + mention.whole.size();
    if (is_same_line && mention.form->origin == Origin::kPool) return;
    suspect_ = HeapOfError(mention);
    suspect_->unexplained = Quotation(line, mention);
    omens_.Explain(*suspect_);
    if (suspect_->origin != Origin::kPool) sequel_ = {*suspect_, mention.whole};
  }

  void AddError(Heap error, std::string_view text) {
    constexpr size_t kMostErrors = 100;
    sequel_ = {};
    Heap* failure = nullptr;
    for (Heap& known : errors_) {
      if (Repeats(error, known)) failure = &known;
    }
    if (report_ && Repeats(error, report_->heap())) failure = &report_->heap();
    if (failure != nullptr) {
      Merge(error, *failure);
    } else if (errors_.size() < kMostErrors) {
      failure = &errors_.emplace_back(std::move(error));
      omens_.Explain(*failure);
    } else {
      return;
    }
    sequel_ = {*failure, text};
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
    DeliverErrors(true);
    report_.emplace();
    omens_at_report_ = omens_;
  }

  void Deliver() {
    if (!report_) return;
    if (omens_at_report_) omens_at_report_->Explain(report_->heap());
    auto [heap, flaw] = std::move(*report_).Finish();
    Hand(std::move(heap), std::move(flaw));
  }

  // Beside reports, a pool's errors only repeat them, or come from other workers.
  void DeliverErrors(bool beside_report) {
    for (Heap& error : errors_) {
      if (!beside_report || !IsPool(error.origin)) Hand(std::move(error));
    }
    errors_.clear();
  }

  void Hand(Heap heap, std::string flaw = "") {
    KeepLargestBuffers(heap);
    take_({++totals_.failures, std::move(heap), std::move(flaw)});
  }

  const std::function<void(Failure)>& take_;
  LogTotals totals_;
  Omens omens_;
  std::optional<Omens> omens_at_report_;
  std::optional<Report> report_;
  std::list<Heap> errors_;  // that no report accounts for
  std::optional<Heap> suspect_;
  const char* suspect_end_ = nullptr;
  Sequel sequel_;
  bool interrupted_ = false;  // the report before the present one did not end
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
  bool has_common_error = false;
  bool has_suspect = false;
  for (const LogLine& line : paste.lines()) {
    const auto* mention = line.as<MentionLine>();
    if (mention == nullptr) {
      if (!line.as<FigureLine>()) return true;
      continue;
    }
    const Role role = mention->form->role;
    if (role == Role::kError || role == Role::kRefusal || role == Role::kEstimate) return true;
    if (role == Role::kSuspect && mention->form->origin != Origin::kPool) return true;
    has_common_error |= role == Role::kCommonError;
    has_suspect |= role == Role::kSuspect;
  }
  return has_common_error && has_suspect;
}

}  // namespace tfdig::memory
