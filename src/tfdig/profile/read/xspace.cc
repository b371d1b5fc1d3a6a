#include "tfdig/profile/read/xspace.h"

#include <algorithm>
#include <optional>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile/read/event_names.h"
#include "tfdig/profile/read/plane.h"
#include "tfdig/profile/read/programs.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

enum class LineRole { kHost, kStream, kXlaOps, kSteps, kRestated };

// What the planes of one XSpace share.
struct SpaceContext {
  std::string prefix;  // of the names of devices and allocators
  uint32_t host = 0;
  WidePicos epoch = 0;  // from which lines count; 0 if they hold Unix time themselves
  Programs programs;
};

class PlaneReader {
 public:
  PlaneReader(std::string_view plane, SpaceContext& space, StepBuilder& builder)
      : space_(space),
        builder_(builder),
        step_(builder.step()),
        name_(TextOf(plane, 2)),
        plane_(std::make_shared<PlaneNames>(plane)) {
    for (Fields field(plane); field.Next(BytesField(3));) lines_.push_back(ReadLine(field.Text()));
  }

  void AddLines(Progress& progress) {
    const auto is_stream = [](const Line& line) { return line.name.starts_with("Stream #"); };
    const bool on_device = name_.starts_with("/device:");
    const bool has_streams = on_device && std::ranges::any_of(lines_, is_stream);
    for (const Line& line : lines_) {
      if (line.name != "XLA Modules") continue;
      for (Fields field(line.message); field.Next(BytesField(4));) {
        space_.programs.AddName(plane_->TypeOf(NumberOf(field.Text(), 1)).name);
      }
    }
    for (const Line& line : lines_) {
      LineRole role = on_device ? LineRole::kRestated : LineRole::kHost;
      if (has_streams && is_stream(line)) role = LineRole::kStream;
      if (on_device && !has_streams && line.name == "XLA Ops") role = LineRole::kXlaOps;
      if (on_device && !has_streams && line.name == "Steps") role = LineRole::kSteps;
      AddLine(line, role);
      progress.Advance(line.message.size());
    }
    if (nameless_ > 0) {
      step_.flaws.push_back(fmt::format("plane '{}' has {} whose metadata is missing", name_,
                                        Counted(nameless_, "event")));
    }
  }

 private:
  using EventType = PlaneNames::EventType;
  using Stat = KnownStats;

  struct Line {
    std::string_view message;
    std::string_view name;
    std::string_view shown;
    int64_t timestamp_ns = 0;
  };

  struct RawEvent {
    std::string_view wire;
    int64_t id = 0;
    int64_t duration = 0;
    std::optional<int64_t> offset = 0;
    size_t stats_end = 0;  // in its batch
  };

  struct Batch {
    std::vector<RawEvent> events;
    std::vector<std::pair<Stat::Key, StatValue>> stats;
  };

  // The last event of a type, as far as it was named. The next is nearly always named alike, which
  // spares it all hashing and parsing of text.
  struct Identity {
    std::optional<LineRole> role;
    uint32_t present = 0;
    std::string_view texts[Stat::kProgram];
    int64_t program = 0;
    Run run;
  };

  static Line ReadLine(std::string_view message) {
    Line line{message};
    for (Fields field(message); field.Next();) {
      if (field.key() == BytesField(2)) line.name = field.Text();
      if (field.key() == NumberField(3)) line.timestamp_ns = field.Number();
      if (field.key() == BytesField(11)) line.shown = field.Text();
    }
    return line;
  }

  void AddLine(const Line& line, LineRole role) {
    step_.tracks.push_back({.device = step_.names.AddCopy(space_.prefix + std::string(name_)),
                            .line = line.shown.empty() ? line.name : line.shown,
                            .accelerator = role != LineRole::kHost,
                            .nests = role != LineRole::kStream,
                            .plane = plane_,
                            .host = space_.host});
    const WidePicos base = space_.epoch + WidePicos{line.timestamp_ns} * kPicosPerNano;
    Fields field(line.message);
    // Events are taken apart on every core, and then named and placed in order.
    OrderedPipeline([&]() -> Work {
      constexpr size_t kBatchEvents = 768;
      auto batch = std::make_shared<Batch>();
      batch->events.reserve(kBatchEvents);
      while (batch->events.size() < kBatchEvents && field.Next(BytesField(4))) {
        batch->events.push_back({field.Text()});
      }
      if (batch->events.empty()) return nullptr;
      return [=, this]() -> Finish {
        Parse(*batch);
        return [=, this] { AddBatch(*batch, base, role); };
      };
    });
  }

