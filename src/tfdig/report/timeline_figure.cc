#include "tfdig/report/timeline_figure.h"

#include <algorithm>
#include <set>

#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/profile/step.h"
#include "tfdig/report/details.h"
#include "tfdig/report/timeline.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostSlices = 300'000;
constexpr size_t kMostPackedBytes = 5 * kMiB;  // base64 adds a third
constexpr size_t kMostLevels = 20'000;
constexpr size_t kMostStillSlices = 500;
constexpr size_t kMostStillLanes = 16;

size_t ColourOf(std::string_view op, const OpColours& colours) {
  const auto found = std::ranges::find(colours, op);
  return found == colours.end() ? kColours : found - colours.begin();
}

// JSON in columns, which compresses well. It holds only the names that slices still have.
class TimelinePacker {
 public:
  explicit TimelinePacker(const TimelineLayout& layout) : layout_(layout) {}

  std::string Pack(const OpColours& colours) && {
    Value::Array bands;
    for (const Band& band : layout_.bands) bands.push_back(BandValue(band));
    Value::Array steps;
    for (const auto& [number, begin, zero] : layout_.steps) {
      steps.push_back(Value::Object({{"number", number}, {"begin", begin}, {"zero", zero}}));
    }
    const bool any_counted = layout_.records > layout_.uncounted;
    Value data = Value::Object({{"begin", layout_.begin},
                                {"end", layout_.end},
                                {"homeBegin", any_counted ? layout_.counted_begin : layout_.begin},
                                {"homeEnd", any_counted ? layout_.counted_end : layout_.end}});
    data.Set("steps", std::move(steps)).Set("bands", std::move(bands));
    data.Set("memory", MemoryValue());
    Value::Array coloured;
    for (const std::string& op : colours) coloured.emplace_back(ops_.Find(op));
    data.Set("coloured", std::move(coloured));
    data.Set("nodes", NamesValue(nodes_)).Set("ops", NamesValue(ops_));
    return Gzipped(ToJson(data));
  }

 private:
  static Value NamesValue(const profile::Names& names) {
    Value::Array list;
    for (profile::NameId id = 0; id < names.size(); ++id) list.emplace_back(Legible(names[id]));
    return list;
  }

  Value BandValue(const Band& band) {
    Value::Array lanes;
    for (const Lane& lane : band.lanes) lanes.push_back(LaneValue(lane));
    Value value = Value::Object({{"device", Legible(band.device)}, {"line", Legible(band.line)}});
    return std::move(value.Set("lanes", std::move(lanes)));
  }

  Value LaneValue(const Lane& lane) {
    Value value;
    const auto column = [&](std::string_view key, const std::function<int64_t(const Slice&)>& of) {
      Value::Array numbers;
      numbers.reserve(lane.size());
      for (const Slice& slice : lane) numbers.emplace_back(of(slice));
      value.Set(key, std::move(numbers));
    };
    column("gap", [&](const Slice& s) { return s.start - (&s == lane.data() ? 0 : (&s)[-1].end); });
    column("duration", [](const Slice& s) { return s.end - s.start; });
    column("node", [&](const Slice& s) { return nodes_.Add(layout_.names[s.node]); });
    column("op", [&](const Slice& s) { return ops_.Add(layout_.names[s.op]); });
    column("count", [](const Slice& s) { return s.count; });
    column("mark", [](const Slice& s) { return static_cast<int>(s.mark); });
    column("bytes", [](const Slice& s) { return s.output_bytes; });
    return value;
  }

  Value MemoryValue() const {
    Value::Array allocators;
    for (const Curve& curve : layout_.memory) {
      Value::Array times;
      Value::Array levels;
      double peak = 0;
      for (const CurvePoint& point : curve.points) {
        times.emplace_back(point.x);
        levels.emplace_back(point.y);
        peak = std::max(peak, point.y);
      }
      Value& value = allocators.emplace_back(Value::Object({{"name", Legible(curve.name)}}));
      value.Set("peak", peak).Set("time", std::move(times)).Set("bytes", std::move(levels));
    }
    return allocators;
  }

