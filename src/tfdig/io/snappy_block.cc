#include "tfdig/io/snappy_block.h"

#include <snappy.h>

#include <algorithm>
#include <array>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"

namespace tfdig {
namespace {

// The densest element makes 64 bytes of 3.
constexpr size_t kGreatestSnappyRatio = 22;
constexpr size_t kLongestCopy = 64;
constexpr size_t kLongestElementStart = 5;
constexpr size_t kStride = 16;

// What the first byte of an element says.
struct SnappyTag {
  uint8_t length;     // 0 for a literal whose length follows
  uint8_t extra;      // how many bytes of that length, or of a copy's distance, follow
  uint16_t distance;  // the high bits of a short copy's
  uint32_t extra_mask;
};

constexpr std::array<SnappyTag, 256> kSnappyTags = [] {
  std::array<SnappyTag, 256> tags{};
  for (unsigned byte = 0; byte < tags.size(); ++byte) {
    const unsigned type = byte & 3;
    const unsigned count = (byte >> 2) + 1;
    const unsigned extra = type == 0 ? std::max(count, 60U) - 60 : 1U << (type - 1);
    const unsigned length = type == 1 ? (byte >> 2 & 7) + 4 : type == 0 && extra > 0 ? 0 : count;
    tags[byte] = {static_cast<uint8_t>(length), static_cast<uint8_t>(extra),
                  static_cast<uint16_t>(type == 1 ? byte >> 5 << 8 : 0),
                  static_cast<uint32_t>((uint64_t{1} << 8 * extra) - 1)};
  }
  return tags;
}();

std::optional<size_t> TakeSnappySize(std::string_view& block) {
  std::string_view digits = block.substr(0, 5);
  uint64_t size = 0;
  if (!TakeVarint(digits, size) || size > UINT32_MAX) return std::nullopt;
  block.remove_prefix(digits.data() - block.data());
  return size;
}

// As ?:, which the compiler would turn into a branch.
template <typename T>
T ChooseWithoutBranch(size_t condition, T if_set, T if_zero) {
#ifdef __x86_64__
  asm("test %1, %1; cmovz %2, %0" : "+r"(if_set) : "r"(condition), "r"(if_zero) : "cc");
  return if_set;
#else
  return condition != 0 ? if_set : if_zero;
#endif
}

class SnappyExpander {
 public:
  SnappyExpander(std::string_view elements, std::span<char> out)
      : in_(elements.data()),
        in_end_(in_ + elements.size()),
        start_(out.data()),
        out_(start_),
        out_end_(start_ + out.size()) {}

  // False if it stopped early: at a fault, or with the output full.
  bool Run() {
    do {
      TakeOrdinaryElements();
    } while (in_ != in_end_ && TakeAnyElement());
    return is_sound_;
  }
  size_t written() const { return out_ - start_; }

 private:
  // Away from both ends, it moves whole strides, and lets the next element overwrite the excess.
  // Literals and copies alternate at random, so they share one path with no branch between them.
  void TakeOrdinaryElements() {
    const char* in = in_;
    char* out = out_;
    char* const start = start_;
    constexpr ptrdiff_t kReach = kLongestElementStart + kLongestCopy;
    if (in_end_ - in <= kReach || out_end_ - out <= kReach) return;
    const char* const in_limit = in_end_ - kReach;
    const char* const out_limit = out_end_ - kReach;
    size_t byte = static_cast<uint8_t>(*in);
    while (in < in_limit && out < out_limit) {
      const SnappyTag tag = kSnappyTags[byte];
      const size_t type = byte & 3;
      const size_t is_copy = type != 0 ? SIZE_MAX : 0;
      const size_t distance = tag.distance + (Load<uint32_t>(in + 1) & tag.extra_mask);
      // A copy that overlaps itself, a long literal and a far copy go the other way.
      if (distance < (tag.length & is_copy) || tag.length == 0 || type == 3 ||
          distance > static_cast<size_t>(out - start)) [[unlikely]] {
        break;
      }
      const auto* from = ChooseWithoutBranch<const char*>(type, out - distance, in + 1);
      std::memmove(out, from, kStride);
      if (tag.length > kStride) [[unlikely]] {
        for (size_t i = kStride; i < tag.length; i += kStride)
          std::memmove(out + i, from + i, kStride);
      }
      out += tag.length;
      // Each tag waits for the one before, so both places where it may lie are read at once.
      const size_t literal_size = (byte >> 2) + 1;
      byte = ChooseWithoutBranch<size_t>(type, static_cast<uint8_t>(in[1 + type]),
                                         static_cast<uint8_t>(in[1 + literal_size]));
      in += 1 + ChooseWithoutBranch(type, type, literal_size);
    }
    in_ = in;
    out_ = out;
  }

