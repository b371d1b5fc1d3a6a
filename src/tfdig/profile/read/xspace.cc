#include "tfdig/profile/read/xspace.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "tfdig/base/strings.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {

// The two maps of an XPlane.
struct PlaneNames {
  struct EventType {
    std::string_view name;
    std::string_view shown;  // the display name, or else the name
    std::vector<std::string_view> stats;
  };

  std::unordered_map<int64_t, EventType> events;
  std::unordered_map<int64_t, std::string_view> stats;

  std::string_view StatName(int64_t id) const {
    const auto found = stats.find(id);
    return found == stats.end() ? std::string_view() : found->second;
  }
};

namespace {

std::pair<std::string_view, StatValue> DecodeStat(std::string_view stat, const PlaneNames& plane) {
  int64_t id = 0;
  StatValue value;
  for (Fields field(stat); field.Next();) {
    switch (field.key()) {
      case NumberField(1):
        id = field.Number();
        break;
      case DoubleField(2):
        value = field.Double();
        break;
      case NumberField(3):
        value = static_cast<uint64_t>(field.Number());
        break;
      case NumberField(4):
        value = field.Number();
        break;
      case BytesField(5):
        value = field.Text();
        break;
      case BytesField(6):
        value = OpaqueStat{field.Text().size()};
        break;
      case NumberField(7):
        value = plane.StatName(field.Number());
        break;
    }
  }
  return {plane.StatName(id), value};
}

// The metadata's come first, so that the event's own override them.
template <typename Visit>
void ForEachStat(std::string_view event, const PlaneNames::EventType& type, const PlaneNames& plane,
                 const Visit& visit) {
  for (const std::string_view stat : type.stats) std::apply(visit, DecodeStat(stat, plane));
  for (Fields field(event); field.Next(BytesField(4));) {
    std::apply(visit, DecodeStat(field.Text(), plane));
  }
}

struct NodeAndOp {
  std::string_view node;
  std::string_view op;
};

// "scope/node:Op"
std::optional<NodeAndOp> SplitTfName(std::string_view name) {
  constexpr std::string_view kNodeCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789./>-";
  constexpr std::string_view kWordCharacters = kNodeCharacters.substr(0, 63);
  constexpr std::string_view kOpInitials = kNodeCharacters.substr(26, 27);
  constexpr std::string_view kNodeInitials = kNodeCharacters.substr(0, 64);
  const auto is_made_of = [](std::string_view text, std::string_view first, std::string_view rest) {
    return text.find_first_of(first) == 0 && text.find_first_not_of(rest) == std::string_view::npos;
  };
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {};
  const NodeAndOp parts{name.substr(0, colon), name.substr(colon + 1)};
  if (!is_made_of(parts.op, kOpInitials, kWordCharacters)) return {};
  if (!is_made_of(parts.node, kNodeInitials, kNodeCharacters)) return {};
  return parts;
}

// "fusion.3" is a "fusion".
std::string_view XlaOpType(std::string_view hlo_op) {
  const size_t last = hlo_op.find_last_not_of("0123456789");
  const bool numbered = last != std::string_view::npos && last + 1 < hlo_op.size();
  return numbered && hlo_op[last] == '.' ? hlo_op.substr(0, last) : hlo_op;
}

// The stats that say whose work an event is.
struct Attribution {
  std::optional<std::string_view> hlo_op;
  std::string_view hlo_module;
  std::string_view tf_op;
  std::string_view outer_annotation;
  bool is_correlated = false;

  void Note(std::string_view name, const StatValue& value) {
    if (name == "hlo_op") hlo_op = StatText(value);
    if (name == "hlo_module") hlo_module = StatText(value);
    if (name == "tf_op") tf_op = StatText(value);
    if (name == "level 0") outer_annotation = StatText(value);
    is_correlated |= name == "correlation_id";
  }
};

enum class LineRole { kHost, kStream, kXlaOps, kRestated };

class PlaneReader {
 public:
  PlaneReader(std::string_view plane, const std::string& host, WidePicos epoch,
              StepBuilder& builder)
      : prefix_(host.empty() ? "" : host + " "), epoch_(epoch), builder_(builder) {
    for (Fields field(plane); field.Next();) ReadPlaneField(field);
  }