  const TimelineLayout& layout_;
  profile::Names nodes_;
  profile::Names ops_;
};

// What the timelines of a figure have between them.
struct TimelineKey {
  std::set<size_t> colours;
  bool has_uncounted = false;
  bool has_path = false;

  void Cover(const TimelineLayout& layout, const OpColours& ops) {
    for (size_t i = 0; i < ops.size(); ++i) {
      if (layout.names.Find(ops[i]) != profile::kNone) colours.insert(i);
    }
    has_uncounted |= layout.uncounted > 0;
  }

  Html Legend(const OpColours& ops) const {
    std::vector<LegendEntry> legend;
    for (const size_t colour : colours) legend.push_back({ColourClass(colour), ops[colour]});
    if (ops.size() == kColours) legend.push_back({ColourClass(kColours), "other ops"});
    if (has_uncounted) legend.push_back({"uncounted", "not an op"});
    if (has_path) legend.push_back({"critical", "critical path"});
    return LegendHtml(legend);
  }
};

Html PackedRecording(TimelineLayout& layout, std::string_view side, const OpColours& colours) {
  Coarsen(layout, kMostSlices);
  std::string packed = TimelinePacker(layout).Pack(colours);
  while (packed.size() > kMostPackedBytes && Coarsen(layout, layout.CountSlices() * 2 / 3)) {
    packed = TimelinePacker(layout).Pack(colours);
  }
  const std::string of_side = side.empty() ? "" : fmt::format(" of {}", side);
  return Html(
      "<div class='tracks' data-side='{}' data-packed='{}'>{}<canvas class='ruler'></canvas>"
      "<div class='lanes'{}><div><canvas></canvas></div></div>"
      "<div class='levels'{}><canvas></canvas></div></div>",
      side, Html::Base64(packed), side.empty() ? Html() : Html("<b class='kind'>{}</b>", side),
      Focusable("Timeline" + of_side),
      layout.memory.empty() ? Html() : Focusable("Memory" + of_side));
}

Html ScriptedTimelines(const Html& recordings, const TimelineKey& key, const OpColours& colours) {
  const Html path_switch("<label><input class='path' type='checkbox'> Critical path only</label>");
  return Html(
      "<div class='timeline'><div class='tools'>"
      "<input class='find' type='search' placeholder='Find a node or op' "
      "aria-label='Find a node or op'><output class='found'></output>{}{}</div>{}{}"
      "<p class='hint'>Showing <span class='range'></span>. {} <kbd>Enter</kbd> goes to the next "
      "match.</p><noscript>The timeline needs JavaScript.</noscript></div>",
      key.has_path ? path_switch : Html(), ZoomButtons(), recordings, key.Legend(colours),
      ZoomHint());
}

Html StillLane(const TimelineLayout& layout, const Lane& lane, const OpColours& colours) {
  const auto span = static_cast<double>(layout.end - layout.begin);
  Html html("<div class='lane'>");
  for (const Slice& slice : lane) {
    const std::string more = slice.count > 1 ? fmt::format("and {} more", slice.count - 1) : "";
    html.Add("<i class='{}{}' style='left:{}%;width:{}%'{}></i>",
             ColourClass(ColourOf(layout.names[slice.op], colours)),
             slice.mark == Mark::kCritical ? " critical" : "",
             Percent(slice.start - layout.begin, span), Percent(slice.end - slice.start, span),
             Details(layout.names[slice.node],
                     {{"", more}, {"", HumanMicros(profile::Micros(slice.end - slice.start))}}));
  }
  return html.Add("</div>");
}