  [[gnu::flatten]] void Parse(Batch& batch) const {
    batch.stats.reserve(4 * batch.events.size());
    for (RawEvent& event : batch.events) {
      for (Fields field(event.wire); field.Next();) {
        if (field.key() == NumberField(1)) event.id = field.Number();
        if (field.key() == NumberField(2)) event.offset = field.Number();
        if (field.key() == NumberField(3)) event.duration = field.Number();
        if (field.key() == NumberField(5)) event.offset.reset();  // num_occurrences
        if (field.key() != BytesField(4)) continue;
        auto& [key, value] = batch.stats.emplace_back();
        key = plane_->ReadKnown(field.Text(), value);
        if (key == Stat::kUnknown) batch.stats.pop_back();
      }
      event.stats_end = batch.stats.size();
    }
  }

  void AddBatch(const Batch& batch, WidePicos base, LineRole role) {
    size_t next = 0;
    for (const RawEvent& event : batch.events) {
      stats_.present = 0;
      for (; next < event.stats_end; ++next) {
        stats_.Set(batch.stats[next].first, batch.stats[next].second);
      }
      AddEvent(event, base, role);
    }
  }

  void AddEvent(const RawEvent& event, WidePicos base, LineRole role) {
    std::optional<int64_t> offset = event.offset;
    int64_t duration = event.duration;
    if (!offset) return builder_.AddUnplaced();
    const EventType& type = plane_->TypeOf(event.id);
    nameless_ += type.index == 0;
    if (!type.stats.empty()) InheritStats(type);
    // A TPU's own clock is the exact one.
    if (role != LineRole::kHost && stats_.Has(Stat::kDeviceOffset) &&
        stats_.Has(Stat::kDeviceDuration)) {
      offset = stats_.Integer(Stat::kDeviceOffset);
      duration = stats_.Integer(Stat::kDeviceDuration);
    }
    Run run = Recall(type, role);
    run.record = event.wire;
    run.track = static_cast<uint32_t>(step_.tracks.size() - 1);
    run.correlation = static_cast<uint32_t>(stats_.Integer(Stat::kCorrelation));
    builder_.Add(run, base + *offset, duration, run.counted);
    if (type.name == "MemoryAllocation" || type.name == "MemoryDeallocation") {
      AddMemoryEvent(run, type.name == "MemoryDeallocation", base + *offset);
    }
  }

  void InheritStats(const EventType& type) {
    if (inherited_.size() <= type.index) inherited_.resize(plane_->events.size() + 1);
    std::unique_ptr<KnownStats>& shared = inherited_[type.index];
    if (!shared) {
      shared = std::make_unique<KnownStats>();
      for (const std::string_view stat : type.stats) {
        StatValue value;
        const Stat::Key key = plane_->ReadKnown(stat, value);
        if (key != Stat::kUnknown) shared->Set(key, value);
      }
    }
    for (uint32_t key = 0; key < Stat::kUnknown; ++key) {
      if (!stats_.Has(Stat::Key(key))) stats_.values[key] = shared->values[key];
    }
    stats_.present |= shared->present;
  }

