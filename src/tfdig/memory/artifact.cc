#include "tfdig/memory/artifact.h"

#include "tfdig/base/strings.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/present.h"
#include "tfdig/messages/memory_dump.pb.h"

namespace tfdig::memory {
namespace {

class DumpArtifact final : public HeapArtifact {
 public:
  DumpArtifact(Input& input, Context& context) : HeapArtifact(input, context) {
    const std::string_view head = input.head();
    const Encoding encoding =
        CountOpeningSummaries(head) > 0 ? Encoding::kBinary : DetectEncoding(head);
    std::vector<std::string> skipped;
    ParseMessage(ReadToEnd(*input.OpenStream(), "the dump"), encoding, dump_, name(), &skipped);
    if (!skipped.empty()) {
      context.note(fmt::format("{}: skipped unknown fields: {}", name(), JoinSome(skipped)));
    }
  }

  Findings Verify(const OnDamage& on_damage) override {
    CheckDump(dump_, name(), on_damage);
    Findings findings{Value::Object({{"format", "dump"}, {"chunks", dump_.chunk_size()}})};
    return findings.Say(fmt::format("Checked {} against each other, the bins and the totals.",
                                    Counted(dump_.chunk_size(), "chunk")));
  }

  const Message* message() override { return &dump_; }

 private:
  Heap ReadHeap() override { return HeapOfDump(dump_, name()); }

  tensorflow::MemoryDump dump_;
};

}  // namespace

std::optional<uint64_t> GivenSize(const Options& options, std::string_view flag) {
  const auto size = options.Size(flag);
  if (size && (*size == 0 || *size > kMaxBytes)) {
    throw Usage(fmt::format("--{} must be from 1 byte to {}", flag, HumanBytes(kMaxBytes)));
  }
  return size;
}

const Heap& HeapArtifact::heap() {
  if (heap_) return *heap_;
  const auto request = GivenSize(context().options, "request");
  const auto limit = GivenSize(context().options, "limit");
  Heap heap = ReadHeap();
  if (request) {
    const Amount rounded{RoundUp(*request)};
    if (heap.request && !heap.request->Allows(rounded.bytes)) {
      // These describe the request that it replaces.
      heap.op.clear();
      heap.shape.reset();
      heap.dtype.clear();
    }
    heap.request = rounded;
  }
  if (limit) {
    heap.limit = Amount{*limit};
    if (heap.pool && heap.pool->bytes > *limit + heap.pool->slack) {
      heap.caveats.push_back(
          fmt::format("The pool already holds {}, so the run's own limit was higher than --limit.",
                      HumanBytes(heap.pool->bytes)));
    }
  }
  return heap_.emplace(std::move(heap));
}

Diagnosis HeapArtifact::diagnosis() { return Diagnose(heap(), context().options.Has("request")); }

Findings HeapArtifact::Show() { return ShowHeap(heap(), diagnosis()); }

Table HeapArtifact::List() {
  Table table = ListChunks(heap(), context().options, name());
  if (!heap().complete) {
    context().note(fmt::format("{}: the list of chunks is {}; `tfdig show` says why", name(),
                               heap().chunks.empty() ? "missing" : "incomplete"));
  }
  return table;
}

ArtifactPtr OpenDump(Input& input, Context& context) {
  const bool has_partner = context.verb == "diff";
  if (context.options.Has("failure") && !has_partner) {
    throw Usage(
        fmt::format("{} is a dump, and --failure picks among those of a log", input.name()));
  }
  return std::make_unique<DumpArtifact>(input, context);
}

}  // namespace tfdig::memory
