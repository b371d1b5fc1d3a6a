#include "tfdig/verbs/memory/family.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/text.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/growth.h"
#include "tfdig/memory/log/reader.h"
#include "tfdig/memory/open.h"
#include "tfdig/memory/replay/trace.h"
#include "tfdig/verbs/memory/artifact.h"
#include "tfdig/verbs/memory/flags.h"
#include "tfdig/verbs/memory/replay.h"

namespace tfdig::memory {
namespace {

ArtifactPtr OpenMemory(Input& input, Context& context) {
  if (HoldsDump(input)) return OpenDump(input, context);
  // To `replay`, unknown text is a trace with a wrong header, and that reader says what is wrong.
  if (context.verb == "replay" && !HasAllocatorMessage(input.text_head())) {
    return OpenCsvTrace(input, context);
  }
  return OpenLog(input, context);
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
  source.RefuseSkippedFields();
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
  if (context.options.Has(kFailureFlag) && !first.from_log && !second.from_log) {
    throw Usage("both are dumps, and --failure picks among the failures of a log");
  }
  return ShowGrowth(first, second);
}

}  // namespace

Family MakeFamily() {
  const std::vector<Flag> flags = {
      kFailureFlag,
      kRequestFlag,
      kLimitFlag,
      kSortFlag,
      kSelectFlag.For("ls", "only the chunks of operations that match"),
  };
  return {.kinds = {{"memory", OpenMemory, flags}, {"allocations", OpenCsvTrace}},
          .targets = {{"dump", {".dump"}, HasHeap, WriteDump, {kDropUnknownFlag}}},
          .comparers = {{BothHaveHeaps, CompareMemory}},
          .verbs = {ReplayVerb()}};
}

}  // namespace tfdig::memory