  const Run& Recall(const EventType& type, LineRole role) {
    if (identities_.empty()) identities_.resize(plane_->events.size() + 1);
    Identity& last = identities_[type.index];
    const int64_t program = stats_.Integer(Stat::kProgram);
    // The launch of a kernel has the kernel's stats, which do not name it.
    const bool is_launch = role == LineRole::kHost && stats_.Has(Stat::kCorrelation);
    bool is_same = last.role == role && last.present == stats_.present && last.program == program;
    for (uint32_t key = 0; key < Stat::kProgram && !is_launch; ++key) {
      const std::string_view text = stats_.Text(Stat::Key(key));
      is_same = is_same && text == last.texts[key];
      last.texts[key] = text;
    }
    if (is_same) return last.run;
    last.role = role;
    last.present = stats_.present;
    last.program = program;
    last.run = {};
    last.run.counted = Identify(type, role, last.run);
    if (!last.run.counted) SetNames({type.name, type.shown}, last.run);
    Classify(type, role, last.run);
    return last.run;
  }

  // Names the run if it counts.
  bool Identify(const EventType& type, LineRole role, Run& run) {
    if (role == LineRole::kRestated || role == LineRole::kSteps) return false;
    if (role == LineRole::kHost) {
      if (const auto parts = SplitTfName(type.name)) return SetNames(*parts, run);
      if (type.name.starts_with("Iterator::")) return SetNames({type.name, "Dataset"}, run);
    }
    run.label = type.name;
    if (role == LineRole::kXlaOps) return SetXlaNames({}, type.shown, run);
    // On the host, an event with a correlation is only the call that launches a kernel.
    if (stats_.Has(Stat::kHloOp) &&
        (role == LineRole::kStream || !stats_.Has(Stat::kCorrelation))) {
      return SetXlaNames(stats_.Text(Stat::kHloModule), stats_.Text(Stat::kHloOp), run);
    }
    if (role == LineRole::kHost) return false;
    auto parts = SplitTfName(stats_.Text(Stat::kTfOp));
    if (!parts) parts = SplitTfName(stats_.Text(Stat::kOuterAnnotation));
    return SetNames(parts.value_or(NodeAndOp{type.name, type.name}), run);
  }

  void Classify(const EventType& type, LineRole role, Run& run) const {
    if (role == LineRole::kSteps) run.marker = Marker::kOnDevice;
    if (role == LineRole::kStream) run.activity = ActivityOfKernel(type.name);
    if (role == LineRole::kXlaOps) {
      run.activity =
          ActivityOfXlaOp(step_.names[run.op], step_.provenances[run.provenance].category);
    }
    if (role != LineRole::kHost) return;
    run.activity = ActivityOfHostEvent(type.name);
    if (stats_.Has(Stat::kCorrelation)) run.activity = Activity::kLaunch;
    if (stats_.Has(Stat::kInputStage)) run.activity = Activity::kInputWait;
    if (run.counted) return;
    if (stats_.Has(Stat::kStepNumber)) {
      run.marker = Marker::kNumbered;
    } else if (stats_.Integer(Stat::kRoot) != 0 && !IsRuntimeRoot(type.name)) {
      run.marker = Marker::kRoot;
    }
  }

  bool SetNames(NodeAndOp parts, Run& run) {
    run.node = step_.names.Add(parts.node);
    run.op = step_.names.Add(parts.op);
    return true;
  }

  bool SetXlaNames(std::string_view module, std::string_view hlo_op, Run& run) {
    SetNames({hlo_op, XlaOpType(hlo_op)}, run);
    if (!module.empty()) run.node = step_.names.AddCopy(fmt::format("{}/{}", module, hlo_op));
    const auto id = static_cast<uint64_t>(stats_.Integer(Stat::kProgram));
    const auto [known, is_new] =
        provenances_.try_emplace({run.node, id}, static_cast<uint32_t>(step_.provenances.size()));
    if (is_new) step_.provenances.push_back(ProvenanceOf(id, module, hlo_op));
    run.provenance = known->second;
    return true;
  }

  Provenance ProvenanceOf(uint64_t id, std::string_view module, std::string_view hlo_op) {
    Provenance from{.path = stats_.Text(Stat::kPath), .category = stats_.Text(Stat::kCategory)};
    const std::string_view tf_op = stats_.Text(Stat::kTfOp);
    if (from.path.empty() && tf_op != "XlaModule:") from.path = tf_op.substr(0, tf_op.rfind(':'));
    if (!stats_.Has(Stat::kProgram)) return from;
    from.program = step_.names[step_.names.AddCopy(space_.programs.NameOf(id, module))];
    if (!from.category.empty()) return from;
    const Programs::Instruction stored = space_.programs.Find(id, hlo_op);
    if (!stored.path.empty()) from.path = stored.path;
    from.category = stored.category;
    return from;
  }