  void AddLines(Progress& progress) {
    const auto is_stream = [](std::string_view line) {
      return TextOf(line, 2).starts_with("Stream #");
    };
    const bool on_device = name_.starts_with("/device:");
    const bool has_streams = on_device && std::ranges::any_of(lines_, is_stream);
    for (const std::string_view line : lines_) {
      LineRole role = on_device ? LineRole::kRestated : LineRole::kHost;
      if (has_streams && is_stream(line)) role = LineRole::kStream;
      if (on_device && !has_streams && TextOf(line, 2) == "XLA Ops") role = LineRole::kXlaOps;
      AddLine(line, role);
      progress.Advance(line.size());
    }
    if (nameless_ > 0) {
      builder_.step().flaws.push_back(fmt::format("plane '{}' has {} whose metadata is missing",
                                                  name_, Counted(nameless_, "event")));
    }
  }

 private:
  using EventType = PlaneNames::EventType;

  void ReadPlaneField(Fields& field) {
    if (field.key() == BytesField(2)) {
      name_ = field.Text();
    } else if (field.key() == BytesField(3)) {
      lines_.push_back(field.Text());
    } else if (field.key() == BytesField(4)) {
      const std::string_view entry = field.Text();
      const std::string_view metadata = TextOf(entry, 2);
      EventType type{.name = TextOf(metadata, 2), .shown = TextOf(metadata, 4)};
      if (type.shown.empty()) type.shown = type.name;
      for (Fields stat(metadata); stat.Next(BytesField(5));) type.stats.push_back(stat.Text());
      plane_->events[NumberOf(entry, 1)] = std::move(type);
    } else if (field.key() == BytesField(5)) {
      const std::string_view entry = field.Text();
      plane_->stats[NumberOf(entry, 1)] = TextOf(TextOf(entry, 2), 2);
    }
  }

  void AddLine(std::string_view line, LineRole role) {
    Step& step = builder_.step();
    const std::string_view shown = TextOf(line, 11);
    step.tracks.push_back({.device = step.names.AddCopy(prefix_ + std::string(name_)),
                           .line = shown.empty() ? TextOf(line, 2) : shown,
                           .accelerator = role != LineRole::kHost,
                           .nests = role != LineRole::kStream,
                           .plane = plane_});
    const WidePicos base = epoch_ + WidePicos{NumberOf(line, 3)} * kPicosPerNano;
    for (Fields field(line); field.Next(BytesField(4));) AddEvent(field.Text(), base, role);
  }

  void AddEvent(std::string_view event, WidePicos base, LineRole role) {
    int64_t id = 0;
    int64_t duration = 0;
    std::optional<int64_t> offset = 0;
    for (Fields field(event); field.Next();) {
      if (field.key() == NumberField(1)) id = field.Number();
      if (field.key() == NumberField(2)) offset = field.Number();
      if (field.key() == NumberField(3)) duration = field.Number();
      if (field.key() == NumberField(5)) offset.reset();  // num_occurrences
    }
    if (!offset) return builder_.AddUnplaced();
    const auto found = plane_->events.find(id);
    nameless_ += found == plane_->events.end();
    const EventType& type = found == plane_->events.end() ? unknown_type_ : found->second;
    Run run{.record = event, .track = static_cast<uint32_t>(builder_.step().tracks.size() - 1)};
    const bool counted = Identify(type, role, run);
    if (!counted) SetNames({type.name, type.shown}, run);
    builder_.Add(run, base + *offset, duration, counted);
    if (type.name == "MemoryAllocation" || type.name == "MemoryDeallocation") {
      AddMemoryEvent(run, type.name == "MemoryDeallocation", base + *offset);
    }
  }

  // Names the run if it counts.
  bool Identify(const EventType& type, LineRole role, Run& run) {
    if (role == LineRole::kRestated) return false;
    if (role == LineRole::kHost) {
      if (const auto parts = SplitTfName(type.name)) return SetNames(*parts, run);
      if (type.name.starts_with("Iterator::")) return SetNames({type.name, "Dataset"}, run);
    }
    run.label = type.name;
    if (role == LineRole::kXlaOps) return SetXlaNames({}, type.shown, run);
    Attribution owner;
    ForEachStat(run.record, type, *plane_,
                [&](std::string_view name, const StatValue& value) { owner.Note(name, value); });
    // On the host, an event with a correlation is only the call that launches a kernel.
    if (owner.hlo_op && (role == LineRole::kStream || !owner.is_correlated)) {
      return SetXlaNames(owner.hlo_module, *owner.hlo_op, run);
    }
    if (role == LineRole::kHost) return false;
    auto parts = SplitTfName(owner.tf_op);
    if (!parts) parts = SplitTfName(owner.outer_annotation);
    return SetNames(parts.value_or(NodeAndOp{type.name, type.name}), run);
  }

