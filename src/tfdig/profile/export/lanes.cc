#include "tfdig/profile/export/lanes.h"

#include <queue>

namespace tfdig::profile {
namespace {

template <typename T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

class FlatLanes {
 public:
  uint32_t Take(const Run& run) {
    for (; !busy_.empty() && busy_.top().first <= run.start; busy_.pop()) {
      free_.push(busy_.top().second);
    }
    if (free_.empty()) free_.push(static_cast<uint32_t>(busy_.size()));
    const uint32_t lane = free_.top();
    free_.pop();
    busy_.emplace(run.end(), lane);
    return lane;
  }

 private:
  MinHeap<std::pair<int64_t, uint32_t>> busy_;  // by end
  MinHeap<uint32_t> free_;
};

}  // namespace

std::vector<uint32_t> DealLanes(std::span<const Run* const> runs, bool nest) {
  std::vector<uint32_t> lanes;
  lanes.reserve(runs.size());
  FlatLanes flat;
  std::vector<int64_t> open_ends;
  for (const Run* run : runs) {
    while (!open_ends.empty() && open_ends.back() <= run->start) open_ends.pop_back();
    if (nest && (open_ends.empty() || run->end() <= open_ends.back())) {
      open_ends.push_back(run->end());
      lanes.push_back(0);
    } else {
      lanes.push_back(flat.Take(*run) + (nest ? 1 : 0));
    }
  }
  return lanes;
}

}  // namespace tfdig::profile