  void AddMemoryEvent(const Run& run, bool frees, WidePicos time) {
    EventStats stats = StatsOf(run.record, *plane_);
    const std::optional<std::string> allocator = AllocatorOf(stats);
    if (!allocator || !stats.contains("bytes_allocated")) return;
    const int64_t bytes = std::max<int64_t>(StatInteger(stats["allocation_bytes"]), 0);
    builder_.AddAllocation(space_.prefix + *allocator,
                           {.bytes = frees ? -bytes : bytes,
                            .level = SaturatingAdd(StatInteger(stats["bytes_allocated"]),
                                                   StatInteger(stats["bytes_reserved"])),
                            .record = run.record,
                            .node = step_.names.Add(StatText(stats["tf_op"])),
                            .track = run.track},
                           time);
  }

  // A TPU's events give only the number of their chip.
  static std::optional<std::string> AllocatorOf(EventStats& stats) {
    if (stats.contains("allocator_name")) return std::string(StatText(stats["allocator_name"]));
    for (const char* key : {"index_on_host", "device_ordinal"}) {
      if (stats.contains(key)) return std::to_string(StatInteger(stats[key]));
    }
    return {};
  }

  SpaceContext& space_;
  StepBuilder& builder_;
  Step& step_;
  std::string_view name_;
  std::shared_ptr<PlaneNames> plane_;
  std::vector<Line> lines_;
  KnownStats stats_;                                             // of the event being read
  std::vector<Identity> identities_;                             // by the index of the type
  std::vector<std::unique_ptr<KnownStats>> inherited_;           // likewise
  std::map<std::pair<NameId, uint64_t>, uint32_t> provenances_;  // by node and program
  size_t nameless_ = 0;
};

// Reads what the other planes depend on, and returns the number of its events.
size_t SurveyPlane(std::string_view plane, SpaceContext& space) {
  const std::string_view name = TextOf(plane, 2);
  if (name == "/host:metadata") space.programs.AddStored(plane);
  if (name == "Task Environment") {
    const PlaneNames names(plane);
    for (Fields stats(plane); stats.Next(BytesField(6));) {
      const auto [stat, value] = names.Decode(stats.Text());
      if (stat == "profile_start_time") space.epoch = WidePicos{StatInteger(value)} * kPicosPerNano;
    }
  }
  size_t events = 0;
  for (Fields lines(plane); lines.Next(BytesField(3));) {
    for (Fields field(lines.Text()); field.Next(BytesField(4)); field.Text()) ++events;
  }
  return events;
}

}  // namespace

void ReadXSpace(std::string_view message, const std::string& host, StepBuilder& builder,
                Progress& progress) {
  const std::vector<Track>& tracks = builder.step().tracks;
  SpaceContext space{.prefix = host.empty() ? "" : host + " ",
                     .host = tracks.empty() ? 0 : tracks.back().host + 1};
  const auto for_each_plane = [&](const auto& work) {
    for (Fields field(message); field.Next(BytesField(1));) {
      const std::string_view plane = field.Text();
      At("", fmt::format("plane '{}'", TextOf(plane, 2)), [&] { work(plane); });
    }
  };
  size_t events = 0;
  for_each_plane([&](std::string_view plane) { events += SurveyPlane(plane, space); });
  builder.Reserve(events, events);
  for_each_plane(
      [&](std::string_view plane) { PlaneReader(plane, space, builder).AddLines(progress); });
  for (Fields field(message); field.Next();) {
    if (field.key() == BytesField(2) || field.key() == BytesField(3)) {
      builder.step().warnings.emplace_back(field.Text());
    }
  }
}

}  // namespace tfdig::profile
