// Hyperparameters, which lie in the plugin data of a summary's value.
#pragma once

#include <string_view>

#include "tfdig/base/value.h"

namespace tfdig::profile {

// Those that a session starts with, by name. Empty for the plugin's other records.
Value::Members HparamsOf(std::string_view content);

// The same as an object; or a session's status; or the names that an experiment declares.
Value DescribeHparams(std::string_view content);

}  // namespace tfdig::profile
