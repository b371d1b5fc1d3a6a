#include "tfdig/memory/replay/verb.h"

#include "tfdig/base/strings.h"
#include "tfdig/io/csv.h"
#include "tfdig/memory/artifact.h"
#include "tfdig/memory/diagnosis.h"
#include "tfdig/memory/dump.h"
#include "tfdig/memory/present.h"
#include "tfdig/memory/replay/replay.h"
#include "tfdig/render/terminal.h"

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
  const auto allocator = options.Text("allocator");
  if (auto* csv = dynamic_cast<CsvTraceArtifact*>(&source)) {
    if (allocator || options.Has("profile-step")) {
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
  if (!options.Has("limit") && !options.Has("find-limit")) {
    throw Usage("replay needs the allocator's size", "give --limit SIZE or --find-limit");
  }
  if (options.Has("find-limit") && options.Has("device-memory")) {
    throw Usage("--find-limit supposes a device with room for any limit", "drop --device-memory");
  }
  if (options.Has("step") && !options.Has("find-limit")) throw Usage("--step needs --find-limit");
  if (options.Has("first-region") && !options.Has("allow-growth")) {
    throw Usage("--first-region needs --allow-growth");
  }
  if (options.Number("fragmentation-fraction") > 1) {
    throw Usage("--fragmentation-fraction must be from 0 to 1");
  }
  if (options.Text("dump") == "-") {
    throw Usage("--dump needs a file, as the result goes to standard output");
  }
}

ReplayOptions ReadReplayOptions(const Options& options) {
  CheckReplayFlags(options);
  return {{.limit = GivenSize(options, "limit").value_or(0),
           .allow_growth = options.Has("allow-growth"),
           .first_region = GivenSize(options, "first-region").value_or(BfcOptions().first_region),
           .garbage_collection = options.Has("garbage-collection"),
           .fragmentation_fraction = options.Number("fragmentation-fraction").value_or(0)},
          options.Size("device-memory").value_or(UINT64_MAX)};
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

Findings ShowReplay(const Trace& trace, const Replayed& result, std::optional<uint64_t> smallest) {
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
                                   {"caveats", trace.caveats}})};
  if (smallest) findings.data.Set("smallest_limit_bytes", *smallest);
  if (result.failure) {
    AddFailure(trace, result.heap, *result.failure, findings);
  } else {
    findings.Say(fmt::format("The trace fits in {}.", HumanBytes(limit)), Tone::kGood);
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
  const uint64_t step = GivenSize(options, "step").value_or(kMiB);
  const Trace trace = OpenTrace(*call.OpenFirst(), options);
  std::optional<Output> dump;
  Sink* dump_file = nullptr;
  if (const auto path = options.Text("dump")) {
    dump_file = &dump.emplace(*path, context.output_options()).Stream();
  }

  how.allocator.name = trace.allocator;
  std::optional<uint64_t> smallest;
  if (options.Has("find-limit")) smallest = FindSmallestLimit(trace, how.allocator, step);
  if (how.allocator.limit == 0) how.allocator.limit = smallest.value_or(0);
  const Replayed result = Replay(trace, how);

  Findings findings = ShowReplay(trace, result, smallest);
  if (dump) {
    dump_file->Write(SerializeDump(result.heap));
    dump->Commit();
    findings.Add(Text{"", {DumpHint(dump->path(), result.heap)}});
  }
  if (!options.Has("placements")) return findings;
  if (context.json()) return {findings.data.Set("placements", PlacementRows(trace, result))};
  WritePlacements(trace, result, context);
  return {};
}

}  // namespace

Verb ReplayVerb() {
  const std::vector<Flag> flags = {
      {"limit", "SIZE", "", "the most memory that the allocator may take"},
      {"find-limit", "", "", "find the smallest limit that fits"},
      {"step", "SIZE", "", "try multiples of this as the limit (1MiB)"},
      {"allow-growth", "", "", "take memory in regions that double, not all at once"},
      {"first-region", "SIZE", "", "the first of those regions (2MiB)"},
      {"garbage-collection", "", "", "give free regions back to make room for a larger one"},
      {"fragmentation-fraction", "F", "", "split a chunk if that spares this share of the limit"},
      {"device-memory", "SIZE", "", "the device refuses memory beyond this"},
      {"allocator", "NAME", "", "which of a profile's allocators (the one that allocated most)"},
      {"profile-step", "N", "", "which step of a series of profiles, from 0"},
      {"placements", "", "", "print where each chunk was placed, as CSV"},
      {"dump", "FILE", "", "write the heap at the failure, or else the peak, as a MemoryDump"},
  };
  return {"replay",
          "PATH",
          "run recorded allocations through a BFC allocator of a given size",
          {"tfdig replay trace.csv --limit 8GiB --allow-growth",
           "tfdig replay host.xplane.pb --find-limit --dump peak.dump"},
          RunReplay,
          flags + OutputFlags(),
          "allocations profile events"};
}

ArtifactPtr OpenCsvTrace(Input& input, Context& context) {
  return std::make_unique<CsvTraceArtifact>(input, context);
}

}  // namespace tfdig::memory