  bool TakeAnyElement() {
    const bool is_literal = (*in_ & 3) == 0;
    const SnappyTag tag = kSnappyTags[static_cast<uint8_t>(*in_++)];
    if (tag.extra > in_end_ - in_) return is_sound_ = false;
    uint64_t number = 0;
    for (size_t i = 0; i < tag.extra; ++i)
      number |= uint64_t{static_cast<uint8_t>(*in_++)} << 8 * i;
    const size_t wanted = tag.length == 0 ? number + 1 : tag.length;
    size_t length = std::min<size_t>(wanted, out_end_ - out_);
    if (is_literal) {
      length = std::min<size_t>(length, in_end_ - in_);
      std::copy_n(in_, length, out_);
      in_ += length;
    } else {
      const size_t distance = tag.distance + number;
      if (distance == 0 || distance > written()) return is_sound_ = false;
      Repeat(distance, length);
    }
    out_ += length;
    return is_sound_ = length == wanted;
  }

  // What has been copied repeats the same pattern, so each step can take twice as much.
  void Repeat(size_t distance, size_t length) const {
    const char* const from = out_ - distance;
    const bool has_room = static_cast<size_t>(out_end_ - out_) >= length + kStride;
    for (size_t done = 0; done < length;) {
      const size_t step = std::min({distance + done, length - done});
      if (has_room && step <= kStride) {
        std::memmove(out_ + done, from, kStride);
      } else {
        std::memcpy(out_ + done, from, step);
      }
      done += step;
    }
  }

  const char* in_;
  const char* in_end_;
  char* start_;
  char* out_;
  char* out_end_;
  bool is_sound_ = true;
};

}  // namespace

std::optional<size_t> SnappySize(std::string_view block) {
  const std::optional<size_t> size = TakeSnappySize(block);
  return size && *size <= block.size() * kGreatestSnappyRatio ? size : std::nullopt;
}

bool UnsnappyInto(std::string_view block, std::span<char> out) {
  if (TakeSnappySize(block) != out.size()) return false;
  SnappyExpander expander(block, out);
  return expander.Run() && expander.written() == out.size();
}

Bytes Unsnappy(std::string_view block) {
  if (const std::optional<size_t> size = SnappySize(block)) {
    CheckItemSize(*size, "a snappy block");
    const Buffer out(*size);
    if (UnsnappyInto(block, {out.data(), out.size()})) return out.All();
  }
  throw Damaged({.cause = "a snappy block is corrupt"});
}

std::string UnsnappyStart(std::string_view block, size_t most) {
  const size_t claimed = TakeSnappySize(block).value_or(0);
  std::string out(std::min({claimed, most, block.size() * kGreatestSnappyRatio}), '\0');
  SnappyExpander expander(block, out);
  expander.Run();
  out.resize(expander.written());
  return out;
}

std::string Snappy(std::string_view data) {
  if (data.size() > UINT32_MAX) throw Unsupported({.cause = "a snappy block holds 4 GiB at most"});
  std::string block;
  snappy::Compress(data.data(), data.size(), &block);
  return block;
}

}  // namespace tfdig
