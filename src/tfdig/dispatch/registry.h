// Everything that the program knows: kinds, targets, comparers and verbs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/verbs/family.h"

namespace tfdig {

// All families as one, in the order in which targets and comparers are tried.
const Family& Registry();

// Null if there is none.
const Kind* FindKind(std::string_view name);
const Verb* FindVerb(std::string_view name);

}  // namespace tfdig
