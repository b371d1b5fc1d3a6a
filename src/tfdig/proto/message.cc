#include "tfdig/message.h"

#include <google/protobuf/message.h>

#include <algorithm>
#include <climits>
#include <istream>
#include <ostream>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/proto/canonical.h"
#include "tfdig/proto/delimited.h"

namespace tfdig {
namespace {

// Up to `most` bytes. Memory grows with what is there. It goes to the stream's buffer, so that the
// end is no failure for a stream that throws on failure.
std::string ReadUpTo(std::istream& in, uint64_t most) {
  if (in.fail()) throw Error(ErrorCode::kIo, {.cause = "cannot read: the stream has failed"});
  std::string bytes;
  try {
    while (bytes.size() < most) {
      const size_t had = bytes.size();
      const size_t wanted = std::min<uint64_t>(most - had, std::max<size_t>(had, 64 * kKiB));
      bytes.resize(had + wanted);
      bytes.resize(had + in.rdbuf()->sgetn(bytes.data() + had, wanted));
      if (bytes.size() < had + wanted) break;
    }
  } catch (const std::ios_base::failure& failure) {
    throw Error(ErrorCode::kIo, {.cause = "cannot read: " + failure.code().message()});
  }
  return bytes;
}

}  // namespace

void internal::CheckInsertIndex(int index, int size) {
  if (index >= 0 && index <= size) return;
  throw Usage(fmt::format("cannot insert at {} in a list of {}", index, Counted(size, "element")));
}

void internal::ParseInto(std::string_view bytes, Message& message) {
  ParseBinary(bytes, message, "");
}

void internal::ParseInto(std::istream& in, Message& message) {
  ParseBinary(ReadUpTo(in, uint64_t{INT_MAX} + 1), message, "");
}

bool internal::ReadDelimitedInto(std::istream& in, Message& message) {
  const auto bytes = TakeDelimited([&](uint64_t n) { return Bytes::Own(ReadUpTo(in, n)); });
  if (bytes) ParseBinary(bytes->view, message, "");
  return bytes.has_value();
}

void WriteDelimited(const Message& message, std::ostream& out) {
  const std::string bytes = SerializeDelimited(message);
  out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (out.fail()) throw Error(ErrorCode::kIo, {.cause = "cannot write: the stream has failed"});
}

bool Equal::operator()(const Message& a, const Message& b) const {
  return a.GetDescriptor() == b.GetDescriptor() && a.ByteSizeLong() == b.ByteSizeLong() &&
         CanonicalBytes(a) == CanonicalBytes(b);
}

size_t Hash::operator()(const Message& message) const {
  return std::hash<std::string>()(CanonicalBytes(message));
}

}  // namespace tfdig
