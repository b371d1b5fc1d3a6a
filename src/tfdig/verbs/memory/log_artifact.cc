#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/text.h"
#include "tfdig/memory/log/reader.h"
#include "tfdig/memory/open.h"
#include "tfdig/verbs/memory/artifact.h"
#include "tfdig/verbs/memory/flags.h"
#include "tfdig/verbs/memory/present.h"

namespace tfdig::memory {
namespace {

constexpr size_t kMostFailuresListed = 2000;

// `diff` takes the flag once for both of its sources, or once for each.
std::optional<uint64_t> WantedFailure(const Input& input, const Context& context) {
  const auto& given = context.options[kFailureFlag];
  if (given.empty()) return std::nullopt;
  if (given.size() > (context.verb == "diff" ? 2U : 1U)) {
    throw Usage("--failure is given too often", "give it once, or to diff once for each log");
  }
  const std::string& text = given[std::min<size_t>(input.position(), given.size() - 1)];
  const int64_t number = ParseInt(text).value_or(0);
  if (number < 1) throw Usage(fmt::format("--failure takes a number from 1, not '{}'", text));
  return number;
}

class LogArtifact final : public HeapArtifact {
 public:
  LogArtifact(Input& input, Context& context) : HeapArtifact(input, context) {
    const auto wanted = WantedFailure(input, context);
    number_ = wanted.value_or(1);
    log_ = ReadLogFile(input, wanted, [&](const Failure& failure) { AddToOverview(failure); });
  }

  Findings Show() override {
    Findings findings = HeapArtifact::Show();
    findings.data.Set("failures", log_.totals.failures).Set("warnings", log_.totals.warnings);
    if (log_.totals.failures > 1) {
      Table table{fmt::format("This is failure {} of {}; --failure picks another", number_,
                              log_.totals.failures),
                  {{"failure"}, {"allocator"}, {"request", Unit::kBytes}, {"verdict"}, {"op"}},
                  overview_,
                  log_.totals.failures - overview_.size()};
      table.SpareTerminal(kTopRows);
      findings.Add(std::move(table));
    }
    if (log_.totals.warnings > 0) {
      findings.Add(Text{"",
                        {fmt::format("The log has {}, about memory that was optional.",
                                     Counted(log_.totals.warnings, "harmless warning"))}});
    }
    return findings;
  }

  Findings Verify(const OnDamage& on_damage) override {
    for (const Problem& problem : log_.problems) on_damage(problem);
    Findings findings{Value::Object(
        {{"format", "log"}, {"failures", log_.totals.failures}, {"chunks", log_.chunks}})};
    return findings.Say(fmt::format("Checked {}, with {}.",
                                    Counted(log_.totals.failures, "failure"),
                                    Counted(log_.chunks, "chunk")));
  }

 private:
  Heap ReadHeap() override { return std::move(log_.heap); }

  void AddToOverview(const Failure& failure) {
    if (overview_.size() == kMostFailuresListed) return;
    const Heap& heap = failure.heap;
    overview_.push_back(Value::Object({{"failure", failure.number},
                                       {"allocator", TextOrNull(heap.allocator)},
                                       {"request", BytesOf(heap.request)},
                                       {"verdict", VerdictName(Diagnose(heap).verdict)},
                                       {"op", TextOrNull(heap.op)}}));
  }

  uint64_t number_ = 1;
  LogReading log_;
  Value::Array overview_;  // of the first failures
};

}  // namespace

ArtifactPtr OpenLog(Input& input, Context& context) {
  return std::make_unique<LogArtifact>(input, context);
}

}  // namespace tfdig::memory
