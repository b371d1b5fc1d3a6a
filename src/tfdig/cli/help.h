// What --help prints.
#pragma once

#include <string>

#include "tfdig/verbs/family.h"

namespace tfdig::cli {

std::string GeneralHelp();
std::string VerbHelp(const Verb& verb);

}  // namespace tfdig::cli
