#include "tfdig/base/sizes.h"

#include <atomic>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

std::atomic<uint64_t> max_item_size = kDefaultMaxItemSize;
std::atomic<uint64_t> max_header_size = kDefaultMaxHeaderSize;
std::atomic<int> max_nesting = kDefaultMaxNesting;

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

uint64_t MaxHeaderSize() { return max_header_size; }
void SetMaxHeaderSize(uint64_t bytes) { max_header_size = bytes; }

void CheckHeaderSize(uint64_t bytes) {
  if (bytes <= MaxHeaderSize()) return;
  throw Unsupported({.cause = fmt::format("a header of {} is past the limit of {}",
                                          HumanBytes(bytes), HumanBytes(MaxHeaderSize())),
                     .way_out = "if the file is sound, raise the limit with --max-header-size"});
}

int MaxNesting() { return max_nesting.load(std::memory_order_relaxed); }

void SetMaxNesting(int depth) {
  if (depth < 1 || depth > kHighestMaxNesting) {
    throw Usage(fmt::format("the limit on nesting must be from 1 to {}", kHighestMaxNesting));
  }
  max_nesting = depth;
}

Problem NestedTooDeeply(std::string_view what) {
  return {.cause = fmt::format("{} are nested more than {} deep", what, MaxNesting()),
          .way_out = "if the file is sound, raise the limit with --max-nesting"};
}

}  // namespace tfdig
