// The metadata of an XPlane, by which its events and stats name themselves.
#pragma once

#include <algorithm>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tfdig/profile/read/xspace.h"

namespace tfdig::profile {

// Profilers count ids from 1, so most are found without hashing.
template <typename T>
class IdTable {
 public:
  T& operator[](int64_t id) {
    T*& slot = by_id_[id];
    if (slot == nullptr) slot = &items_.emplace_back();
    if (id >= 0 && static_cast<size_t>(id) < 4 * items_.size() + 1024) {
      small_.resize(std::max<size_t>(small_.size(), id + 1));
      small_[id] = slot;
    }
    return *slot;
  }

  // Null if it is absent.
  const T* Find(int64_t id) const {
    if (static_cast<size_t>(id) < small_.size() && small_[id] != nullptr) return small_[id];
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
  }

  size_t size() const { return items_.size(); }

 private:
  std::deque<T> items_;
  std::unordered_map<int64_t, T*> by_id_;
  std::vector<T*> small_;
};

// The stats that say whose work an event is, and when it ran.
struct KnownStats {
  enum Key : uint8_t {
    kHloOp,
    kHloModule,
    kTfOp,
    kOuterAnnotation,
    kPath,
    kCategory,
    kProgram,
    kCorrelation,
    kStepNumber,
    kRoot,
    kInputStage,
    kDeviceOffset,
    kDeviceDuration,
    kUnknown,
  };

  bool Has(Key key) const { return (present >> key & 1U) != 0; }
  std::string_view Text(Key key) const { return Has(key) ? StatText(values[key]) : ""; }
  int64_t Integer(Key key) const { return Has(key) ? StatInteger(values[key]) : 0; }

  void Set(Key key, const StatValue& value) {
    present |= 1U << key;
    values[key] = value;
  }

  uint32_t present = 0;
  StatValue values[kUnknown];
};

struct PlaneNames {
  struct EventType {
    size_t index = 0;  // from 1; 0 for metadata that is missing
    std::string_view name;
    std::string_view shown;  // the display name, or else the name
    std::vector<std::string_view> stats;
  };
  struct StatType {
    std::string_view name;
    KnownStats::Key key = KnownStats::kUnknown;
  };

  explicit PlaneNames(std::string_view plane);

  const EventType& TypeOf(int64_t id) const {
    const EventType* found = events.Find(id);
    return found != nullptr ? *found : unknown;
  }
  std::string_view StatName(int64_t id) const {
    const StatType* found = stats.Find(id);
    return found != nullptr ? found->name : std::string_view();
  }
  // Of a serialized XStat.
  std::pair<std::string_view, StatValue> Decode(std::string_view stat) const;
  KnownStats::Key ReadKnown(std::string_view stat, StatValue& value) const;

  IdTable<EventType> events;
  IdTable<StatType> stats;
  EventType unknown;
};

}  // namespace tfdig::profile
