// Vectors with an entry for each of millions of records.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace tfdig::profile {

// As reserve, in huge pages where the system grants them. Otherwise page faults and address
// translation take a third of the time, and more of it the larger the profile.
template <typename T>
void ReserveLarge(std::vector<T>& items, size_t count) {
  items.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t size = items.capacity() * sizeof(T);
  const size_t skip = -reinterpret_cast<uintptr_t>(items.data()) % kHugePage;
  if (size < skip + kHugePage) return;
  madvise(reinterpret_cast<char*>(items.data()) + skip, (size - skip) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
#endif
}

template <typename T>
std::vector<T> LargeVector(size_t count, const T& value = {}) {
  std::vector<T> items;
  ReserveLarge(items, count);
  items.resize(count, value);
  return items;
}

}  // namespace tfdig::profile
