// Numbering names, so that the analyses index arrays instead of hashing text.
#pragma once

#include <cstdint>
#include <forward_list>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig::profile {

using NameId = uint32_t;
// No name, event or other index.
constexpr uint32_t kNone = UINT32_MAX;

// Ids count from 0 in order of arrival.
class Names {
 public:
  Names() = default;
  Names(Names&&) = default;
  Names& operator=(Names&&) = default;

  static uint32_t Hash(std::string_view name) {
    return static_cast<uint32_t>(std::hash<std::string_view>{}(name));
  }

  // The text must outlive the table.
  NameId Add(std::string_view name, uint32_t hash);
  NameId Add(std::string_view name) { return Add(name, Hash(name)); }
  NameId AddCopy(std::string name);
  // kNone if it is absent.
  NameId Find(std::string_view name, uint32_t hash) const { return slots_[SlotOf(name, hash)].id; }
  NameId Find(std::string_view name) const { return Find(name, Hash(name)); }

  void Reserve(size_t count);
  // A large table misses the cache at every Add, unless it is told some names ahead.
  void Prefetch(uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

  size_t size() const { return names_.size(); }
  std::string_view operator[](NameId id) const { return names_[id]; }

 private:
  struct Slot {
    uint32_t hash = 0;
    NameId id = kNone;
  };

  size_t SlotOf(std::string_view name, uint32_t hash) const;

  std::vector<Slot> slots_ = std::vector<Slot>(16);  // a power of two, at most half full
  std::vector<std::string_view> names_;
  std::forward_list<std::string> copies_;
};

}  // namespace tfdig::profile
