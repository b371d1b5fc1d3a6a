#include "tfdig/memory/advice.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig::memory {
namespace {

using Sentences = std::vector<std::string>;

// An allocator's name tells what memory it manages, and so which settings reach it.
struct Setting {
  enum { kGpu, kHost, kOther } memory;
  std::string raise_limit;
};

Setting SettingOf(const Heap& heap) {
  const std::string name = Lower(heap.allocator);
  if (name.empty() && KindOfMemory(heap) == MemoryKind::kHost) {
    return {Setting::kHost, "This is main memory, not a GPU's, so keep less data on the host."};
  }
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const auto host = [](std::string_view variable) {
    return Setting{Setting::kHost,
                   fmt::format("This allocator manages main memory, not a GPU's. If the machine "
                               "has more, raise its limit with {}.",
                               variable)};
  };
  if (has("xla") && has("host")) return host("XLA_PJRT_GPU_HOST_MEMORY_LIMIT_GB");
  if (has("host")) return host("TF_GPU_HOST_MEM_LIMIT_IN_MB");
  if (has("mklcpu")) return host("TF_MKL_ALLOC_MAX_BYTES");
  if (has("cpu")) return host("TF_CPU_BFC_MEM_LIMIT_IN_MB");
  if (!name.empty() && !has("gpu") && !has("xla")) {
    return {Setting::kOther, "If the device has more memory, raise this allocator's limit."};
  }
  return {Setting::kGpu,
          "If the limit is well below the card's size, another process (see nvidia-smi) or a "
          "setting took the rest: memory_limit of tf.config.LogicalDeviceConfiguration, or in JAX "
          "XLA_CLIENT_MEM_FRACTION (formerly XLA_PYTHON_CLIENT_MEM_FRACTION)."};
}

std::string GrowthOff(const Setting& setting) {
  return setting.memory != Setting::kGpu
             ? "turn growth off"
             : "turn growth off: drop set_memory_growth and TF_FORCE_GPU_ALLOW_GROWTH, or in JAX "
               "set XLA_PYTHON_CLIENT_PREALLOCATE=true, which is the default";
}

Sentences ForHugeRequest(const Heap& heap, const Setting& setting) {
  return {fmt::format("Freeing memory cannot help, so make this {} smaller. Look for a broadcast, "
                      "a huge batch, or a whole dataset in one tensor.",
                      heap.shape ? "tensor" : "request"),
          setting.raise_limit};
}

// Layers repeat a size dozens of times; a leak goes on far beyond that.
std::optional<std::string> LeakHint(const Heap& heap) {
  constexpr uint64_t kManyChunks = 100;
  const auto holdings = HoldingsBySize(heap);
  if (holdings.empty() || !heap.in_use) return std::nullopt;
  const Holding& most = holdings.front();
  if (most.chunks < kManyChunks || most.bytes < heap.in_use->bytes / 2) return std::nullopt;
  return fmt::format(
      "{} of {} each hold {}. Unless the model has that many such tensors, they are a leak: look "
      "for a list or a cache that keeps one from every step.",
      Counted(most.chunks, "chunk"), HumanBytes(most.chunk_size), HumanBytes(most.bytes));
}

Sentences ForExhaustion(const Heap& heap, const Setting& setting) {
  const uint64_t needed = BytesOf(heap.in_use).value_or(0) + BytesOf(heap.request).value_or(0);
  Sentences advice = {
      fmt::format("At least {} more is needed. Use a smaller batch, mixed precision, or "
                  "recomputation (tf.recompute_grad, jax.checkpoint).",
                  HumanBytes(Excess(needed, BytesOf(heap.limit).value_or(0))))};
  if (auto hint = LeakHint(heap)) advice.push_back(std::move(*hint));
  advice.push_back(setting.raise_limit);
  advice.emplace_back("Fragmentation is not the cause, so another allocator will not help.");
  return advice;
}

Sentences ForRefusal(const Setting& setting) {
  if (setting.memory == Setting::kHost) {
    return {
        "The system refused main memory, so a higher limit will not help. Look for other "
        "processes and for a container's memory limit, or keep less data on the host."};
  }
  return {fmt::format("A higher limit will not help. Look for other processes or libraries on the "
                      "device{}.",
                      setting.memory == Setting::kGpu ? " (see nvidia-smi)" : ""),
          fmt::format("To reserve the memory at the start, {}.", GrowthOff(setting))};
}

Sentences ForFragmentation(const Heap& heap, const Setting& setting) {
  Sentences advice;
  // TensorFlow's host allocators always grow.
  if (heap.regions != 1 && !heap.partitioned && setting.memory != Setting::kHost) {
    advice.push_back(
        fmt::format("{} never merge, so {}.",
                    heap.regions ? fmt::format("The pool grew as {} regions, which", *heap.regions)
                                 : "If the pool grows on demand, its regions",
                    GrowthOff(setting)));
  }
  if (heap.partitioned) {
    advice.emplace_back(
        "The pool is one fixed region that is filled from both ends. A request can use only the "
        "central gap and the holes at its own end, so free what lies between those holes.");
  }
  advice.emplace_back(
      "Keep shapes the same from step to step, by padding or bucketing, and make what lives long "
      "before what is soon freed.");
  if (setting.memory == Setting::kGpu) {
    advice.emplace_back(
        "Try another allocator: TF_GPU_ALLOCATOR=cuda_malloc_async, or in JAX the slower "
        "XLA_PYTHON_CLIENT_ALLOCATOR=platform.");
  } else {
    advice.push_back(setting.raise_limit);
  }
  return advice;
}

constexpr std::string_view kShrink =
    "a smaller batch, mixed precision, or recomputation (tf.recompute_grad, jax.checkpoint)";

// The answer on either side of the figure that is missing.
std::string EitherWay(const Heap& heap) {
  const uint64_t request = BytesOf(heap.request).value_or(0);
  if (!heap.request && heap.limit && heap.in_use) {
    const bool was_empty = heap.in_use->bytes < heap.limit->bytes / 10;
    return fmt::format(
        "If the request was over {}, it did not fit beside what was in use: {}. If it was less, "
        "the memory was fragmented, or another process held it.",
        HumanBytes(Excess(heap.limit->bytes, heap.in_use->bytes)),
        was_empty ? "little was, so check the limit, and then that one request"
                  : fmt::format("use {}", kShrink));
  }
  if (!heap.request) return fmt::format("The size is not known. First try {}.", kShrink);
  if (heap.limit && !heap.in_use) {
    return fmt::format(
        "If more than {} was in use, the run needs more than its limit: use {}. If less, the "
        "memory was fragmented, or another process held it.",
        HumanBytes(Excess(heap.limit->bytes, request)), kShrink);
  }
  if (heap.limit) {
    return fmt::format(
        "The limit had {} left. If the pool had reached the limit, that was in pieces: make room "
        "with {}. If not, the device refused more, so look for another process.",
        HumanBytes(Excess(heap.limit->bytes, heap.in_use->bytes)), kShrink);
  }
  if (heap.in_use) {
    return fmt::format(
        "If the limit is below {}, the run needs more than it has: use {}. If it is above, the "
        "memory was fragmented, or another process held it.",
        HumanBytes(heap.in_use->bytes + request), kShrink);
  }
  if (IsLastStraw(heap)) {
    return fmt::format(
        "This is small, so unless the limit is below {}, the memory was already full. If the run "
        "had just begun, look for another process. If not, free what is not needed, or use {}.",
        HumanBytes(std::max(request, BytesOf(heap.program.total).value_or(0))), kShrink);
  }
  if (heap.program.total && heap.program.total->bytes > request) {
    return fmt::format(
        "If the limit is below {}, this program cannot fit even alone. If it is above, other "
        "arrays, gaps between them or another process took the room, so free what is not needed.",
        HumanBytes(heap.program.total->bytes));
  }
  return fmt::format(
      "If the limit is below {}, this request can never fit, so make it smaller: look for a "
      "broadcast, or a whole dataset in one tensor. If it is above, the rest was in use or in "
      "pieces: free what is not needed, or use {}.",
      HumanBytes(request), kShrink);
}

// Any chunk in use marks a whole cell of the bar, so at least this much was free.
std::optional<std::string> BarHint(const Heap& heap) {
  const auto free = std::ranges::count(heap.occupancy, '_');
  if (heap.occupancy.empty() || heap.in_use) return std::nullopt;
  if (free >= 50) {
    return fmt::format(
        "The bar shows {}% of the pool free, so start with this one request: no gap holds it.",
        free);
  }
  if (free > 10) return std::nullopt;
  return fmt::format("The bar shows only {}% of the pool free, so start with what is in use.",
                     free);
}

Sentences ForMissingFacts(const Heap& heap, const Setting& setting) {
  Sentences advice;
  if (heap.from_log) {
    if (auto hint = BarHint(heap)) advice.push_back(std::move(*hint));
    advice.push_back(EitherWay(heap));
    advice.push_back(setting.raise_limit);
  }
  if (heap.lacks_info) {
    advice.emplace_back(
        "The allocator's report is missing. Run again with TF_CPP_MIN_LOG_LEVEL=0, as higher "
        "levels "
        "hide it, and keep all of standard error.");
  } else if (heap.from_log) {
    advice.emplace_back(
        "Give the whole report, from \"ran out of memory\" down to the bar of stars, with no other "
        "report's lines among its own.");
  }
  if (!heap.request) {
    advice.emplace_back(
        "Give the size that failed with --request. The log has it after \"rounded to\".");
  }
  if (!heap.limit) {
    advice.emplace_back(
        "Give the allocator's limit with --limit. A full report has it after \"Limit:\".");
  }
  if (advice.empty()) advice.emplace_back("Use another dump of this failure, or its log.");
  return advice;
}

Sentences ForVerdict(const Heap& heap, Verdict verdict) {
  const Setting setting = SettingOf(heap);
  switch (verdict) {
    case Verdict::kNoFailure:
      if (!heap.warnings_only) return {"Nothing needs to change for this request."};
      return {
          "These warnings call for no change. Memory is tight, and an operation that goes without "
          "scratch space may be slower; a smaller batch would give it room.",
          "If the run died all the same, the cause is not in this text, so read its last lines."};
    case Verdict::kRequestExceedsLimit:
      return ForHugeRequest(heap, setting);
    case Verdict::kExhausted:
      return ForExhaustion(heap, setting);
    case Verdict::kPoolCouldNotGrow:
      return ForRefusal(setting);
    case Verdict::kFragmented:
      return ForFragmentation(heap, setting);
    case Verdict::kProgramExceedsLimit:
      return {setting.raise_limit};
    default:
      return ForMissingFacts(heap, setting);
  }
}

}  // namespace

