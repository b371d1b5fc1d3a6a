#include "tfdig/proto/delimited.h"

#include <climits>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {

std::optional<Bytes> TakeDelimited(const std::function<Bytes(uint64_t n)>& take) {
  constexpr size_t kLongestLength = 5;
  std::string prefix;
  do {
    const Bytes byte = take(1);
    if (byte.empty() && prefix.empty()) return std::nullopt;
    if (byte.empty()) throw Damaged({.cause = "truncated within the length of a message"});
    prefix += byte.view;
  } while ((prefix.back() & 0x80) != 0 && prefix.size() < kLongestLength);

  std::string_view digits = prefix;
  uint64_t size = 0;
  if (!TakeVarint(digits, size) || size > INT_MAX) {
    throw Damaged({.cause = "the length of a message is beyond protobuf's limit of 2 GiB"});
  }
  Bytes bytes = size == 0 ? Bytes() : take(size);
  if (bytes.size() < size) {
    throw Damaged({.cause = fmt::format("truncated: the message has {} of its {}",
                                        WithCommas(bytes.size()), Counted(size, "byte"))});
  }
  return bytes;
}

std::string SerializeDelimited(const Message& message) {
  const std::string body = SerializeBinary(message);
  std::string bytes;
  AppendVarint(bytes, body.size());
  return bytes += body;
}

}  // namespace tfdig
