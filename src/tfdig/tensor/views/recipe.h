// Steps as text: one as the value of a flag, or many in a file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/tensor/views/edits.h"

namespace tfdig {

// `action` is such as "transpose", and `rule` such as "kernel$=1,0". The step's errors and notes
// start with `label`.
EditStep ParseStep(std::string_view action, std::string_view rule, const std::string& label);

// Each line is an action and its rule. `file` is for messages.
std::vector<EditStep> ReadRecipe(StreamPtr text, const std::string& file);

}  // namespace tfdig
