#include "tfdig/base/sizes.h"

#include <atomic>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

std::atomic<uint64_t> max_item_size = kDefaultMaxItemSize;

[[noreturn]] void ThrowOverflow(uint64_t a, char operation, uint64_t b) {
  throw Damaged({.cause = fmt::format("a size of {} {} {} is beyond 64 bits", a, operation, b)});
}

}  // namespace

uint64_t CheckedAdd(uint64_t a, uint64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) ThrowOverflow(a, '+', b);
  return sum;
}

uint64_t CheckedMultiply(uint64_t a, uint64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) ThrowOverflow(a, 'x', b);
  return product;
}

uint64_t MaxItemSize() { return max_item_size.load(std::memory_order_relaxed); }
void SetMaxItemSize(uint64_t bytes) { max_item_size = bytes; }

void CheckItemSize(uint64_t bytes, std::string_view what) {
  if (bytes <= MaxItemSize()) return;
  throw Unsupported({.cause = fmt::format("{} needs {} of memory or more, past the limit of {}",
                                          what, HumanBytes(bytes), HumanBytes(MaxItemSize())),
                     .way_out = "if the file is sound, raise the limit with --max-item-size"});
}

}  // namespace tfdig
