// Finds a chunk by the pointer that was handed out for it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tfdig/memory/bfc/free_index.h"

namespace tfdig::memory {

// A chained hash table whose entries are indexed by handle, so an insertion neither searches nor
// allocates. Its size follows the number of chunks, whereas an array by address would follow the
// size of the pool.
class AddressTable {
 public:
  AddressTable() { Resize(kFirstBits); }

  // After this, inserting any handle up to `handle` cannot throw.
  void Reserve(size_t handle) {
    while (handle >= entries_.size()) [[unlikely]] Resize(bits_ + 1);
  }

  // `address` is not 0.
  void Insert(uint64_t address, Handle handle) {
    Handle& first = buckets_[Bucket(address)];
    entries_[handle] = {address, first};
    first = handle;
  }

  // Removes the entry. kNoChunk if there is none.
  Handle Take(uint64_t address) {
    Handle* link = &buckets_[Bucket(address)];
    while (*link != kNoChunk && entries_[*link].address != address) link = &entries_[*link].next;
    const Handle handle = *link;
    *link = std::exchange(entries_[handle], {}).next;
    return handle;
  }

 private:
  static constexpr int kFirstBits = 10;
  static constexpr size_t kBucketsPerEntry = 4;

  struct Entry {
    uint64_t address = 0;
    Handle next = kNoChunk;
  };

  size_t Bucket(uint64_t address) const {
    return (address / kGranule * 0x9e3779b97f4a7c15U) >> (64 - bits_);
  }

  void Resize(int bits) {
    std::vector<Handle> buckets(size_t{1} << bits);
    entries_.resize(buckets.size() / kBucketsPerEntry);
    buckets_ = std::move(buckets);
    bits_ = bits;
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (entries_[i].address != 0) Insert(entries_[i].address, static_cast<Handle>(i));
    }
  }

  std::vector<Handle> buckets_;
  std::vector<Entry> entries_;
  int bits_ = 0;
};

}  // namespace tfdig::memory
