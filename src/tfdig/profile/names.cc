#include "tfdig/profile/names.h"

#include <bit>
#include <utility>

#include "tfdig/profile/large_vector.h"

namespace tfdig::profile {

size_t Names::SlotOf(std::string_view name, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  while (slots_[at].id != kNone && (slots_[at].hash != hash || names_[slots_[at].id] != name)) {
    at = (at + 1) & mask;
  }
  return at;
}

NameId Names::Add(std::string_view name, uint32_t hash) {
  if (2 * (size() + 1) > slots_.size()) Reserve(2 * size());
  Slot& slot = slots_[SlotOf(name, hash)];
  if (slot.id == kNone) {
    slot = {hash, static_cast<NameId>(size())};
    names_.push_back(name);
  }
  return slot.id;
}

NameId Names::AddCopy(std::string name) {
  if (const NameId id = Find(name); id != kNone) return id;
  return Add(copies_.emplace_front(std::move(name)));
}

void Names::Reserve(size_t count) {
  if (2 * count <= slots_.size()) return;
  ReserveLarge(names_, count);
  const std::vector<Slot> old = std::exchange(slots_, LargeVector<Slot>(std::bit_ceil(2 * count)));
  for (const Slot& slot : old) {
    if (slot.id != kNone) slots_[SlotOf(names_[slot.id], slot.hash)] = slot;
  }
}

}  // namespace tfdig::profile
