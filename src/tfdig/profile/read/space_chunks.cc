#include "tfdig/profile/read/space_chunks.h"

#include <map>
#include <set>

#include "tfdig/base/sizes.h"
#include "tfdig/messages/xplane.pb.h"
#include "tfdig/profile/read/layout.h"
#include "tfdig/profile/step.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/rows/riegeli/reader.h"

namespace tfdig::profile {
namespace {

namespace xplane = tensorflow::profiler;

// Each piece numbers its metadata for itself, so protobuf's own merge would confuse them.
class PlaneJoiner {
 public:
  explicit PlaneJoiner(xplane::XPlane& plane) : plane_(plane) {}

  void Add(xplane::XPlane& piece) {
    new_stat_ids_ =
        AdoptMetadata(*piece.mutable_stat_metadata(), *plane_.mutable_stat_metadata(), stat_ids_);
    for (auto& entry : *piece.mutable_event_metadata()) Renumber(*entry.second.mutable_stats());
    const Ids event_ids = AdoptMetadata(*piece.mutable_event_metadata(),
                                        *plane_.mutable_event_metadata(), event_ids_);
    Renumber(*piece.mutable_stats());
    for (const xplane::XStat& stat : piece.stats()) {
      if (plane_stats_.insert(stat.metadata_id()).second) *plane_.add_stats() = stat;
    }
    for (xplane::XLine& line : *piece.mutable_lines()) {
      for (xplane::XEvent& event : *line.mutable_events()) {
        event.set_metadata_id(NewId(event_ids, event.metadata_id()));
        Renumber(*event.mutable_stats());
      }
      AddLine(line);
    }
  }

 private:
  using Ids = std::map<int64_t, int64_t>;
  struct Known {
    std::map<std::string, int64_t> by_content;
    int64_t spare = 1;
  };

  // Metadata that is missing stays so.
  static int64_t NewId(const Ids& ids, int64_t id) {
    return ids.contains(id) ? ids.at(id) : INT64_MIN;
  }

  // An entry keeps its id if that is free, since a stored program's id is its own.
  template <typename Map>
  static Ids AdoptMetadata(Map& from, Map& to, Known& known) {
    Ids ids;
    for (const auto& entry : from) ids[entry.first] = entry.first;
    for (auto& [old_id, id] : ids) {
      auto& metadata = from[old_id];
      metadata.clear_id();
      const auto [same, is_new] = known.by_content.try_emplace(SerializeBinary(metadata), id);
      while (is_new && to.count(same->second) > 0) same->second = known.spare++;
      id = same->second;
      metadata.set_id(id);
      if (is_new) to[id] = std::move(metadata);
    }
    return ids;
  }

  void Renumber(google::protobuf::RepeatedPtrField<xplane::XStat>& stats) const {
    for (xplane::XStat& stat : stats) {
      stat.set_metadata_id(NewId(new_stat_ids_, stat.metadata_id()));
      if (stat.value_case() != xplane::XStat::kRefValue) continue;
      stat.set_ref_value(NewId(new_stat_ids_, static_cast<int64_t>(stat.ref_value())));
    }
  }

  void AddLine(xplane::XLine& piece) {
    xplane::XLine*& line = lines_[{piece.id(), std::string(piece.name())}];
    if (line == nullptr) {
      line = plane_.add_lines();
      return line->Swap(&piece);
    }
    const WidePicos shift =
        (WidePicos{piece.timestamp_ns()} - line->timestamp_ns()) * kPicosPerNano;
    for (xplane::XEvent& event : *piece.mutable_events()) {
      if (event.data_case() != xplane::XEvent::kNumOccurrences) {
        const WidePicos offset = shift + event.offset_ps();
        CheckSpan(offset < 0 ? -offset : offset);
        event.set_offset_ps(static_cast<int64_t>(offset));
      }
      line->add_events()->Swap(&event);
    }
    line->clear_duration_ps();
  }

  xplane::XPlane& plane_;
  Known stat_ids_;
  Known event_ids_;
  Ids new_stat_ids_;  // of the piece being added
  std::set<int64_t> plane_stats_;
  std::map<std::pair<int64_t, std::string>, xplane::XLine*> lines_;
};

}  // namespace

Bytes JoinSpaceChunks(std::string_view riegeli, const std::string& file) {
  xplane::XSpace space;
  std::map<std::string, PlaneJoiner> planes;
  std::set<std::string> hosts;
  uint64_t size = 0;
  const auto add = [&](std::string_view record) {
    if (record.empty()) return;
    const std::optional<Layout> layout = DetectLayout(record);
    if (size == 0 && (!layout || layout->format != Format::kXSpace)) {
      throw Unsupported({.cause = "it is a Riegeli file whose records are no XSpace",
                         .way_out = "--as riegeli reads it as a dataset"});
    }
    CheckItemSize(size += record.size(), "the profile");
    xplane::XSpace piece;
    ParseBinary(record, piece, file);
    for (xplane::XPlane& plane : *piece.mutable_planes()) {
      auto joiner = planes.find(std::string(plane.name()));
      if (joiner == planes.end()) {
        xplane::XPlane& added = *space.add_planes();
        added.set_id(plane.id());
        added.set_name(plane.name());
        joiner = planes.try_emplace(std::string(plane.name()), added).first;
      }
      joiner->second.Add(plane);
    }
    for (const std::string& host : piece.hostnames()) {
      if (hosts.insert(host).second) space.add_hostnames(host);
    }
    piece.clear_planes();
    piece.clear_hostnames();
    space.MergeFrom(piece);
  };
  At(file, "", [&] { riegeli::ForEachRecord(riegeli, add); });
  if (size == 0) throw Damaged({.file = file, .cause = "it is a Riegeli file with no records"});
  return Bytes::Own(SerializeBinary(space));
}

}  // namespace tfdig::profile
