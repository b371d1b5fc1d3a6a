// What TensorFlow's Java message classes offer and protobuf's C++ classes lack. The classes
// themselves are in <tfdig/messages/*.pb.h>.
//
// Nothing here keeps a reference to its arguments. Calls may run at once, as long as none changes a
// message or stream that another uses. Failures are thrown as tfdig::Error.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string_view>
#include <utility>

#include "tfdig/error.h"

namespace google::protobuf {
class Message;
}

namespace tfdig {

// Not for callers.
namespace internal {
void CheckInsertIndex(int index, int size);
void ParseInto(std::string_view bytes, google::protobuf::Message& message);
void ParseInto(std::istream& in, google::protobuf::Message& message);
bool ReadDelimitedInto(std::istream& in, google::protobuf::Message& message);
}  // namespace internal

// Inserts into a repeated field, as in InsertAt(dump.mutable_snap_shot(), 0, shot), and returns the
// new element. Without a value, that is a default one to fill in. An index outside 0 to size() is a
// kUsage error.
template <typename Repeated>
typename Repeated::value_type* InsertAt(Repeated* field, int index,
                                        typename Repeated::value_type value = {}) {
  internal::CheckInsertIndex(index, field->size());
  field->Add(std::move(value));
  for (int i = field->size() - 1; i > index; --i) field->SwapElements(i, i - 1);
  return field->Mutable(index);
}

// Parses a binary message. A kDamaged error names the field and the offset of the fault.
template <typename M>
M Parse(std::string_view bytes) {
  M message;
  internal::ParseInto(bytes, message);
  return message;
}

// The same, for all that is left of a stream.
template <typename M>
M Parse(std::istream& in) {
  M message;
  internal::ParseInto(in, message);
  return message;
}

// Reads a length, as a varint, and a message of that length, and not one byte more. It gives
// nothing at the end of the stream; an end within a message is a kDamaged error.
template <typename M>
std::optional<M> ReadDelimited(std::istream& in) {
  std::optional<M> message(std::in_place);
  if (!internal::ReadDelimitedInto(in, *message)) message.reset();
  return message;
}

// Writes what ReadDelimited reads. A stream that fails is a kIo error.
void WriteDelimited(const google::protobuf::Message& message, std::ostream& out);

// Messages are equal if they have one type and the same content, unknown fields included. Floats
// are compared by their bits, so a NaN equals itself and 0 differs from -0.
struct Equal {
  bool operator()(const google::protobuf::Message& a, const google::protobuf::Message& b) const;
};

// Agrees with Equal, as in std::unordered_map<M, V, Hash, Equal>. The values are not Java's, and
// may change between releases.
struct Hash {
  std::size_t operator()(const google::protobuf::Message& message) const;
};

}  // namespace tfdig
