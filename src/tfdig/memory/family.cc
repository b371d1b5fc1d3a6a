#include "tfdig/memory/family.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/text.h"
#include "tfdig/memory/artifact.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/growth.h"
#include "tfdig/memory/log/reader.h"
#include "tfdig/memory/replay/trace.h"
#include "tfdig/memory/replay/verb.h"

namespace tfdig::memory {
namespace {

bool Mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Empty if it cannot be decoded.
Bytes DecodedHead(Input& input) {
  const std::string_view head = input.head();
  try {
    return DecodeText(StartsLikeGzip(head)
                          ? Bytes::Own(InflateHead(head, DeflateWrapper::kGzip, Input::kHeadSize))
                          : Bytes{head});
  } catch (const Error&) {
    return {};
  }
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
  const Bytes text = DecodedHead(input);
  const bool has_bins = Mentions(text.view, "bin_summary") || Mentions(text.view, "binSummary");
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

Match SniffMemory(Input& input, const Options& /*options*/) {
  const Match dump = SniffDump(input);
  return dump != Match::kNo ? dump : SniffLog(DecodedHead(input).view);
}

ArtifactPtr OpenMemory(Input& input, Context& context) {
  if (SniffDump(input) != Match::kNo) return OpenDump(input, context);
  const Bytes text = DecodedHead(input);
  // With --as, a binary file is a dump that lost its opening, unless it has a log's messages.
  if (!text.empty() && !IsMostlyText(text.view) && !HasAllocatorMessage(text.view)) {
    return OpenDump(input, context);
  }
  // To `replay`, unknown text is a trace with a wrong header, and that reader says what is wrong.
  if (context.verb == "replay" && !HasAllocatorMessage(text.view)) {
    return OpenCsvTrace(input, context);
  }
  return OpenLog(input, context);
}

Match SniffCsvTrace(Input& input, const Options& /*options*/) {
  const bool is_trace = IsMostlyText(DecodedHead(input).view) && StartsLikeCsvTrace(input.head());
  return is_trace ? Match::kLikely : Match::kNo;
}

bool HasHeap(Artifact& source) { return dynamic_cast<HeapArtifact*>(&source) != nullptr; }
HeapArtifact& AsHeap(Artifact& source) { return dynamic_cast<HeapArtifact&>(source); }

Findings WriteDump(Sources sources, const std::string& destination, Context& context) {
  HeapArtifact& source = AsHeap(*sources.front());
  const Heap& heap = source.heap();
  if (heap.from_log && !heap.complete) {
    throw Unsupported({source.name(), "",
                       "a dump needs every chunk, and the log's list is incomplete",
                       "`tfdig show` says what is missing"});
  }
  if (!FiguresExact(heap)) context.note("the log rounds its peak, so the dump's is approximate");
  Output output(destination, context.output_options());
  const Message* dump = source.message();
  output.Stream().Write(dump != nullptr ? SerializeBinary(*dump) : SerializeDump(heap));
  output.Commit();
  Findings findings{Value::Object({{"chunks", heap.chunks.size()}})};
  return findings.Say(
      fmt::format("Wrote a dump of {} to {}.", Counted(heap.chunks.size(), "chunk"), destination));
}

bool BothHaveHeaps(Artifact& a, Artifact& b) { return HasHeap(a) && HasHeap(b); }

Findings CompareMemory(Artifact& a, Artifact& b, Context& context) {
  const Heap& first = AsHeap(a).heap();
  const Heap& second = AsHeap(b).heap();
  if (context.options.Has("failure") && !first.from_log && !second.from_log) {
    throw Usage("both are dumps, and --failure picks among the failures of a log");
  }
  return ShowGrowth(first, second);
}

}  // namespace

Family MakeFamily() {
  const std::vector<Flag> flags = {
      {"failure", "N", "show ls convert diff report",
       "which failure of a log, from 1; for diff, once for each log", true},
      {"request", "SIZE", "show report", "the request that failed, which a dump does not record"},
      {"limit", "SIZE", "show report", "the allocator's limit, which a dump does not record"},
      {"sort", "KEY", "ls", "order chunks by address, size or age"},
      {"select", "REGEX", "ls", "only the chunks of operations that match", true},
  };
  return {.kinds = {{"memory", SniffMemory, OpenMemory, flags},
                    {"allocations", SniffCsvTrace, OpenCsvTrace}},
          .targets = {{"dump", {".dump"}, HasHeap, WriteDump}},
          .comparers = {{BothHaveHeaps, CompareMemory}},
          .verbs = {ReplayVerb()}};
}

}  // namespace tfdig::memory
