#include "tfdig/rows/loader/order.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/rows/item_sink.h"

namespace tfdig::dataset {
namespace {

// Smaller halves would leave a short dataset with some orders far likelier than others.
constexpr int kFewestHalfBits = 4;

uint64_t DivideUp(uint64_t a, uint64_t b) { return a / b + (a % b != 0 ? 1 : 0); }

}  // namespace

Permutation::Permutation(uint64_t size, uint64_t seed, uint64_t epoch)
    : size_(size),
      half_bits_(std::max(kFewestHalfBits, (static_cast<int>(std::bit_width(size)) + 1) / 2)) {
  for (size_t i = 0; i < keys_.size(); ++i)
    keys_[i] = ShuffleKey(ShuffleKey(ShuffleKey(seed, 0), epoch), i);
}

// A Feistel network orders a power of four, and is applied until it gives a number that exists.
uint64_t Permutation::operator()(uint64_t position) const {
  const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
  do {
    uint64_t left = position >> half_bits_;
    uint64_t right = position & mask;
    for (const uint64_t key : keys_)
      left = std::exchange(right, (left + ShuffleKey(key, right)) & mask);
    position = left << half_bits_ | right;
  } while (position >= size_);
  return position;
}

StepPlan::StepPlan(uint64_t dataset_rows, const LoaderOptions& options)
    : batch_(options.rows), rank_(options.rank), world_(options.world) {
  if (batch_ == 0) throw Usage("a batch cannot have 0 elements");
  if (rank_ >= world_)
    throw Usage(fmt::format("there is no rank {} among {}", rank_, world_), "ranks count from 0");
  if (options.drop_remainder) {
    steps_ = dataset_rows / world_ / batch_;
    rows_ = steps_ * batch_;
  } else {
    steps_ = DivideUp(DivideUp(dataset_rows, world_), batch_);
    rows_ = dataset_rows / world_ + (rank_ < dataset_rows % world_ ? 1 : 0);
  }
}

uint64_t StepPlan::RowsBefore(uint64_t step) const {
  if (step >= steps_) return rows_;
  // A rank whose rows would end a step early keeps one back, so that its last batch is not empty.
  const bool keeps_one = batch_ > 1 && rows_ > 0;
  return std::min(step * batch_, rows_ - (keeps_one ? 1 : 0));
}

}  // namespace tfdig::dataset
