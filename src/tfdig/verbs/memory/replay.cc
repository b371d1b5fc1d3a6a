#include "tfdig/verbs/memory/replay.h"

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/heap.h"
#include "tfdig/io/csv.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/open.h"
#include "tfdig/replay.h"
#include "tfdig/verbs/memory/artifact.h"
#include "tfdig/verbs/memory/flags.h"
#include "tfdig/verbs/memory/present.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::memory {
namespace {

class CsvTraceArtifact final : public Artifact {
 public:
  CsvTraceArtifact(Input& input, Context& context)
      : Artifact("allocations", input.path(), context),
        trace_(ReadCsvTrace(input.OpenStream(), input.name())) {}

  Trace TakeTrace() { return std::move(trace_); }

  Findings Show() override {
    const uint64_t peak = trace_.PeakDemand();
    Findings findings{Value::Object({{"operations", trace_.operations.size()},
                                     {"allocations", trace_.allocations.size()},
                                     {"peak_requested_bytes", peak}})};
    findings.Say(fmt::format("A trace of {}, which ask for up to {} at once.",
                             Counted(trace_.allocations.size(), "allocation"), HumanBytes(peak)));
    return findings.Say("`tfdig replay` with --find-limit tells how much memory they need.");
  }

  Findings Verify(const OnDamage& /*on_damage*/) override {
    Findings findings{Value::Object({{"operations", trace_.operations.size()}})};
    return findings.Say(fmt::format("Checked {}.", Counted(trace_.operations.size(), "operation")));
  }

