// Message types by name.
#pragma once

#include <string_view>

#include "tfdig/proto/fields.h"

namespace tfdig::message {

// Takes a full name, or an end of one that no other type shares, such as "StepStats". For any other
// name it throws a usage error that offers the nearest.
const Descriptor& FindType(std::string_view name);

}  // namespace tfdig::message
