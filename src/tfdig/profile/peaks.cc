// Each allocator's peak, and the tensors that were live then.
#include <algorithm>
#include <map>
#include <span>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile.h"
#include "tfdig/profile/read/step_stats.h"
#include "tfdig/profile/read/xspace.h"
#include "tfdig/profile/view.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::profile {
namespace {

using Allocations = std::span<const Allocation>;

// The changes up to the first at which the level is highest, within the window.
Allocations UpToPeak(Allocations changes, const View& view) {
  const auto count_before = [&](int64_t time) -> size_t {
    return std::ranges::lower_bound(changes, time, {}, &Allocation::time) - changes.begin();
  };
  // The level at which the window opens was set before it.
  const size_t first = std::max<size_t>(count_before(view.window_start()), 1) - 1;
  const size_t end = count_before(view.window_end());
  if (first >= end) return {};
  const auto peak =
      std::ranges::max_element(changes.subspan(first, end - first), {}, &Allocation::level);
  return peak->level > 0 ? changes.first(&*peak - changes.data() + 1) : Allocations();
}

// What one run of a node has allocated and not yet freed.
struct Holdings {
  const Allocation* first = nullptr;
  int64_t total = 0;
  std::map<int64_t, int64_t> count_by_size;
};

// Buffers of the size of an output are that output. The rest is scratch space.
void AddHeldTensors(const Step& step, std::string_view allocator, Holdings& held,
                    std::vector<LiveTensor>& live) {
  const std::string node(step.names[held.first->node]);
  for (NodeOutput& output : OutputsOf(held.first->record)) {
    const int64_t bytes = std::max(output.allocated_bytes, output.requested_bytes);
    if (output.allocator != allocator || bytes <= 0 || bytes > held.total) continue;
    if (held.count_by_size[bytes]-- <= 0) continue;
    live.push_back({node, DTypeName(output.dtype), std::move(output.shape), bytes});
    held.total -= bytes;
  }
  if (held.total > 0) live.push_back({.node = node, .size_bytes = held.total});
}

// A free is listed under the run that allocated.
std::vector<LiveTensor> LiveInStepStats(const Step& step, std::string_view allocator,
                                        Allocations changes) {
  std::map<const char*, Holdings> by_record;
  for (const Allocation& change : changes) {
    Holdings& held = by_record[change.record.data()];
    if (held.first == nullptr) held.first = &change;
    held.total = SaturatingAdd(held.total, change.bytes);
    held.count_by_size[std::abs(std::max(change.bytes, -INT64_MAX))] += change.bytes < 0 ? -1 : 1;
    if (held.total == 0) by_record.erase(change.record.data());
  }
  std::vector<LiveTensor> live;
  for (auto& entry : by_record) AddHeldTensors(step, allocator, entry.second, live);
  return live;
}

// "[2,3]"
std::optional<Shape> ParseShapeStat(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  Shape shape;
  if (text == "[]") return shape;
  for (const std::string_view part : Split(text.substr(1, text.size() - 2), ',')) {
    const auto size = ParseInt(Trim(part));
    if (!size) return {};
    shape.push_back(*size);
  }
  return shape;
}

std::string DTypeOfStat(const StatValue& value) {
  if (const int64_t number = StatInteger(value); number > 0) {
    return DTypeName(static_cast<int>(number));
  }
  const DType* dtype = FindDType(StatText(value));
  return dtype != nullptr ? std::string(dtype->name) : "";
}

std::vector<LiveTensor> LiveInXSpace(const Step& step, Allocations changes) {
  const auto stats_of = [&](const Allocation& change) {
    return StatsOf(change.record, *step.tracks[change.track].plane);
  };
  std::map<int64_t, const Allocation*> by_address;
  for (const Allocation& change : changes) {
    const int64_t address = StatInteger(stats_of(change)["addr"]);
    by_address.erase(address);
    if (change.bytes > 0) by_address[address] = &change;
  }
  std::vector<LiveTensor> live;
  for (const auto& [address, change] : by_address) {
    EventStats stats = stats_of(*change);
    live.push_back({std::string(step.names[change->node]), DTypeOfStat(stats["data_type"]),
                    ParseShapeStat(StatText(stats["shape"])), change->bytes});
  }
  return live;
}

Peak DescribePeak(const Step& step, std::string_view allocator, Allocations changes) {
  Peak peak{.allocator = std::string(allocator), .step = step.number};
  if (changes.empty()) return peak;
  peak.size_bytes = changes.back().level;
  peak.at_ps = changes.back().time;
  if (step.format == Format::kXSpace) {
    const auto& plane = step.tracks[changes.back().track].plane;
    const int64_t reserved = StatInteger(StatsOf(changes.back().record, *plane)["bytes_reserved"]);
    peak.reserved_bytes = std::clamp<int64_t>(reserved, 0, peak.size_bytes);
  }
  peak.live = step.format == Format::kXSpace ? LiveInXSpace(step, changes)
                                             : LiveInStepStats(step, allocator, changes);
  std::sort(peak.live.begin(), peak.live.end(), [](const LiveTensor& a, const LiveTensor& b) {
    return a.size_bytes != b.size_bytes ? a.size_bytes > b.size_bytes : a.node < b.node;
  });
  return peak;
}

}  // namespace

std::vector<Peak> Timeline::Peaks() const {
  const auto level = [](Allocations changes) { return changes.empty() ? 0 : changes.back().level; };
  std::map<std::string_view, std::pair<const Step*, Allocations>> highest;
  for (const Step& step : view_->steps()) {
    for (const auto& [name, all] : step.allocators) {
      const Allocations changes = UpToPeak(all, *view_);
      auto& best = highest[name];
      if (best.first == nullptr || level(changes) > level(best.second)) best = {&step, changes};
    }
  }
  std::vector<Peak> peaks;
  peaks.reserve(highest.size());
  for (const auto& entry : highest) {
    peaks.push_back(At(view_->recording().name, "", [&] {
      return DescribePeak(*entry.second.first, entry.first, entry.second.second);
    }));
  }
  return peaks;
}

}  // namespace tfdig::profile
