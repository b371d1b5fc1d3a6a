// The bytes that stand for a message in comparisons.
#pragma once

#include <string>

#include "tfdig/proto/encoding.h"

namespace tfdig {

// As SerializeBinary, but it lets a string that is not UTF-8 pass.
std::string CanonicalBytes(const Message& message);

}  // namespace tfdig
