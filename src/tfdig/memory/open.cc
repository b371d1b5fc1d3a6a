#include "tfdig/memory/open.h"

#include <algorithm>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/text.h"
#include "tfdig/memory/replay/trace.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::memory {
namespace {

bool Mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Terminals take a few control characters, and a crash can leave a few more.
bool IsMostlyText(std::string_view head) {
  const size_t controls = std::ranges::count_if(
      head, [](uint8_t c) { return (c < '\a' || c > '\r') && c < ' ' && c != '\x1b'; });
  return controls * 100 < head.size();
}

Match SniffDump(Input& input) {
  constexpr int kTellingSummaries = 3;
  const int summaries = CountOpeningSummaries(input.head());
  if (summaries >= kBinCount) return Match::kCertain;
  if (summaries >= kTellingSummaries) return Match::kLikely;
  const std::string field = FirstFieldName(input.head());
  if (field != "allocator_name" && field != "bin_summary") return Match::kNo;
  const std::string text = input.text_head();
  const bool has_bins = Mentions(text, "bin_summary") || Mentions(text, "binSummary");
  return has_bins ? Match::kCertain : Match::kNo;
}

Match SniffLog(std::string_view text) {
  if (!IsMostlyText(text)) return Match::kNo;
  // Docker's logs are JSON Lines too. With a NUL, it may be a container of some log's text.
  const bool is_docker = text.starts_with(R"({"log":")") && Mentions(text, R"(","stream":"std)");
  if (!is_docker && !HasAllocatorMessage(text)) {
    const std::string_view line = Trim(text);
    const bool is_one_object =
        line.starts_with('{') && line.ends_with('}') && !Mentions(line, "\n");
    return is_one_object ? Match::kNo : Match::kLastResort;
  }
  return Mentions(text, {"\0", 1}) ? Match::kPlausible : Match::kSpecific;
}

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

}  // namespace

Match SniffMemory(Input& input) {
  const Match dump = SniffDump(input);
  return dump != Match::kNo ? dump : SniffLog(input.text_head());
}

Match SniffCsvTrace(Input& input) {
  const bool is_trace = IsMostlyText(input.text_head()) && StartsLikeCsvTrace(input.head());
  return is_trace ? Match::kLikely : Match::kNo;
}

bool HoldsDump(Input& input) {
  if (SniffDump(input) != Match::kNo) return true;
  // With --as, a binary file is a dump that lost its opening, unless it has a log's messages.
  const std::string text = input.text_head();
  return !text.empty() && !IsMostlyText(text) && !HasAllocatorMessage(text);
}

std::vector<std::string> ReadDump(Input& input, tensorflow::MemoryDump& dump, const OnNote& note) {
  const std::string_view head = input.head();
  const Encoding encoding =
      CountOpeningSummaries(head) > 0 ? Encoding::kBinary : DetectEncoding(head);
  std::vector<std::string> skipped;
  ParseMessage(ReadToEnd(*input.OpenStream(), "the dump"), encoding, dump, input.name(), &skipped);
  if (!skipped.empty()) {
    note(fmt::format("{}: skipped unknown fields: {}", input.name(), JoinSome(skipped)));
  }
  return skipped;
}

LogReading ReadLogFile(Input& input, std::optional<uint64_t> wanted,
                       const std::function<void(const Failure&)>& see) {
  const std::string& name = input.name();
  const uint64_t number = wanted.value_or(1);
  LogReading reading;
  const auto keep = [&](Failure failure) {
    reading.chunks += failure.heap.chunks.size();
    if (!failure.flaw.empty()) {
      reading.problems.push_back({name, fmt::format("failure {}", failure.number), failure.flaw});
    }
    if (see) see(failure);
    if (failure.number == number) reading.heap = std::move(failure.heap);
  };
  reading.totals = At(name, "", [&] {
    return ReadLog(*DecodeText(InflateIfGzip(std::make_unique<WatchedStream>(input))), keep);
  });
  const LogTotals& totals = reading.totals;
  if (totals.failures == 0 && !totals.harmless) {
    throw NotFound({name, "",
                    "tfdig does not recognise this file, and as a log it holds no "
                    "out-of-memory failure",
                    "give the standard error of the run that failed, or name a kind with --as"});
  }
  if (totals.failures == 0 && totals.harmless && !wanted) {
    reading.heap = *totals.harmless;
  } else if (number == 0 || number > totals.failures) {
    throw NotFound({name, "",
                    fmt::format("there is no failure {}, as the log has {}", number,
                                Counted(totals.failures, "failure"))});
  }
  return reading;
}

}  // namespace tfdig::memory
