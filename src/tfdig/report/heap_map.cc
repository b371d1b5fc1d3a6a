#include "tfdig/report/heap_map.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "tfdig/base/strings.h"
#include "tfdig/report/details.h"

namespace tfdig::report {
namespace {

using memory::Chunk;
using Chunks = std::span<const Chunk>;

constexpr size_t kMostRegions = 48;
constexpr double kCellsInRow = 400;
// The last two colours are those of small chunks and of the request.
constexpr size_t kOpColoursInMap = kColours - 2;

double BytesIn(Chunks chunks) {
  double bytes = 0;
  for (const Chunk& chunk : chunks) bytes += static_cast<double>(chunk.size);
  return bytes;
}

std::string RoughBytes(double bytes) {
  return HumanBytes(static_cast<uint64_t>(std::min(bytes, 0x1p63)));
}

// Empty if the log rounded it.
std::string ExactBytes(const std::optional<memory::Amount>& amount) {
  return amount && amount->exact() ? Counted(amount->bytes, "byte") : "";
}

// No file says where a region ends. But addresses jump there, or else two free chunks meet, which
// within a region would have been joined.
std::vector<Chunks> RegionsOf(Chunks chunks) {
  std::vector<Chunks> regions;
  size_t begin = 0;
  for (size_t i = 1; i <= chunks.size(); ++i) {
    const Chunk& last = chunks[i - 1];
    const bool goes_on = i < chunks.size() && last.address + last.size == chunks[i].address &&
                         (last.in_use || chunks[i].in_use);
    if (goes_on) continue;
    regions.push_back(chunks.subspan(begin, i - begin));
    begin = i;
  }
  return regions;
}

// Null if there is none, or if the list is incomplete.
const Chunk* LargestHoleOf(const memory::Heap& heap) {
  const std::optional<uint64_t> size = memory::LargestFree(heap);
  const auto found = std::ranges::find_if(
      heap.chunks, [&](const Chunk& chunk) { return !chunk.in_use && chunk.size == size; });
  return found == heap.chunks.end() ? nullptr : &*found;
}

// Lays spans end to end, and breaks them where a row ends.
class RowFiller {
 public:
  explicit RowFiller(double row_bytes) : row_bytes_(row_bytes) {}

  void Add(double bytes, std::string_view look, const Html& details, std::string_view label,
           double share_in_use = 1) {
    while (bytes > 0) {
      if (filled_ >= row_bytes_) {
        html_.Add("</div><div class='lane'>");
        filled_ = 0;
      }
      const double part = std::min(bytes, row_bytes_ - filled_);
      const double width = Percent(part, row_bytes_);
      html_.Add("<i class='{}' style='left:{}%;width:{}%", look, Percent(filled_, row_bytes_),
                width);
      if (share_in_use < 1) html_.Add(";--used:{}%", 100 * share_in_use);
      const bool has_label = width >= 4 && !label.empty();
      html_.Add("'{}>{}</i>", details, has_label ? Html("<span>{}</span>", label) : Html());
      if (has_label) label = "continued";
      filled_ += part;
      bytes -= part;
    }
  }

  Html Finish() const { return Html("<div class='lane'>{}</div>", html_); }

 private:
  double row_bytes_;
  double filled_ = 0;
  Html html_;
};

class HeapMapper {
 public:
  HeapMapper(const memory::Heap& heap, size_t rows)
      : heap_(heap),
        row_bytes_(std::exp2(std::ceil(std::log2(std::max(BytesIn(heap.chunks) / rows, 1.0))))),
        largest_hole_(LargestHoleOf(heap)) {
    for (const memory::Holding& holding : memory::HoldingsByOp(heap)) {
      if (ops_.size() < kOpColoursInMap) ops_.push_back(holding.op);
    }
  }

  size_t merged() const { return merged_; }
  double cell_bytes() const { return row_bytes_ / kCellsInRow; }

  Html Region(Chunks chunks) {
    RowFiller rows(row_bytes_);
    while (!chunks.empty()) {
      const size_t count = CountToMerge(chunks);
      count == 1 ? AddChunk(chunks.front(), rows) : AddMerged(chunks.first(count), rows);
      chunks = chunks.subspan(count);
    }
    return rows.Finish();
  }

  // One that is larger than the pool would dwarf the map.
  Html Request() const {
    const auto bytes = static_cast<double>(memory::BytesOf(heap_.request).value_or(0));
    if (bytes == 0 || bytes > BytesIn(heap_.chunks)) return {};
    RowFiller rows(row_bytes_);
    rows.Add(bytes, "request",
             Details("request of " + RoughBytes(bytes), {{"size", ExactBytes(heap_.request)}}),
             RoughBytes(bytes));
    return Html("<p>The request, to the same scale</p>{}", rows.Finish());
  }

  Html Legend() const {
    std::vector<LegendEntry> legend;
    for (const std::string& op : ops_) legend.push_back({ColourClass(legend.size()), op});
    if (ops_.empty()) legend.push_back({"c0", "in use"});
    if (ops_.size() == kOpColoursInMap) legend.push_back({ColourClass(kColours), "other ops"});
    if (merged_ > 0) legend.push_back({"mixed", "small chunks, by share in use"});
    legend.push_back({"free", "free"});
    if (largest_hole_ != nullptr) legend.push_back({"free hole", "largest hole"});
    return Html("{}<p class='hint'>A full row is {}.</p>", LegendHtml(legend),
                RoughBytes(row_bytes_));
  }

