// Any message, given its type; and the conversion and comparison of whatever is one message.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::message {

// Its targets and comparer take any artifact with a message(), so it comes last among the families.
Family MakeFamily();

}  // namespace tfdig::message