std::string SpelledBeside(uint64_t bytes, const std::optional<Amount>& request) {
  std::string text = HumanBytes(bytes);
  if (!request || bytes == request->bytes || text != HumanBytes(request->bytes)) return text;
  const uint64_t gap = std::max(bytes, request->bytes) - std::min(bytes, request->bytes);
  if (gap <= request->slack) return text;  // the rounding of the log hides it
  return fmt::format("{} ({} {} than the request)", text, Spelled(Amount{gap, request->slack}),
                     bytes < request->bytes ? "less" : "more");
}

std::string Spelled(const std::optional<Amount>& amount) {
  const Amount known = amount.value_or(Amount());
  return (known.exact() ? "" : "about ") + HumanBytes(known.bytes);
}

std::vector<std::string> Advise(const Heap& heap, Verdict verdict) {
  Sentences advice;
  if (verdict == Verdict::kNoFailure) return ForVerdict(heap, verdict);
  if (heap.refusals.count > 0 && verdict != Verdict::kPoolCouldNotGrow) {
    advice.push_back(fmt::format(
        "The driver had refused the pool {}, so the card had less free than the limit supposes. "
        "Look for another process with nvidia-smi.",
        HumanBytes(heap.refusals.largest)));
  }
  if (heap.pinned_refusals.count > 0) {
    advice.push_back(fmt::format(
        "The driver had refused {} of pinned or unified memory, which is the host's. Check the "
        "main memory of the machine or its container first.",
        HumanBytes(heap.pinned_refusals.largest)));
  }
  if (heap.origin == Origin::kCopy) {
    advice.emplace_back(
        "It came from the host. If it is a whole array given to fit, predict or tf.constant, "
        "feed batches instead: from a generator, or a dataset made under tf.device(\"CPU\").");
  }
  Sentences own = ForVerdict(heap, verdict);
  // The program is not at fault where the memory exists but is withheld or in pieces.
  const bool blames_program =
      verdict != Verdict::kPoolCouldNotGrow && verdict != Verdict::kFragmented;
  const Sentences on_program = AdviseOnProgram(heap);
  own.insert(blames_program ? own.begin() : own.end(), on_program.begin(), on_program.end());
  advice.insert(advice.end(), own.begin(), own.end());
  return advice;
}

}  // namespace tfdig::memory
