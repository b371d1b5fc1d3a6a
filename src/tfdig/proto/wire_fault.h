// Why protobuf refused a binary message, which its parser does not say.
#pragma once

#include <string_view>

#include "tfdig/error.h"
#include "tfdig/proto/fields.h"

namespace tfdig {

// The first fault: its field path, offset and cause.
Problem FindWireFault(std::string_view bytes, const Descriptor& type);

}  // namespace tfdig
