#include "tfdig/profile/read/plane.h"

#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

// In the order of KnownStats::Key.
constexpr std::string_view kKnownStatNames[] = {"hlo_op",
                                                "hlo_module",
                                                "tf_op",
                                                "level 0",
                                                "name",
                                                "hlo_category",
                                                "program_id",
                                                "correlation_id",
                                                "step_num",
                                                "_r",
                                                "_ipl_stage_name",
                                                "device_offset_ps",
                                                "device_duration_ps"};
static_assert(std::size(kKnownStatNames) == KnownStats::kUnknown);

// Returns the id of the stat's metadata.
int64_t ReadStat(std::string_view stat, const PlaneNames& plane, StatValue& value) {
  // Nearly every stat is an id and one varint.
  std::string_view rest = stat;
  uint64_t first = 0;
  uint64_t number = 0;
  if (TakeNumberField(rest, VarintTag(1), first) && !rest.empty()) {
    const char tag = rest.front();
    if (tag == VarintTag(3) && TakeNumberField(rest, tag, number) && rest.empty()) {
      value = number;
      return static_cast<int64_t>(first);
    }
    const bool is_reference = tag == VarintTag(7);
    if ((is_reference || tag == VarintTag(4)) && TakeNumberField(rest, tag, number) &&
        rest.empty()) {
      const auto integer = static_cast<int64_t>(number);
      value = is_reference ? StatValue(plane.StatName(integer)) : StatValue(integer);
      return static_cast<int64_t>(first);
    }
  }
  int64_t id = 0;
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
  return id;
}

}  // namespace

PlaneNames::PlaneNames(std::string_view plane) {
  for (Fields field(plane); field.Next();) {
    if (field.key() == BytesField(4)) {
      const std::string_view entry = field.Text();
      const std::string_view metadata = TextOf(entry, 2);
      EventType& type = events[NumberOf(entry, 1)];
      type = {.index = type.index != 0 ? type.index : events.size(),
              .name = TextOf(metadata, 2),
              .shown = TextOf(metadata, 4)};
      if (type.shown.empty()) type.shown = type.name;
      for (Fields stat(metadata); stat.Next(BytesField(5));) type.stats.push_back(stat.Text());
    } else if (field.key() == BytesField(5)) {
      const std::string_view entry = field.Text();
      const std::string_view name = TextOf(TextOf(entry, 2), 2);
      const auto key = std::ranges::find(kKnownStatNames, name) - std::begin(kKnownStatNames);
      stats[NumberOf(entry, 1)] = {name, static_cast<KnownStats::Key>(key)};
    }
  }
}

std::pair<std::string_view, StatValue> PlaneNames::Decode(std::string_view stat) const {
  StatValue value;
  const int64_t id = ReadStat(stat, *this, value);
  return {StatName(id), value};
}

[[gnu::flatten]] KnownStats::Key PlaneNames::ReadKnown(std::string_view stat,
                                                       StatValue& value) const {
  const StatType* type = stats.Find(ReadStat(stat, *this, value));
  return type == nullptr ? KnownStats::kUnknown : type->key;
}

// The metadata's come first, so that the event's own override them.
EventStats StatsOf(std::string_view event, const PlaneNames& plane) {
  EventStats stats;
  const auto add = [&](std::string_view stat) {
    const auto [name, value] = plane.Decode(stat);
    stats[name] = value;
  };
  for (const std::string_view stat : plane.TypeOf(NumberOf(event, 1)).stats) add(stat);
  for (Fields field(event); field.Next(BytesField(4));) add(field.Text());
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
