#include "tfdig/memory/advice.h"

#include "tfdig/base/strings.h"

namespace tfdig::memory {
namespace {

using Sentences = std::vector<std::string>;

// An allocator's name tells what memory it manages, and so which settings reach it.
struct Setting {
  enum { kGpu, kHost, kOther } memory;
  std::string raise_limit;
};

Setting SettingOf(const std::string& allocator) {
  const std::string name = Lower(allocator);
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
               "XLA_PYTHON_CLIENT_PREALLOCATE=false";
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
  if (heap.regions != 1 && setting.memory != Setting::kHost) {
    advice.push_back(
        fmt::format("{} never merge, so {}.",
                    heap.regions ? fmt::format("The pool grew as {} regions, which", *heap.regions)
                                 : "The regions of a growing pool",
                    GrowthOff(setting)));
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

Sentences ForMissingFacts(const Heap& heap) {
  Sentences advice;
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

}  // namespace

std::vector<std::string> Advise(const Heap& heap, Verdict verdict) {
  const Setting setting = SettingOf(heap.allocator);
  switch (verdict) {
    case Verdict::kNoFailure:
      if (!heap.warnings_only) return {"Nothing needs to change for this request."};
      return {
          "Nothing needs to change. Memory is tight, and an operation that goes without "
          "scratch space may be slower; a smaller batch would give it room."};
    case Verdict::kRequestExceedsLimit:
      return ForHugeRequest(heap, setting);
    case Verdict::kExhausted:
      return ForExhaustion(heap, setting);
    case Verdict::kPoolCouldNotGrow:
      return ForRefusal(setting);
    case Verdict::kFragmented:
      return ForFragmentation(heap, setting);
    case Verdict::kUnknown:
      break;
  }
  return ForMissingFacts(heap);
}

}  // namespace tfdig::memory