  bool SetNames(NodeAndOp parts, Run& run) {
    run.node = builder_.step().names.Add(parts.node);
    run.op = builder_.step().names.Add(parts.op);
    return true;
  }

  bool SetXlaNames(std::string_view module, std::string_view hlo_op, Run& run) {
    SetNames({hlo_op, XlaOpType(hlo_op)}, run);
    if (!module.empty()) {
      run.node = builder_.step().names.AddCopy(fmt::format("{}/{}", module, hlo_op));
    }
    return true;
  }

  void AddMemoryEvent(const Run& run, bool frees, WidePicos time) {
    EventStats stats = StatsOf(run.record, *plane_);
    if (!stats.contains("allocator_name") || !stats.contains("bytes_allocated")) return;
    const int64_t bytes = std::max<int64_t>(StatInteger(stats["allocation_bytes"]), 0);
    builder_.AddAllocation(prefix_ + std::string(StatText(stats["allocator_name"])),
                           {.bytes = frees ? -bytes : bytes,
                            .level = StatInteger(stats["bytes_allocated"]),
                            .record = run.record,
                            .node = builder_.step().names.Add(StatText(stats["tf_op"])),
                            .track = run.track},
                           time);
  }

  std::string prefix_;
  WidePicos epoch_;
  StepBuilder& builder_;
  std::string_view name_;
  std::vector<std::string_view> lines_;
  std::shared_ptr<PlaneNames> plane_ = std::make_shared<PlaneNames>();
  EventType unknown_type_;
  size_t nameless_ = 0;
};

// The Unix time from which a host's lines count, or 0 if they hold Unix time themselves.
WidePicos ProfilingStart(std::string_view space) {
  for (Fields field(space); field.Next(BytesField(1));) {
    const std::string_view plane = field.Text();
    if (TextOf(plane, 2) != "Task Environment") continue;
    PlaneNames names;
    for (Fields entries(plane); entries.Next(BytesField(5));) {
      const std::string_view entry = entries.Text();
      names.stats[NumberOf(entry, 1)] = TextOf(TextOf(entry, 2), 2);
    }
    for (Fields stats(plane); stats.Next(BytesField(6));) {
      const auto [name, value] = DecodeStat(stats.Text(), names);
      if (name == "profile_start_time") return WidePicos{StatInteger(value)} * kPicosPerNano;
    }
  }
  return 0;
}

}  // namespace

void ReadXSpace(std::string_view message, const std::string& host, StepBuilder& builder,
                Progress& progress) {
  const WidePicos epoch = ProfilingStart(message);
  for (Fields field(message); field.Next();) {
    if (field.key() == BytesField(1)) {
      const std::string_view plane = field.Text();
      At("", fmt::format("plane '{}'", TextOf(plane, 2)),
         [&] { PlaneReader(plane, host, epoch, builder).AddLines(progress); });
    } else if (field.key() == BytesField(2) || field.key() == BytesField(3)) {
      builder.step().warnings.emplace_back(field.Text());
    }
  }
}

EventStats StatsOf(std::string_view event, const PlaneNames& plane) {
  const PlaneNames::EventType unknown;
  const auto found = plane.events.find(NumberOf(event, 1));
  EventStats stats;
  ForEachStat(event, found == plane.events.end() ? unknown : found->second, plane,
              [&](std::string_view name, const StatValue& value) { stats[name] = value; });
  return stats;
}

std::string_view StatText(const StatValue& value) {
  const auto* text = std::get_if<std::string_view>(&value);
  return text != nullptr ? *text : std::string_view();
}

int64_t StatInteger(const StatValue& value) {
  if (const auto* number = std::get_if<uint64_t>(&value)) return static_cast<int64_t>(*number);
  const auto* number = std::get_if<int64_t>(&value);
  return number != nullptr ? *number : 0;
}

}  // namespace tfdig::profile
