#include "tfdig/memory/origins.h"

#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/memory/advice.h"

namespace tfdig::memory {
namespace {

constexpr const char* kFindHolder =
    "Run nvidia-smi, and stop what else holds the card, such as an old notebook or a second "
    "worker. Or pick a free card with CUDA_VISIBLE_DEVICES.";
constexpr const char* kLeaveRoom =
    "The pool takes most of the card at the start, so leave room beside it: set "
    "TF_FORCE_GPU_ALLOW_GROWTH=true or a lower memory_limit, or in JAX a lower "
    "XLA_CLIENT_MEM_FRACTION (formerly XLA_PYTHON_CLIENT_MEM_FRACTION).";
constexpr const char* kNeedLess =
    "Use a smaller batch, mixed precision, or recomputation (tf.recompute_grad, jax.checkpoint), "
    "and free the arrays that are no longer needed.";

Diagnosis WithProgramFirst(const Heap& heap, Diagnosis diagnosis) {
  const auto on_program = AdviseOnProgram(heap);
  diagnosis.advice.insert(diagnosis.advice.begin(), on_program.begin(), on_program.end());
  return diagnosis;
}

std::string WhatWasAsked(const Heap& heap) {
  const std::string by = heap.op.empty() ? "" : " by " + heap.op;
  return fmt::format("The request{} was {}.", by,
                     heap.request ? "for " + Spelled(heap.request) : "of unknown size");
}

// Its limit only says how much it keeps between steps, so the card is what bounds it.
Diagnosis OfAsyncPool(const Heap& heap) {
  const std::string subject = heap.allocator.empty() ? "The cuda_async allocator" : heap.allocator;
  const uint64_t request = BytesOf(heap.request).value_or(0);
  const uint64_t in_use = BytesOf(heap.in_use).value_or(0);
  const uint64_t total = BytesOf(heap.device_total).value_or(0);
  const uint64_t free = BytesOf(heap.device_free).value_or(0);
  if (total > 0 && request > total) {
    return {Verdict::kRequestExceedsLimit,
            subject + " ran out of memory: one request is larger than the whole card.",
            fmt::format("The request of {} is {} over the card's {}.", HumanBytes(request),
                        HumanBytes(request - total), HumanBytes(total)),
            {"Freeing memory cannot help, so make this request smaller. Look for a broadcast, a "
             "huge batch, or a whole dataset in one tensor."}};
  }
  if (total > 0 && in_use + request > total) {
    return {
        Verdict::kExhausted,
        subject + " ran out of memory: what is in use leaves too little of the card.",
        fmt::format("{} in use + {} requested is {} over the card's {}.", HumanBytes(in_use),
                    HumanBytes(request), HumanBytes(in_use + request - total), HumanBytes(total)),
        {kNeedLess}};
  }
  Diagnosis diagnosis{Verdict::kDeviceRefused,
                      subject + " ran out of memory: the driver refused it more.",
                      WhatWasAsked(heap),
                      {kNeedLess, kFindHolder}};
  if (total == 0) return diagnosis;
  diagnosis.arithmetic +=
      fmt::format(" The card has {} free of {}.", HumanBytes(free), HumanBytes(total));
  if (!heap.in_use) return diagnosis;
  const uint64_t elsewhere = Excess(total, free + in_use);
  diagnosis.arithmetic += fmt::format(
      " This allocator has {} in use, and {} is held by other processes, libraries or the driver's "
      "own pool.",
      HumanBytes(in_use), HumanBytes(elsewhere));
  if (elsewhere > total / 4) std::swap(diagnosis.advice[0], diagnosis.advice[1]);
  return diagnosis;
}

Diagnosis OfDriver(const Heap& heap) {
  if (!heap.unexplained.empty()) {
    return {Verdict::kDeviceRefused,
            "The GPU's driver refused memory, and tfdig cannot tell for what.",
            "It says: " + heap.unexplained,
            {kFindHolder, kLeaveRoom}};
  }
  if (!heap.lacks_error) {
    return {Verdict::kDeviceRefused,
            "The GPU had no room for this process to start on it.",
            "The driver refused a context, before any tensor was made, so the model's size is not "
            "the cause.",
            {kFindHolder, kLeaveRoom}};
  }
  return {Verdict::kDeviceRefused,
          "The driver refused memory that the pool counted on, so something else holds the card, "
          "or the limit is set above what is free.",
          fmt::format("It refused {}, the largest of {} and the last of {}.",
                      Counted(heap.refusals.count, "request"), HumanBytes(heap.refusals.largest),
                      HumanBytes(heap.refusals.last)),
          {kFindHolder, kLeaveRoom},
          {"The pool asks for less after each refusal, and this log shows no failure, so the run "
           "may have gone on with less memory."}};
}

Diagnosis OfOutsidePool(const Heap& heap) {
  Diagnosis diagnosis{
      Verdict::kNoRoomOutsidePool,
      "The GPU had no room outside the pool, where cuDNN, cuBLAS and kernels get their memory.",
      "The message gives no size.",
      {kLeaveRoom, kFindHolder}};
  if (heap.refusals.count > 0) std::swap(diagnosis.advice[0], diagnosis.advice[1]);
  if (!heap.unexplained.empty()) {
    diagnosis.verdict = Verdict::kUnknown;
    diagnosis.headline =
        "cuDNN or cuBLAS could not start. A full card is one cause, but the log does not prove it.";
    diagnosis.arithmetic = "It says: " + heap.unexplained;
    // Their handles and kernels take some hundreds of megabytes.
    const bool has_room = BytesOf(heap.device_free) > 2 * kGiB;
    diagnosis.advice.emplace(
        has_room ? diagnosis.advice.begin() : diagnosis.advice.end(),
        "If the card has room, check that the versions of the driver, CUDA and cuDNN match.");
  }
  if (heap.device_free && heap.device_total) {
    const std::string room = fmt::format("The card had {} free of {}.", Spelled(heap.device_free),
                                         Spelled(heap.device_total));
    diagnosis.arithmetic = heap.unexplained.empty() ? room : room + " " + diagnosis.arithmetic;
  }
  return diagnosis;
}

Diagnosis OfSystem(const Heap& heap) {
  if (heap.pinned_refusals.count > 0) {
    return {Verdict::kHostRefused,
            "The driver refused pinned or unified memory, which is the host's main memory.",
            WhatWasAsked(heap),
            {"Check the main memory of the machine or its container (`free -h`), and keep less "
             "data on the host: prefetch and cache less, or use a smaller batch."},
            {"This log shows no failure, so the run may have gone on with less memory."}};
  }
  const std::string either_way =
      IsLastStraw(heap) && !heap.limit
          ? "The request is small, so main memory was already full. Keep less data in it: cache, "
            "shuffle "
            "and prefetch less, and look for a list that grows or for other processes."
          : fmt::format(
                "If the machine or its container has less than {}, make this request smaller: look "
                "for a "
                "broadcast, or a whole dataset in one array. If it has more, the rest was in use, "
                "so use a "
                "smaller batch and keep less data. `free -h` tells which.",
                heap.request ? HumanBytes(heap.request->bytes) : "was asked for");
  if (heap.lacks_error) {
    return {Verdict::kUnknown,
            "The log warns of a large request for the host's main memory, but shows no failure.",
            WhatWasAsked(heap),
            {"If the run finished, nothing needs to change. If it ended with \"Killed\" or status "
             "137, the system probably ran out of main memory, which dmesg confirms.",
             either_way}};
  }
  Diagnosis diagnosis{Verdict::kHostRefused,
                      "The host ran out of main memory: the system refused a request.",
                      WhatWasAsked(heap),
                      {either_way,
                       "This is not a GPU's memory. If the work should run on one, check that the "
                       "program finds it."}};
  if (heap.request && heap.limit && heap.request->bytes > heap.limit->bytes) {
    diagnosis.verdict = Verdict::kRequestExceedsLimit;
    diagnosis.arithmetic += fmt::format(" The limit is {}.", Spelled(heap.limit));
    diagnosis.advice[0] = "Freeing memory cannot help, so make this request smaller.";
  }
  return diagnosis;
}

Diagnosis OfTpuCompiler(const Heap& heap) {
  const Program& program = heap.program;
  const std::string space = program.space.empty() ? "hbm" : program.space;
  Diagnosis diagnosis{
      Verdict::kProgramExceedsLimit,
      fmt::format("The TPU's compiler refused a program that needs more {} than a chip has for it.",
                  space),
      ProgramArithmetic(heap)};
  if (program.total && heap.limit &&
      program.total->bytes + program.total->slack < Excess(heap.limit->bytes, heap.limit->slack)) {
    diagnosis.verdict = Verdict::kUnknown;
    diagnosis.headline =
        "The TPU's compiler refused a program, although its total is under this limit.";
  }
  if (Lower(space) != "hbm") {
    diagnosis.advice = {
        "This is the chip's scratch memory, which one operation overflows. In a Pallas kernel use "
        "smaller blocks. For vmem, --xla_tpu_scoped_vmem_limit_kib in LIBTPU_INIT_ARGS raises the "
        "limit."};
    return diagnosis;
  }
  diagnosis.advice = AdviseOnProgram(heap);
  if (diagnosis.advice.empty()) diagnosis.advice.emplace_back(kNeedLess);
  diagnosis.advice.emplace_back(
      "This was found while compiling, so freeing other arrays will not help.");
  return diagnosis;
}

Diagnosis OfTpuRuntime(const Heap& heap) {
  const uint64_t request = BytesOf(heap.request).value_or(0);
  const uint64_t free = BytesOf(heap.device_free).value_or(0);
  const std::string free_first =
      "Delete the arrays that are no longer needed (jax.live_arrays lists them), donate "
      "arguments, and check that large arrays are sharded, not copied to every chip.";
  if (!heap.device_free || request == free) {
    return {
        Verdict::kUnknown, "The TPU had no room for a buffer.", WhatWasAsked(heap), {free_first}};
  }
  if (request > free) {
    return {Verdict::kExhausted,
            "The TPU ran out of memory: what is in use leaves too little.",
            fmt::format("The request of {} is {} more than the {} that is free.",
                        HumanBytes(request), HumanBytes(request - free), HumanBytes(free)),
            {free_first, kNeedLess}};
  }
  return {Verdict::kFragmented,
          "The TPU ran out of memory through fragmentation: enough is left, but not in one piece.",
          fmt::format("{} was requested, and {} is free.", HumanBytes(request),
                      SpelledBeside(free, heap.request)),
          {"Make large and lasting arrays first, and keep shapes the same from step to step.",
           free_first}};
}

// A memory usage report, or the compiler's warning.
Diagnosis OfProgramAlone(const Heap& heap) {
  const Program& program = heap.program;
  Diagnosis diagnosis{Verdict::kUnknown, "", ProgramArithmetic(heap), AdviseOnProgram(heap)};
  if (!program.total) {
    diagnosis.headline =
        "The compiler warns that a program is over its budget, but the log shows no failure.";
    diagnosis.advice.insert(diagnosis.advice.begin(),
                            "The estimate is cautious. If the run went on, it fitted, though "
                            "perhaps more slowly. If it died, this program is the first suspect.");
  } else if (!heap.limit) {
    diagnosis.headline =
        "This is the compiler's plan of one program's memory, and shows no failure.";
    diagnosis.advice.push_back(fmt::format(
        "Under a limit below {} it cannot run. Above that, it depends on what else is in use. "
        "Give the limit with --limit.",
        HumanBytes(program.total->bytes)));
  } else if (program.total->bytes > heap.limit->bytes) {
    diagnosis.verdict = Verdict::kProgramExceedsLimit;
    diagnosis.headline = "This program needs more than the limit.";
  } else {
    diagnosis.verdict = Verdict::kNoFailure;
    diagnosis.headline = "This program's own buffers fit in the limit.";
    diagnosis.advice = {
        fmt::format("That leaves {} for all other arrays, which the report does not count.",
                    HumanBytes(heap.limit->bytes - program.total->bytes))};
  }
  return diagnosis;
}

Diagnosis OfUnexplained(const Heap& heap) {
  return {Verdict::kUnknown,
          "The log has a line that may mean a lack of memory, in a form that tfdig does not know.",
          "It says: " + heap.unexplained,
          {"Read that line and those after it. RESOURCE_EXHAUSTED is also the status of a full "
           "disk, a quota and too many open files.",
           "If it is about memory, first try a smaller batch. For a verdict, run again with "
           "TF_CPP_MIN_LOG_LEVEL=0 and keep all of standard error."}};
}

std::optional<Diagnosis> ByOrigin(const Heap& heap) {
  switch (heap.origin) {
    case Origin::kAsyncPool:
      return WithProgramFirst(heap, OfAsyncPool(heap));
    case Origin::kDriver:
      return OfDriver(heap);
    case Origin::kOutsidePool:
      return OfOutsidePool(heap);
    case Origin::kSystem:
      return WithProgramFirst(heap, OfSystem(heap));
    case Origin::kTpuCompiler:
      return OfTpuCompiler(heap);
    case Origin::kTpuRuntime:
      return OfTpuRuntime(heap);
    case Origin::kPool:
    case Origin::kCopy:
      break;
  }
  if (!heap.unexplained.empty()) return OfUnexplained(heap);
  if (heap.lacks_error) return OfProgramAlone(heap);
  return std::nullopt;
}

}  // namespace

std::optional<Diagnosis> DiagnoseOtherOrigin(const Heap& heap) {
  auto diagnosis = ByOrigin(heap);
  if (diagnosis) {
    diagnosis->caveats.insert(diagnosis->caveats.begin(), heap.caveats.begin(), heap.caveats.end());
  }
  return diagnosis;
}

}  // namespace tfdig::memory
