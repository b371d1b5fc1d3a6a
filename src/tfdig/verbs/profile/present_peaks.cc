// The peaks of memory, as findings.
#include <algorithm>
#include <span>

#include "tfdig/base/strings.h"
#include "tfdig/profile/step.h"
#include "tfdig/tensor/shape.h"
#include "tfdig/verbs/profile/present.h"

namespace tfdig::profile {
namespace {

std::string TensorText(const LiveTensor& tensor) {
  const std::string shape = tensor.shape ? ShapeText(*tensor.shape) : "";
  if (!tensor.dtype.empty() || !shape.empty()) return tensor.dtype + shape;
  return tensor.node.empty() ? "(outside any op)" : "scratch";
}

// Returns the allocator's member of the JSON.
Value AddPeakRows(const Peak& peak, size_t top, Table& table) {
  int64_t unlisted = peak.size_bytes;
  Value::Array live;
  for (const LiveTensor& tensor : std::span(peak.live).first(std::min(top, peak.live.size()))) {
    unlisted = SaturatingAdd(unlisted, -tensor.size_bytes);
    live.push_back(Value::Object({{"node", tensor.node},
                                  {"dtype", tensor.dtype.empty() ? Value() : tensor.dtype},
                                  {"shape", tensor.shape},
                                  {"size_bytes", tensor.size_bytes}}));
    table.rows.push_back(Value::Object({{"size_bytes", tensor.size_bytes},
                                        {"tensor", TensorText(tensor)},
                                        {"node", tensor.node}}));
  }
  if (unlisted > 0 || live.empty()) {
    int64_t older = peak.size_bytes - peak.reserved_bytes;
    for (const LiveTensor& tensor : peak.live) older = SaturatingAdd(older, -tensor.size_bytes);
    std::vector<std::string> parts;
    if (peak.live.size() > top) parts.push_back(WithCommas(peak.live.size() - top) + " more");
    if (peak.reserved_bytes > 0) parts.push_back(HumanBytes(peak.reserved_bytes) + " reserved");
    if (older > 0) parts.push_back(HumanBytes(older) + " older than the profile");
    table.rows.push_back(
        Value::Object({{"size_bytes", std::max<int64_t>(unlisted, 0)}, {"node", Join(parts)}}));
  }
  return Value::Object({{"name", peak.allocator},
                        {"peak_bytes", peak.size_bytes},
                        {"reserved_bytes", peak.reserved_bytes},
                        {"step", peak.step},
                        {"at_us", Micros(peak.at_ps)},
                        {"live_count", peak.live.size()},
                        {"live", std::move(live)}});
}

}  // namespace

Value::Array AddPeakTable(const std::vector<Peak>& peaks, size_t top, Findings& findings) {
  Table table{"Peak memory, and what was live then",
              {{.key = "allocator", .names_group = true},
               {.key = "peak", .unit = Unit::kBytes, .names_group = true},
               {.key = "at", .unit = Unit::kMicros, .names_group = true},
               {"size_bytes", Unit::kBytes, "size"},
               {"tensor"},
               {"node"}}};
  Value::Array allocators;
  for (const Peak& peak : peaks) {
    const size_t first = table.rows.size();
    allocators.push_back(AddPeakRows(peak, top, table));
    for (Value& row : std::span(table.rows).subspan(first)) {
      row.Set("allocator", peak.allocator).Set("peak", peak.size_bytes);
      row.Set("at", Micros(peak.at_ps));
    }
  }
  findings.Add(std::move(table));
  return allocators;
}

}  // namespace tfdig::profile
