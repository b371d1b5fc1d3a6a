#include "tfdig/memory/artifact.h"

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/text.h"
#include "tfdig/memory/log/reader.h"
#include "tfdig/memory/present.h"

namespace tfdig::memory {
namespace {

class WatchedStream final : public Stream {
 public:
  explicit WatchedStream(Input& input)
      : stream_(input.OpenStream()),
        progress_("reading", input.type() == PathType::kFile ? input.source()->size() : 0) {}

  Bytes Next() override {
    Bytes piece = stream_->Next();
    progress_.Advance(piece.size());
    return piece;
  }

 private:
  StreamPtr stream_;
  Progress progress_;
};

StreamPtr OpenLogText(Input& input) {
  const bool is_compressed = StartsLikeGzip(input.head());
  StreamPtr stream = std::make_unique<WatchedStream>(input);
  if (is_compressed) stream = Inflate(std::move(stream), DeflateWrapper::kGzip);
  return DecodeText(std::move(stream));
}

// `diff` takes the flag once for both of its sources, or once for each.
std::optional<uint64_t> WantedFailure(const Input& input, const Context& context) {
  const auto& given = context.options.All("failure");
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
    At(name(), "", [&] {
      totals_ = ReadLog(*OpenLogText(input), [&](Failure failure) { Keep(std::move(failure)); });
    });
    if (totals_.failures == 0 && !totals_.harmless) {
      throw NotFound({name(), "",
                      "tfdig does not recognise this file, and as a log it holds no "
                      "out-of-memory failure",
                      "give the standard error of the run that failed, or name a kind with --as"});
    }
    if (totals_.failures == 0 && totals_.harmless && !wanted) {
      chosen_ = *totals_.harmless;
    } else if (number_ > totals_.failures) {
      throw NotFound({name(), "",
                      fmt::format("there is no failure {}, as the log has {}", number_,
                                  Counted(totals_.failures, "failure"))});
    }
  }

  Findings Show() override {
    Findings findings = HeapArtifact::Show();
    findings.data.Set("failures", totals_.failures).Set("warnings", totals_.warnings);
    if (totals_.failures > 1) {
      findings.Add(
          Table{fmt::format("This is failure {} of {}; --failure picks another", number_,
                            totals_.failures),
                {{"failure"}, {"allocator"}, {"request", Unit::kBytes}, {"verdict"}, {"op"}},
                overview_});
    }
    if (totals_.warnings > 0) {
      findings.Add(Text{"",
                        {fmt::format("The log has {}, about memory that was optional.",
                                     Counted(totals_.warnings, "harmless warning"))}});
    }
    return findings;
  }

  Findings Verify(const OnDamage& on_damage) override {
    for (const Problem& problem : problems_) on_damage(problem);
    Findings findings{Value::Object(
        {{"format", "log"}, {"failures", totals_.failures}, {"chunks", chunk_count_}})};
    return findings.Say(fmt::format("Checked {}, with {}.", Counted(totals_.failures, "failure"),
                                    Counted(chunk_count_, "chunk")));
  }

 private:
  Heap ReadHeap() override { return std::move(chosen_); }

  void Keep(Failure failure) {
    const Heap& heap = failure.heap;
    chunk_count_ += heap.chunks.size();
    if (!failure.flaw.empty()) {
      problems_.push_back({name(), fmt::format("failure {}", failure.number), failure.flaw});
    }
    if (overview_.size() < kTopRows) {
      overview_.push_back(Value::Object({{"failure", failure.number},
                                         {"allocator", TextOrNull(heap.allocator)},
                                         {"request", BytesOf(heap.request)},
                                         {"verdict", VerdictName(Diagnose(heap).verdict)},
                                         {"op", TextOrNull(heap.op)}}));
    }
    if (failure.number == number_) chosen_ = std::move(failure.heap);
  }

  uint64_t number_ = 1;
  Heap chosen_;
  LogTotals totals_;
  uint64_t chunk_count_ = 0;
  std::vector<Problem> problems_;
  Value::Array overview_;  // of the first failures
};

}  // namespace

ArtifactPtr OpenLog(Input& input, Context& context) {
  return std::make_unique<LogArtifact>(input, context);
}

}  // namespace tfdig::memory