 private:
  Trace trace_;
};

Trace OpenTrace(Artifact& source, const Options& options) {
  const auto allocator = options[kAllocatorFlag];
  if (auto* csv = dynamic_cast<CsvTraceArtifact*>(&source)) {
    if (allocator || options.Has(kProfileStepFlag)) {
      throw Usage("--allocator and --profile-step pick within a profile, and this is a CSV trace");
    }
    return csv->TakeTrace();
  }
  const Message* message = source.message();
  auto trace = message ? TraceOfProfile(*message, allocator, source.path()) : std::nullopt;
  if (trace) return std::move(*trace);
  throw Unsupported(
      {source.path(), "",
       fmt::format("its kind is {}, and it records no sequence of allocations", source.kind()),
       "replay takes a CSV trace, a StepStats, a RunMetadata or an XSpace"});
}

void CheckReplayFlags(const Options& options) {
  if (!options.Has(kLimitFlag) && !options[kFindLimitFlag]) {
    throw Usage("replay needs the allocator's size", "give --limit SIZE or --find-limit");
  }
  if (options[kFindLimitFlag] && options.Has(kDeviceMemoryFlag)) {
    throw Usage("--find-limit supposes a device with room for any limit", "drop --device-memory");
  }
  if (options.Has(kStepFlag) && !options[kFindLimitFlag]) throw Usage("--step needs --find-limit");
  if (options.Has(kFirstRegionFlag) && !options[kAllowGrowthFlag]) {
    throw Usage("--first-region needs --allow-growth");
  }
  if (options[kFragmentationFractionFlag] > 1) {
    throw Usage("--fragmentation-fraction must be from 0 to 1");
  }
  if (options[kDumpFlag] == "-") {
    throw Usage("--dump needs a file, as the result goes to standard output");
  }
}

ReplayOptions ReadReplayOptions(const Options& options) {
  CheckReplayFlags(options);
  return {{.limit = GivenSize(options, kLimitFlag).value_or(0),
           .allow_growth = options[kAllowGrowthFlag],
           .first_region = GivenSize(options, kFirstRegionFlag).value_or(BfcOptions().first_region),
           .garbage_collection = options[kGarbageCollectionFlag],
           .fragmentation_fraction = options[kFragmentationFractionFlag].value_or(0)},
          options[kDeviceMemoryFlag].value_or(UINT64_MAX)};
}

void AddFailure(const Trace& trace, const Heap& heap, size_t index, Findings& findings) {
  const Diagnosis diagnosis = Diagnose(heap);
  const std::string& id = trace.allocations[trace.operations[index].allocation].id;
  findings.data.Set("first_failure", Value::Object({{"index", index},
                                                    {"id", id},
                                                    {"op", TextOrNull(heap.op)},
                                                    {"request_bytes", BytesOf(heap.request)},
                                                    {"in_use_bytes", BytesOf(heap.in_use)},
                                                    {"pool_bytes", BytesOf(heap.pool)},
                                                    {"largest_free_bytes", LargestFree(heap)},
                                                    {"verdict", VerdictName(diagnosis.verdict)}}));
  findings.Say(
      fmt::format("The trace does not fit: it stops at operation {}, the allocation '{}'{}.", index,
                  id, heap.op.empty() ? "" : " by " + heap.op),
      Tone::kBad);
  AddDiagnosis(diagnosis, findings);
}

// The request that the traced run died of.
struct Refused {
  uint64_t bytes = 0;
  std::string op;
  std::optional<Amount> limit;  // at which it did
};

std::optional<Refused> GivenRefusal(Context& context, const Trace& trace) {
  const auto bytes = GivenSize(context.options, kRequestFlag);
  const auto path = context.options[kFailureLogFlag];
  if (!path) return bytes ? std::optional(Refused{*bytes}) : std::nullopt;
  Input input(context.files, *path);
  if (!input.has_content())
    throw NotFound({*path, "", "--failure-log needs a log, and this is no file"});
  context.Protect({*path});
  const LogReading log = ReadLogFile(input, std::nullopt);
  const Heap& heap = log.heap;
  if (!bytes && (log.totals.failures == 0 || !heap.request)) {
    throw NotFound({input.name(), "", "the log gives the size of no failed request",
                    "give the size with --request"});
  }
  if (!heap.allocator.empty() && !trace.allocator.empty() && heap.allocator != trace.allocator) {
    throw Usage(fmt::format("the log's failure is of {}, and the trace is of {}", heap.allocator,
                            trace.allocator),
                "pick that allocator with --allocator, or give only --request");
  }
  return Refused{bytes.value_or(BytesOf(heap.request).value_or(0)), heap.op, heap.limit};
}

// What a trace that fits does not prove.
std::string BoundOfFit(const std::optional<Refused>& refused, uint64_t limit) {
  if (!refused) {
    return "A refused request leaves no event. If the traced run failed, this is only a lower "
           "bound: add that request with --failure-log FILE or --request SIZE.";
  }
  std::string bound = fmt::format(
      "This includes the failed request of {}, placed at the peak. It is only a lower bound, as "
      "what the run would have asked for next is not in the trace.",
      HumanBytes(refused->bytes));
  if (refused->limit && refused->limit->bytes >= limit) {
    bound += fmt::format(" The run failed at {}, so it needs more than that.",
                         HumanBytes(refused->limit->bytes));
  }
  return bound;
}

Findings ShowReplay(const Trace& trace, const Replayed& result, std::optional<uint64_t> smallest,
                    const std::optional<Refused>& refused) {
  const BfcStats& stats = result.stats;
  const uint64_t limit = BytesOf(result.heap.limit).value_or(0);
  Findings findings{Value::Object({{"fits", !result.failure},
                                   {"allocator", TextOrNull(trace.allocator)},
                                   {"limit_bytes", limit},
                                   {"operations", trace.operations.size()},
                                   {"peak_bytes", stats.peak_bytes},
                                   {"peak_pool_bytes", stats.peak_pool_bytes},
                                   {"regions", stats.regions},
                                   {"first_failure", nullptr},
                                   {"refused_bytes", refused ? Value(refused->bytes) : Value()},
                                   {"bound", nullptr},
                                   {"caveats", trace.caveats}})};
  if (smallest) findings.data.Set("smallest_limit_bytes", *smallest);
  if (result.failure) {
    AddFailure(trace, result.heap, *result.failure, findings);
  } else {
    const std::string bound = BoundOfFit(refused, limit);
    findings.data.Set("bound", bound);
    if (refused) {
      findings.Say(fmt::format("The run up to its failure fits in {}.", HumanBytes(limit)),
                   Tone::kWarning);
    } else {
      findings.Say(fmt::format("The trace fits in {}, as far as it goes.", HumanBytes(limit)),
                   Tone::kGood);
    }
    findings.Add(Bullets("", {bound}, Tone::kWarning));
  }
  findings.Add(Facts{"Replay",
                     {{"allocator", TextOrNull(trace.allocator)},
                      {"operations", trace.operations.size(), Unit::kCount},
                      {"limit", limit, Unit::kBytes},
                      {"smallest limit", smallest, Unit::kBytes},
                      {"peak in use", stats.peak_bytes, Unit::kBytes},
                      {"peak pool", stats.peak_pool_bytes, Unit::kBytes},
                      {"regions", stats.regions, Unit::kCount}}});
  return findings.Add(Bullets("Take care", trace.caveats, Tone::kWarning));
}

Value PlacementRows(const Trace& trace, const Replayed& result) {
  Value::Array rows;
  for (const Placement& placement : result.placements) {
    rows.push_back(Value::Object({{"id", trace.allocations[placement.allocation].id},
                                  {"region", placement.region},
                                  {"offset", placement.offset},
                                  {"size_bytes", placement.size}}));
  }
  return rows;
}

void WritePlacements(const Trace& trace, const Replayed& result, Context& context) {
  context.out->Write("id,region,offset,size\n");
  std::string row;
  for (const Placement& placement : result.placements) {
    row.clear();
    AppendCsvText(row, Printable(trace.allocations[placement.allocation].id));
    row += fmt::format(",{},{},{}\n", placement.region, placement.offset, placement.size);
    context.out->Write(row);
  }
  for (const std::string& caveat : trace.caveats) context.note(caveat);
  if (result.failure) {
    context.note(
        fmt::format("the placements end at operation {}, which does not fit", *result.failure));
  }
}

std::string DumpHint(const std::string& path, const Heap& heap) {
  if (!heap.request) return fmt::format("The heap at the peak: tfdig show {}", path);
  return fmt::format("The heap at the failure: tfdig show {} --request {} --limit {}", path,
                     heap.request->bytes, BytesOf(heap.limit).value_or(0));
}

Findings RunReplay(Call& call) {
  Context& context = call.context();
  const Options& options = context.options;
  ReplayOptions how = ReadReplayOptions(options);
  const uint64_t step = GivenSize(options, kStepFlag).value_or(kMiB);
  Trace trace = OpenTrace(*call.OpenFirst(), options);
  const auto refused = GivenRefusal(context, trace);
  if (refused) trace.AddRefused(refused->bytes, refused->op);
  std::optional<Output> dump;
  Sink* dump_file = nullptr;
  if (const auto path = options[kDumpFlag]) {
    dump_file = &dump.emplace(*path, context.output_options()).Stream();
  }

  how.allocator.name = trace.allocator;
  std::optional<uint64_t> smallest;
  if (options[kFindLimitFlag]) smallest = FindSmallestLimit(trace, how.allocator, step);
  if (how.allocator.limit == 0) how.allocator.limit = smallest.value_or(0);
  const Replayed result = Replay(trace, how);

  Findings findings = ShowReplay(trace, result, smallest, refused);
  if (dump) {
    dump_file->Write(SerializeDump(result.heap));
    dump->Commit();
    findings.Add(Text{"", {DumpHint(dump->path(), result.heap)}});
  }
  if (!options[kPlacementsFlag]) return findings;
  if (context.json()) return {findings.data.Set("placements", PlacementRows(trace, result))};
  WritePlacements(trace, result, context);
  return {};
}

}  // namespace

Verb ReplayVerb() {
  const std::vector<Flag> flags = {
      kLimitFlag.For("", "the most memory that the allocator may take"),
      kFindLimitFlag,
      kStepFlag,
      kRequestFlag.For("", "add the request that failed in the traced run"),
      kFailureLogFlag,
      kAllowGrowthFlag,
      kFirstRegionFlag,
      kGarbageCollectionFlag,
      kFragmentationFractionFlag,
      kDeviceMemoryFlag,
      kAllocatorFlag,
      kProfileStepFlag,
      kPlacementsFlag,
      kDumpFlag,
  };
  return {"replay",
          "PATH",
          "run recorded allocations through a BFC allocator of a given size",
          {"tfdig replay trace.csv --limit 8GiB --allow-growth",
           "tfdig replay host.xplane.pb --find-limit --dump peak.dump"},
          RunReplay,
          flags + OutputFlags(),
          "allocations profile"};
}

ArtifactPtr OpenCsvTrace(Input& input, Context& context) {
  return std::make_unique<CsvTraceArtifact>(input, context);
}

}  // namespace tfdig::memory
