#include <array>

#include "tfdig/base/strings.h"
#include "tfdig/heap.h"
#include "tfdig/memory/advice.h"
#include "tfdig/memory/origins.h"

namespace tfdig::memory {
namespace {

using Known = std::optional<uint64_t>;

Verdict Judge(Known request, Known limit, Known pool, Known in_use) {
  if (!request || !limit) return Verdict::kUnknown;
  if (*request > *limit) return Verdict::kRequestExceedsLimit;
  if (in_use && *in_use + *request > *limit) return Verdict::kExhausted;
  if (pool && *pool + *request <= *limit) return Verdict::kPoolCouldNotGrow;
  return pool && in_use ? Verdict::kFragmented : Verdict::kUnknown;
}

Known Least(const std::optional<Amount>& amount) {
  return amount ? Known(Excess(amount->bytes, amount->slack)) : std::nullopt;
}

Known Most(const std::optional<Amount>& amount) {
  return amount ? Known(amount->bytes + amount->slack) : std::nullopt;
}

// The other verdict that rounded figures would allow, if any.
std::optional<Verdict> RivalVerdict(const Heap& heap, Verdict verdict) {
  const Verdict tightest =
      Judge(Most(heap.request), Least(heap.limit), Most(heap.pool), Most(heap.in_use));
  const Verdict loosest =
      Judge(Least(heap.request), Most(heap.limit), Least(heap.pool), Least(heap.in_use));
  if (tightest != verdict) return tightest;
  return loosest != verdict ? std::optional(loosest) : std::nullopt;
}

std::string Headline(const Heap& heap, Verdict verdict) {
  constexpr std::array kFindings = {
      "did not fail in this log",
      "ran out of memory: one request is larger than its whole limit",
      "ran out of memory: what is in use leaves too little of its limit",
      "ran out of memory: the device refused it more, although its limit had room",
      "ran out of memory through fragmentation: enough is left, but not in one piece",
      "ran out of memory, but the log does not tell why",
  };
  const std::string subject = heap.allocator.empty() ? "The allocator" : heap.allocator;
  if (verdict == Verdict::kNoFailure && !heap.warnings_only) {
    return subject + " did not fail: it has room for this request.";
  }
  if (verdict == Verdict::kProgramExceedsLimit) {
    return subject + " ran out of memory: one compiled program needs more than there is.";
  }
  if (verdict == Verdict::kUnknown && heap.origin == Origin::kCopy) {
    return fmt::format("{} had no room for a tensor that was being copied to it.",
                       heap.device.empty() ? "The device" : heap.device);
  }
  if (verdict == Verdict::kUnknown && heap.program.total && !IsLastStraw(heap)) {
    return fmt::format("{} ran out of memory for a compiled program that needs {} in all.", subject,
                       HumanBytes(heap.program.total->bytes));
  }
  if (verdict == Verdict::kUnknown && !heap.from_log) {
    return fmt::format("A dump of {}, which alone does not tell what failed or why.",
                       heap.allocator.empty() ? "an allocator" : heap.allocator);
  }
  return fmt::format("{} {}.", subject, kFindings[static_cast<size_t>(verdict)]);
}

std::string KnownFigures(const Heap& heap) {
  std::vector<std::string> parts;
  const std::string by = heap.op.empty() ? "" : " by " + heap.op;
  if (heap.request) parts.push_back(Spelled(heap.request) + " requested" + by);
  if (!heap.request && !by.empty()) parts.push_back("a request of unknown size" + by);
  if (heap.in_use) parts.push_back(Spelled(heap.in_use) + " in use");
  if (heap.pool) parts.push_back("a pool of " + Spelled(heap.pool));
  if (heap.limit) parts.push_back("a limit of " + Spelled(heap.limit));
  return parts.empty() ? "No size is known." : fmt::format("Known: {}.", Join(parts));
}

std::string Arithmetic(const Heap& heap, Verdict verdict) {
  const uint64_t request = BytesOf(heap.request).value_or(0);
  const uint64_t limit = BytesOf(heap.limit).value_or(0);
  const uint64_t pool = BytesOf(heap.pool).value_or(0);
  const uint64_t in_use = BytesOf(heap.in_use).value_or(0);
  const auto largest = LargestFree(heap);
  const std::string asked = Spelled(heap.request);
  switch (verdict) {
    case Verdict::kNoFailure:
      if (!heap.request) return "The allocator only gave free regions back to the device.";
      if (heap.warnings_only)
        return fmt::format("Only optional requests of up to {} failed.", asked);
      return fmt::format("The request of {} fits in a free chunk of {}.", asked,
                         HumanBytes(largest.value_or(0)));
    case Verdict::kRequestExceedsLimit:
      return fmt::format("The request of {} is {} over the limit of {}.", asked,
                         HumanBytes(request - limit), Spelled(heap.limit));
    case Verdict::kExhausted:
      return fmt::format("{} in use + {} requested is {} over the limit of {}.",
                         Spelled(heap.in_use), asked, HumanBytes(in_use + request - limit),
                         Spelled(heap.limit));
    case Verdict::kPoolCouldNotGrow:
      if (!heap.pool || !heap.limit) {
        return fmt::format("{} was requested, and the driver refused a region of {} for it.", asked,
                           HumanBytes(heap.refusals.last));
      }
      return fmt::format("A pool of {} + {} requested is {} under the limit of {}.",
                         Spelled(heap.pool), asked, HumanBytes(limit - pool - request),
                         Spelled(heap.limit));
    case Verdict::kFragmented:
      return fmt::format(
          "{} was requested, and {} of the limit of {} is unused. But {}the pool {}.", asked,
          HumanBytes(limit - in_use), Spelled(heap.limit),
          largest ? fmt::format("the largest free chunk is {}, and ",
                                SpelledBeside(*largest, heap.request))
                  : "",
          limit > pool ? "can grow by only " + SpelledBeside(limit - pool, heap.request)
                       : "cannot grow");
    case Verdict::kProgramExceedsLimit:
      return ProgramArithmetic(heap);
    default:
      return KnownFigures(heap);
  }
}

// What other messages prove, where the pool's own figures are missing.
Verdict JudgeByOmens(const Heap& heap) {
  const Program& program = heap.program;
  // Constants are loaded with the code, outside the pool.
  if (program.total && heap.limit &&
      Excess(*Least(program.total), Most(program.constants).value_or(0)) > *Most(heap.limit)) {
    return Verdict::kProgramExceedsLimit;
  }
  if (!heap.request) return Verdict::kUnknown;
  // A pool asks the driver only if its limit has room, and gives up below the request.
  const uint64_t request = heap.request->bytes;
  if (heap.refusals.count > 0 && heap.refusals.last >= *Least(heap.request) &&
      heap.refusals.last <= request + request / 8) {
    return Verdict::kPoolCouldNotGrow;
  }
  // The budget is what the arguments leave of the limit, so a known limit must agree.
  const bool over_budget = program.budget && Least(heap.request) > Most(program.budget) &&
                           Least(program.estimate) > Most(heap.limit);
  return over_budget ? Verdict::kProgramExceedsLimit : Verdict::kUnknown;
}

}  // namespace

std::string_view VerdictName(Verdict verdict) {
  constexpr std::array kNames = {"no_failure",
                                 "request_exceeds_limit",
                                 "exhausted",
                                 "pool_could_not_grow",
                                 "fragmented",
                                 "unknown",
                                 "program_exceeds_limit",
                                 "device_refused",
                                 "no_room_outside_pool",
                                 "host_refused"};
  return kNames[static_cast<size_t>(verdict)];
}

Diagnosis Diagnose(const Heap& heap, bool supposed) {
  if (auto other = DiagnoseOtherOrigin(heap)) return std::move(*other);
  const auto largest = LargestFree(heap);
  const bool has_room = heap.request && largest && *largest >= heap.request->bytes;
  Diagnosis diagnosis{.verdict = Verdict::kNoFailure, .caveats = heap.caveats};
  if (!heap.warnings_only && !(has_room && supposed)) {
    diagnosis.verdict =
        Judge(BytesOf(heap.request), BytesOf(heap.limit), BytesOf(heap.pool), BytesOf(heap.in_use));
    if (const auto rival = RivalVerdict(heap, diagnosis.verdict)) {
      diagnosis.caveats.push_back(fmt::format(
          "The log rounds its sizes, and this case is so close that the verdict could also be {}. "
          "Exact values for --request and --limit settle it.",
          VerdictName(*rival)));
    }
    if (diagnosis.verdict == Verdict::kUnknown) diagnosis.verdict = JudgeByOmens(heap);
    if (has_room && heap.request->exact()) {
      diagnosis.caveats.emplace_back(
          "A free chunk is large enough for the request, so the allocator passed it over, as it "
          "does with one that is reserved or still awaited by the device.");
    }
  }
  diagnosis.headline = Headline(heap, diagnosis.verdict);
  diagnosis.arithmetic = Arithmetic(heap, diagnosis.verdict);
  if (heap.program.total && diagnosis.verdict != Verdict::kProgramExceedsLimit) {
    diagnosis.arithmetic += " " + ProgramArithmetic(heap);
  }
  if (diagnosis.arithmetic.starts_with("about")) diagnosis.arithmetic[0] = 'A';
  diagnosis.advice = Advise(heap, diagnosis.verdict);
  return diagnosis;
}

}  // namespace tfdig::memory