void KeepFirstLanes(TimelineLayout& layout, Section& section) {
  const size_t each = std::max<size_t>(kMostStillLanes / layout.bands.size(), 1);
  size_t dropped = 0;
  for (size_t i = 0; i < layout.bands.size(); ++i) {
    std::vector<Lane>& lanes = layout.bands[i].lanes;
    const size_t kept = i < kMostStillLanes ? std::min(each, lanes.size()) : 0;
    dropped += lanes.size() - kept;
    lanes.resize(kept);
  }
  if (dropped > 0)
    section.Note(fmt::format("`tfdig report` also draws {} that this leaves out.",
                             Counted(dropped, "lane")));
}

Html StillTimeline(TimelineLayout& layout, const OpColours& colours) {
  Coarsen(layout, kMostStillSlices);
  Html html("<div class='still'>");
  for (const Band& band : layout.bands) {
    if (!band.lanes.empty()) html.Add("<p>{} {}</p>", band.device, band.line);
    for (const Lane& lane : band.lanes) html += StillLane(layout, lane, colours);
  }
  return html.Add("<div class='ends'><span>{}</span><span>{}</span></div></div>",
                  HumanMicros(profile::Micros(layout.begin)),
                  HumanMicros(profile::Micros(layout.end)));
}

// `name` is such as "The timeline of A".
void NoteTimelineLimits(const TimelineLayout& layout, const std::string& name, Section& section) {
  if (layout.grain > 0) {
    section.Note(fmt::format(
        "{} merges {} into {}: neighbours shorter than {} are drawn, and found, as the "
        "longest of them. `--window` shows a part in full. The figures count every event.",
        name, Counted(layout.records, "record"), Counted(layout.CountSlices(), "slice"),
        HumanMicros(profile::Micros(layout.grain))));
  }
  if (!section.is_full()) return;
  const auto is_full = [](const Band& band) { return band.lanes.size() == kMostLanes; };
  if (std::ranges::any_of(layout.bands, is_full)) {
    section.Note(
        fmt::format("Events that would lie below lane {} are merged into it.", kMostLanes));
  }
  if (layout.repeats > 0) {
    section.Note(fmt::format("{} leaves out {} of lists that repeat the work of others.", name,
                             Counted(layout.repeats, "record")));
  }
  if (layout.unplaced > 0) {
    section.Note(fmt::format("{} leaves out {} without a usable time.", name,
                             Counted(layout.unplaced, "record")));
  }
  if (layout.steps.size() > 1) section.Note("Steps are drawn without the time between them.");
}

void ThinLevels(TimelineLayout& layout, Section& section) {
  for (Curve& curve : layout.memory) {
    if (!Thin(curve.points, kMostLevels)) continue;
    section.Note(fmt::format("The memory of {} is thinned to {} points, keeping the extremes.",
                             curve.name, WithCommas(kMostLevels)));
  }
}

}  // namespace

void DrawTimelines(const std::vector<TimelineSide>& sides, const OpColours& colours,
                   Section& section) {
  Html html;
  TimelineKey key;
  for (const auto& [side, timeline] : sides) {
    const std::string of_side = side.empty() ? "" : fmt::format(" of {}", side);
    TimelineLayout layout = LayOutTimeline(*timeline, section.is_full());
    if (layout.records == 0) {
      section.Add(Text{"", {fmt::format("There is no event{} to draw.", of_side)}});
      continue;
    }
    key.Cover(layout, colours);
    key.has_path |= timeline->Summarize().format != profile::Format::kXSpace;
    section.is_full() ? ThinLevels(layout, section) : KeepFirstLanes(layout, section);
    html +=
        section.is_full() ? PackedRecording(layout, side, colours) : StillTimeline(layout, colours);
    NoteTimelineLimits(layout, "The timeline" + of_side, section);
  }
  if (html.empty()) return;
  section.AddPanel(sides.size() == 1 ? "Timeline" : "Timelines, to one scale",
                   section.is_full() ? ScriptedTimelines(html, key, colours)
                                     : Html("{}{}", html, key.Legend(colours)),
                   Width::kWhole);
}

}  // namespace tfdig::report
