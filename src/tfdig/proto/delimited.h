// Binary messages in a row, each after its length as a varint.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tfdig/proto/encoding.h"

namespace tfdig {

// The bytes of the next message, or nothing at the end. `take` gives the next n bytes of the
// stream, and fewer only at its end.
std::optional<Bytes> TakeDelimited(const std::function<Bytes(uint64_t n)>& take);

std::string SerializeDelimited(const Message& message);

}  // namespace tfdig