 private:
  bool IsLargestHole(const Chunk& chunk) const { return &chunk == largest_hole_; }

  size_t CountToMerge(Chunks chunks) const {
    size_t count = 0;
    for (double bytes = 0; count < chunks.size() && bytes < cell_bytes(); ++count) {
      const auto size = static_cast<double>(chunks[count].size);
      if (size >= cell_bytes() || IsLargestHole(chunks[count])) break;
      bytes += size;
    }
    return std::max<size_t>(count, 1);
  }

  std::string LookOf(const Chunk& chunk) const {
    if (!chunk.in_use) return IsLargestHole(chunk) ? "free hole" : "free";
    if (ops_.empty()) return ColourClass(0);
    const auto found = std::ranges::find(ops_, chunk.op);
    return ColourClass(found == ops_.end() ? kColours : found - ops_.begin());
  }

  void AddChunk(const Chunk& chunk, RowFiller& rows) const {
    const std::string size = HumanBytes(chunk.size);
    const Html details =
        Details(fmt::format("{} {}", size, chunk.in_use ? "in use" : "free"),
                {{"op", chunk.op},
                 {"size", Counted(chunk.size, "byte")},
                 {"requested", chunk.requested > 0 ? Counted(chunk.requested, "byte") : ""},
                 {"address", fmt::format("{:#x}", chunk.address)}});
    rows.Add(static_cast<double>(chunk.size), LookOf(chunk), details, size);
  }

  void AddMerged(Chunks chunks, RowFiller& rows) {
    double used = 0;
    for (const Chunk& chunk : chunks) used += chunk.in_use ? static_cast<double>(chunk.size) : 0;
    const double bytes = BytesIn(chunks);
    const Html details =
        Details(Counted(chunks.size(), "chunk"),
                {{"in use", fmt::format("{} of {}", RoughBytes(used), RoughBytes(bytes))},
                 {"address", fmt::format("{:#x}", chunks.front().address)}});
    rows.Add(bytes, "mixed", details, "", Share(used, bytes));
    merged_ += chunks.size();
  }

  const memory::Heap& heap_;
  double row_bytes_;
  const Chunk* largest_hole_;
  std::vector<std::string> ops_;  // that have a colour
  size_t merged_ = 0;
};

std::vector<Chunks> RegionsToDraw(const memory::Heap& heap, Section& section) {
  std::vector<Chunks> regions = RegionsOf(heap.chunks);
  if (!heap.complete) section.Note("The map has only the chunks that the file lists.");
  if (regions.size() > kMostRegions) {
    section.Note(
        fmt::format("The map lays {} stretches of memory end to end.", WithCommas(regions.size())));
    return {heap.chunks};
  }
  if (heap.regions > regions.size()) section.Note("Regions that touch are drawn as one.");
  return regions;
}

// An occupancy bar has "*" for memory in use, "x" for padding and "_" for what is free.
Html OccupancyHtml(std::string_view bar) {
  RowFiller row(static_cast<double>(bar.size()));
  for (const char cell : bar) {
    const auto [look, meaning] = cell == '_'   ? std::pair("free", "free")
                                 : cell == 'x' ? std::pair("c7", "padding")
                                               : std::pair("c0", "in use");
    row.Add(1, look, Details(meaning), "");
  }
  return Html("<div class='heap'{}>{}</div>{}", HoldsMarks("Occupancy"), row.Finish(),
              LegendHtml({{"c0", "in use"}, {"c7", "padding"}, {"free", "free"}}));
}

}  // namespace

void DrawHeapMap(const memory::Heap& heap, Section& section) {
  if (!heap.complete && !heap.occupancy.empty()) {
    section.AddPanel("The pool, as the log draws it", OccupancyHtml(heap.occupancy), Width::kWhole);
  }
  if (heap.chunks.empty()) return;
  HeapMapper mapper(heap, section.is_full() ? 6 : 3);
  const std::vector<Chunks> regions = RegionsToDraw(heap, section);
  Html html("<div class='heap'{}>", HoldsMarks("Chunks"));
  for (const Chunks& chunks : regions) {
    html.Add("<p>{} of {} at {}, in {}</p>", heap.complete ? "Region" : "Stretch",
             RoughBytes(BytesIn(chunks)), fmt::format("{:#x}", chunks.front().address),
             Counted(chunks.size(), "chunk"));
    html += mapper.Region(chunks);
  }
  html.Add("{}</div>{}", mapper.Request(), mapper.Legend());
  section.AddPanel("The pool, by address", html, Width::kWhole);
  if (mapper.merged() == 0) return;
  section.Note(fmt::format("The map merges {} of under {} each with their neighbours.",
                           Counted(mapper.merged(), "chunk"), RoughBytes(mapper.cell_bytes())));
}

}  // namespace tfdig::report
