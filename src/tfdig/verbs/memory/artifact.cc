#include "tfdig/verbs/memory/artifact.h"

#include "tfdig/base/strings.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/open.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/verbs/memory/flags.h"
#include "tfdig/verbs/memory/present.h"

namespace tfdig::memory {
namespace {

class DumpArtifact final : public HeapArtifact {
 public:
  DumpArtifact(Input& input, Context& context) : HeapArtifact(input, context) {
    skipped_fields = ReadDump(input, dump_, context.note);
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

std::optional<uint64_t> GivenSize(const Options& options, const SizeFlag& flag) {
  const auto size = options[flag];
  if (size && (*size == 0 || *size > kMaxBytes)) {
    throw Usage(fmt::format("--{} must be from 1 byte to {}", flag.name, HumanBytes(kMaxBytes)));
  }
  return size;
}

const Heap& HeapArtifact::heap() {
  if (heap_) return *heap_;
  const auto request = GivenSize(context().options, kRequestFlag);
  const auto limit = GivenSize(context().options, kLimitFlag);
  Heap heap = ReadHeap();
  Suppose(heap, request, limit);
  return heap_.emplace(std::move(heap));
}

Diagnosis HeapArtifact::diagnosis() {
  return Diagnose(heap(), context().options.Has(kRequestFlag));
}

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
  if (context.options.Has(kFailureFlag) && !has_partner) {
    throw Usage(
        fmt::format("{} is a dump, and --failure picks among those of a log", input.name()));
  }
  return std::make_unique<DumpArtifact>(input, context);
}

}  // namespace tfdig::memory
