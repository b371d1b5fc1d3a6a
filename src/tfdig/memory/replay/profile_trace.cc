// Recovers a trace from the memory records of a profile.
#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/heap.h"
#include "tfdig/memory/replay/trace.h"
#include "tfdig/messages/run_metadata.pb.h"
#include "tfdig/messages/step_stats.pb.h"
#include "tfdig/messages/xplane.pb.h"

namespace tfdig::memory {
namespace {

using tensorflow::profiler::XEvent;
using tensorflow::profiler::XPlane;
using tensorflow::profiler::XStat;

struct Record {
  __int128_t time = 0;
  bool frees = false;
  uint64_t key = 0;    // an address, or in a StepStats the number of the record's entry
  uint64_t size = 0;   // of the chunk
  uint64_t bytes = 0;  // as requested
  std::string_view op;
  uint64_t step_id = 0;
  std::optional<uint64_t> level;  // the bytes in use afterwards
  uint64_t reserved = 0;          // for programs, besides those
};
using RecordsByAllocator = std::map<std::string, std::vector<Record>>;

uint64_t CheckedSize(uint64_t bytes, const std::string& file) {
  if (bytes <= kMaxBytes) return bytes;
  throw Damaged({file, "", fmt::format("a memory record of {} bytes is impossible", bytes)});
}

RecordsByAllocator RecordsOfSteps(const tensorflow::StepStats& steps, const std::string& file) {
  RecordsByAllocator all;
  uint64_t entry = 0;
  for (const auto& device : steps.dev_stats()) {
    for (const auto& node : device.node_stats()) {
      for (const auto& used : node.memory()) {
        ++entry;
        for (const auto& record : used.allocation_records()) {
          const bool frees = record.alloc_bytes() < 0;
          const auto bits = static_cast<uint64_t>(record.alloc_bytes());
          const uint64_t size = CheckedSize(frees ? -bits : bits, file);
          if (size == 0) continue;
          all[used.allocator_name()].push_back(
              {record.alloc_micros(), frees, entry, size, size, node.node_name()});
        }
      }
    }
  }
  return all;
}

template <typename Map>
std::string_view NameIn(const Map& metadata, int64_t id) {
  const auto found = metadata.find(id);
  return found == metadata.end() ? std::string_view() : found->second.name();
}

// Returns the allocator's name. A TPU's events give only the number of their chip.
std::string ReadStats(const XPlane& plane, const XEvent& event, Record& record) {
  std::optional<std::string> allocator;
  std::optional<uint64_t> chip;
  for (const XStat& stat : event.stats()) {
    const std::string_view name = NameIn(plane.stat_metadata(), stat.metadata_id());
    const uint64_t number = stat.uint64_value() | static_cast<uint64_t>(stat.int64_value());
    const std::string_view text = stat.value_case() == XStat::kRefValue
                                      ? NameIn(plane.stat_metadata(), stat.ref_value())
                                      : std::string_view(stat.str_value());
    if (name == "allocator_name") allocator = text;
    if (name == "index_on_host" || (name == "device_ordinal" && !chip)) chip = number;
    if (name == "bytes_reserved") record.reserved = number;
    if (name == "tf_op") record.op = text;
    if (name == "addr") record.key = number;
    if (name == "id") record.step_id = number;
    if (name == "allocation_bytes") record.size = number;
    if (name == "requested_bytes") record.bytes = number;
    if (name == "bytes_allocated" && number <= kMaxBytes) record.level = number;
  }
  return allocator.value_or(chip ? std::to_string(*chip) : plane.name());
}

RecordsByAllocator RecordsOfSpace(const tensorflow::profiler::XSpace& space,
                                  const std::string& file) {
  constexpr int kPicosPerNano = 1000;
  RecordsByAllocator all;
  for (const XPlane& plane : space.planes()) {
    for (const auto& line : plane.lines()) {
      for (const XEvent& event : line.events()) {
        const std::string_view name = NameIn(plane.event_metadata(), event.metadata_id());
        const bool frees = name == "MemoryDeallocation";
        if (!frees && name != "MemoryAllocation") continue;
        Record record{__int128_t{line.timestamp_ns()} * kPicosPerNano + event.offset_ps(), frees};
        const std::string allocator = ReadStats(plane, event, record);
        record.size = CheckedSize(std::max(record.size, record.bytes), file);
        if (record.bytes == 0) record.bytes = record.size;
        if (record.size != 0 || frees) all[allocator].push_back(record);
      }
    }
  }
  return all;
}

std::string ChooseAllocator(const RecordsByAllocator& all, const std::optional<std::string>& wanted,
                            const std::string& file) {
  if (all.empty()) {
    throw Unsupported({file, "", "the profile records no allocations",
                       "trace a step in full, and on a CPU set TF_CPU_ALLOCATOR_USE_BFC=true"});
  }
  std::vector<std::string> names;
  std::vector<double> totals;
  for (const auto& [name, records] : all) {
    names.emplace_back(name);
    double& total = totals.emplace_back();
    for (const Record& record : records)
      total += record.frees ? 0 : static_cast<double>(record.size);
  }
  if (!wanted) return names[std::ranges::max_element(totals) - totals.begin()];
  if (all.contains(*wanted)) return *wanted;
  throw NotFound({file, "", fmt::format("there is no allocator '{}'", *wanted),
                  fmt::format("--allocator takes {}", JoinSome(names))});
}

// A free goes with the oldest live allocation of its size in the same entry.
void PairBySize(const std::vector<Record>& records, Trace& trace) {
  std::map<std::pair<uint64_t, uint64_t>, std::deque<size_t>> live;
  for (const Record& record : records) {
    const auto waiting = live.try_emplace({record.key, record.size}).first;
    if (!record.frees) {
      waiting->second.push_back(trace.Allocate(
          {std::to_string(trace.allocations.size()), record.bytes, std::string(record.op)}));
    } else if (!waiting->second.empty()) {
      trace.Free(waiting->second.front());
      waiting->second.pop_front();
    }
    if (waiting->second.empty()) live.erase(waiting);
  }
  trace.caveats.emplace_back(
      "This is an estimate. A StepStats omits what existed before the step, such as variables and "
      "feeds, so a real run needs more. Its sizes include padding, and it has no addresses and no "
      "order within a microsecond.");
}

// Allocates what was in use when the recording began: each chunk that it sees freed but not made,
// after one block for all the rest. Returns those chunks by address.
std::unordered_map<uint64_t, size_t> AllocateEarlier(const std::vector<Record>& records,
                                                     Trace& trace) {
  const std::string op = "(before the profile)";
  std::map<uint64_t, const Record*> first_seen;
  for (const Record& record : records) first_seen.emplace(record.key, &record);
  std::erase_if(first_seen,
                [](const auto& entry) { return !entry.second->frees || entry.second->size == 0; });
  const Record& first = records.front();
  const uint64_t level = first.level.value_or(0);
  const uint64_t before = first.frees ? level + first.size : Excess(level, first.size);
  uint64_t rest = before;
  for (const auto& [address, record] : first_seen) rest = Excess(rest, record->size);
  if (rest > 0) trace.Allocate({"earlier", std::min(rest, kMaxBytes), op});
  std::unordered_map<uint64_t, size_t> live;
  for (const auto& [address, record] : first_seen) {
    live[address] = trace.Allocate({fmt::format("earlier-{}", live.size()), record->size, op});
  }
  if (!trace.allocations.empty()) {
    trace.caveats.push_back(
        fmt::format("This is an estimate. {} was in use when the profile began, and is placed "
                    "first, without the gaps that it may have had.",
                    HumanBytes(trace.PeakDemand())));
  }
  return live;
}

// A TPU's frees have no size, but the level falls by it.
void SizeFrees(std::vector<Record>& records) {
  for (size_t i = 1; i < records.size(); ++i) {
    Record& record = records[i];
    if (record.size == 0 && record.level) {
      record.size = Excess(records[i - 1].level.value_or(0), *record.level);
    }
  }
}

void PairByAddress(std::vector<Record>& records, Trace& trace) {
  SizeFrees(records);
  if (const uint64_t reserved = std::ranges::max(records, {}, &Record::reserved).reserved) {
    trace.caveats.push_back(fmt::format(
        "Up to {} more was reserved for programs, which is not replayed.", HumanBytes(reserved)));
  }
  auto live = AllocateEarlier(records, trace);
  uint64_t made = 0;
  uint64_t unpaired = 0;
  for (const Record& record : records) {
    const auto holder = live.extract(record.key);
    if (!holder.empty()) trace.Free(holder.mapped());
    if (holder.empty() == record.frees && record.size != 0) ++unpaired;
    if (record.frees) continue;
    live[record.key] = trace.Allocate(
        {std::to_string(made++), record.bytes, std::string(record.op), record.step_id});
  }
  if (unpaired > 0) {
    trace.caveats.push_back(
        fmt::format("This is an estimate, as the profile lacks the partner of {}.",
                    Counted(unpaired, "memory event")));
  }
}

}  // namespace

std::optional<Trace> TraceOfProfile(const Message& profile,
                                    const std::optional<std::string>& allocator,
                                    const std::string& file) {
  const auto* space = dynamic_cast<const tensorflow::profiler::XSpace*>(&profile);
  const auto* run = dynamic_cast<const tensorflow::RunMetadata*>(&profile);
  const auto* steps =
      run != nullptr ? &run->step_stats() : dynamic_cast<const tensorflow::StepStats*>(&profile);
  if (space == nullptr && steps == nullptr) return std::nullopt;
  auto all = space != nullptr ? RecordsOfSpace(*space, file) : RecordsOfSteps(*steps, file);
  Trace trace{.allocator = ChooseAllocator(all, allocator, file)};
  std::vector<Record>& records = all.at(trace.allocator);
  std::ranges::stable_sort(records,
                           [](const Record& a, const Record& b) { return a.time < b.time; });
  space != nullptr ? PairByAddress(records, trace) : PairBySize(records, trace);
  return trace;
}

}  // namespace tfdig::memory
