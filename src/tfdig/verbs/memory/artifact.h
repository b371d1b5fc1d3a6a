// The kind `memory`: a dump, or one failure of a log.
#pragma once

#include "tfdig/heap.h"
#include "tfdig/io/input.h"
#include "tfdig/verbs/artifact.h"

namespace tfdig::memory {

class HeapArtifact : public Artifact {
 public:
  HeapArtifact(Input& input, Context& context)
      : Artifact("memory", input.path(), context), name_(input.name()) {}

  // For messages.
  const std::string& name() const { return name_; }
  // With --request and --limit in place of its own.
  const Heap& heap();
  Diagnosis diagnosis();

  Findings Show() override;
  Table List() override;

 private:
  // Called once.
  virtual Heap ReadHeap() = 0;

  std::string name_;
  std::optional<Heap> heap_;
};

// The value of a flag, which must be a size that an allocator can have.
std::optional<uint64_t> GivenSize(const Options& options, const SizeFlag& flag);

ArtifactPtr OpenDump(Input& input, Context& context);
// Reads the whole log, and keeps the failure that --failure names.
ArtifactPtr OpenLog(Input& input, Context& context);

}  // namespace tfdig::memory
